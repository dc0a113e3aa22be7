"""The exit codes of the `otus` command."""

OK = 0
FAILED = 1
BAD_INPUT = 2
NO_BROWSER = 3
REFUSED = 4
WAITING = 5
INTERRUPTED = 130

_BY_CODE = {
    "done": OK,
    "invalid_input": BAD_INPUT,
    "too_large": BAD_INPUT,
    "no_browser": NO_BROWSER,
    "not_granted": REFUSED,
    "denied": REFUSED,
    "needs_approval": WAITING,
    "needs_user": WAITING,
    "paused": WAITING,
}


def exit_code(code: str) -> int:
    """The exit code for an error's code or a run's status."""
    return _BY_CODE.get(code, FAILED)
