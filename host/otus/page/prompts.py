"""The browser's own prompts, which lie outside the page, in words for a caller."""

from __future__ import annotations

from otus.page.tape import Tape

PROMPT_NEWS = "prompt "

_ONLY_THE_PERSON = "Only the person can answer that."
_PERMISSIONS = {
    "geolocation": "their location",
    "notifications": "leave to show notifications",
    "camera": "their camera",
    "microphone": "their microphone",
}
PROMPT_WORDS = {
    "print": "The page asked to print, and no dialog was opened. browser_save_as_pdf saves it.",
    **{
        name: f"The browser is asking the person for {what}. {_ONLY_THE_PERSON}"
        for name, what in _PERMISSIONS.items()
    },
}
WITHHELD_DOWNLOAD = (
    "The browser is holding a download back, as it does with a file that it finds insecure or "
    "risky, or until it is told where to save it. Only the person can keep it, in the browser's "
    "list of downloads. browser_wait then reports it."
)
HTTP_SIGN_IN = f"The site asks for a name and password in the browser's own box. {_ONLY_THE_PERSON}"


def asks_for_http_sign_in(tape: Tape) -> bool:
    """Whether the last document met a challenge, which the browser puts to the person."""
    last = next((it for it in reversed(tape.requests) if it.kind.lower() == "document"), None)
    return last is not None and "ERR_INVALID_AUTH_CREDENTIALS" in (last.error or "")
