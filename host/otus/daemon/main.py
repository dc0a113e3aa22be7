"""`python -m otus.daemon.main`: the daemon. Relays and commands start it when they need it."""

from __future__ import annotations

import asyncio
import time

from filelock import BaseFileLock, Timeout

from otus.daemon import spawn
from otus.daemon.instance import instance_lock
from otus.errors import OtusError
from otus.home import home

HANDOVER_SECONDS = 15  # how long a daemon that is ending may keep the lock


def another_answers() -> bool:
    try:
        spawn.connect("rpc", start=False).close()
    except OtusError:
        return False
    return True


def take(lock: BaseFileLock) -> bool:
    """Give way to a daemon that runs or is starting, and outwait one that is ending."""
    deadline = time.monotonic() + HANDOVER_SECONDS
    while time.monotonic() < deadline:
        try:
            lock.acquire(timeout=0.02, poll_interval=0.02)
        except Timeout:
            if another_answers():
                return False
        else:
            return True
    raise SystemExit("A daemon holds the lock and does not answer. End its process, and try again.")


def main() -> None:
    lock = instance_lock(home())
    if take(lock):
        from otus.daemon.server import serve  # late: a daemon that gives way skips the cost

        try:
            asyncio.run(serve(home()))
        finally:
            lock.release()


if __name__ == "__main__":
    main()
