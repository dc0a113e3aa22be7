"""Work done in a process of its own, which can be ended when the time is up."""

from __future__ import annotations

import asyncio
import subprocess
import sys


async def run_apart(module: str, given: bytes, seconds: float) -> bytes:
    """What the module prints for this input: nothing if it crashed. Raises `TimeoutError`."""
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", module),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    try:
        async with asyncio.timeout(seconds):
            output, _ = await child.communicate(given)
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    return b"" if child.returncode else output
