"""The owner's answer to an approval, at the terminal of the run that waits for it."""

from __future__ import annotations

import sys
import threading
from contextlib import suppress
from typing import Any

from otus.cli.approval_text import describe
from otus.cli.daemon import ask
from otus.cli.output import note
from otus.errors import NotFound
from otus.text.yes_no import read_answer


class ApprovalPrompt:
    """Reads in a thread, since the answer may come from the panel, or the time may run out."""

    def __init__(self) -> None:
        self._waiting: str | None = None
        self._further: list[str] = []  # the answers beyond yes and no
        self._reader: threading.Thread | None = None

    @property
    def is_asking(self) -> bool:
        return self._waiting is not None

    def changed(self, approval: dict[str, Any]) -> None:
        if approval["state"] != "pending":
            if self._waiting == approval["id"]:
                self.withdraw()
            return
        self._waiting = approval["id"]
        _discard_typed_ahead()
        note(describe(approval))
        self._further = [each for each in approval["answers"] if each != "once"]
        print(
            f"Approve once? [{'/'.join(['y', 'n', *self._further])}] ",
            end="",
            file=sys.stderr,
            flush=True,
        )
        if self._reader is None:
            self._reader = threading.Thread(target=self._read, daemon=True)
            self._reader.start()

    def withdraw(self) -> None:
        if self._waiting:
            self._waiting = None
            note("")

    def _read(self) -> None:
        # Unbuffered: a thread that holds the lock of a buffered stream aborts the exit.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as terminal:
            while line := terminal.readline():
                typed = line.decode(errors="replace").strip().lower()
                reach = {"answer": typed} if typed in self._further else {}
                answer = bool(reach) or read_answer(typed)
                if self._waiting and answer is None:
                    print("Type y or n: ", end="", file=sys.stderr, flush=True)
                elif self._waiting:
                    waiting, self._waiting, self._reader = self._waiting, None, None
                    verdict = "approvals.approve" if answer else "approvals.deny"
                    with suppress(NotFound):  # answered elsewhere meanwhile
                        ask(verdict, {"id": waiting, **reach})
                    return


def _discard_typed_ahead() -> None:
    """A `y` that was typed before the question was shown approves nothing."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
