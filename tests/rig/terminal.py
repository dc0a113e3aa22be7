"""Our end of a pseudo-terminal."""

import os
from contextlib import suppress


def read_screen(terminal, answer=None):
    """All that the program shows until it ends. `answer` is typed at each yes-or-no question."""
    screen = ""
    with suppress(OSError):  # how a terminal reports that the program has ended
        while data := os.read(terminal, 4096):
            screen += data.decode(errors="replace")
            if answer and screen.endswith("[y/N] "):
                os.write(terminal, f"{answer}\n".encode())
    os.close(terminal)
    return screen
