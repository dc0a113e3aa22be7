"""Says why the browser refused a request or ended a session, and what to do about it."""

from __future__ import annotations

from otus import remedies
from otus.cdp.session import CdpError, SessionClosed
from otus.errors import LoadFailed, NoBrowser, NotFound, OtusError, Stopped, Unsupported

_TAB_GONE = NotFound, "That tab is closed."

_BY_REASON: dict[str, tuple[type[OtusError], str]] = {
    "link_lost": (NoBrowser, "The link to the browser dropped. It mends itself: try again."),
    "target_closed": _TAB_GONE,
    "crashed": (LoadFailed, "The tab crashed, and must be loaded again."),
    "detached": (NotFound, "Otus is no longer attached to that tab. Try again."),
    "foreign_frame": (
        NoBrowser,
        "Another extension put a frame in the page, which made the browser detach Otus. "
        "Try again: Otus blanks such frames while it works.",
    ),
    "canceled_by_user": (
        Stopped,
        "The person cancelled the browser's debugging bar, so Otus stays out of this browser "
        "until they run a goal or share a tab from the Otus popup.",
    ),
}

_BY_WORDS: dict[tuple[str, ...], tuple[type[OtusError], str]] = {
    ("No tab with", "No target with", "Invalid tab ID"): _TAB_GONE,
    ("Host access is restricted by policy", "ExtensionsSettings policy"): (
        Unsupported,
        "Your organisation's browser policy ExtensionSettings has runtime_blocked_hosts, and the "
        "browser then lets Otus into no tab. Ask its administrator to exempt the Otus extension.",
    ),
    ("Screenshot capture is restricted",): (
        Unsupported,
        "Your organisation's browser policy DisableScreenshots, or a rule against data loss, makes "
        "the browser refuse Otus. Only its administrator can change that.",
    ),
    ("URL of different extension",): (
        Unsupported,
        "The tab shows a page or frame of another extension (often a password manager), so the "
        "browser will not let Otus in. Turn that extension off for this site and reload the page.",
    ),
    (
        "chrome://",
        "edge://",
        "gallery cannot be scripted",
        "Cannot attach to this",
        "Cannot access",
    ): (
        Unsupported,
        "The browser lets no extension into this tab: it shows a page of the browser itself, its "
        "store or a warning, or a policy forbids it. Use another tab.",
    ),
}

_REMEDIES = {
    "target_closed": remedies.tool("browser_list_tabs", to="see the open ones"),
    "crashed": remedies.tool("browser_refresh", to="do that"),
    "canceled_by_user": remedies.command("otus resume", to="go on"),
}


def explain(error: CdpError) -> OtusError:
    if isinstance(error, SessionClosed):
        kind, message = _BY_REASON[error.reason]
        return kind(message, reason=error.reason, remedy=_REMEDIES.get(error.reason))
    for words, (kind, message) in _BY_WORDS.items():
        if any(word in str(error) for word in words):
            return kind(message)
    return Unsupported(f"The browser refused: {error}")
