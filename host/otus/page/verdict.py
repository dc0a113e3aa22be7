"""Whether the site took an action, by the answers to its writes and by what the page said."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from otus.errors import NeedsUser, OtusError, OutcomeUnknown, Rejected
from otus.page.notices import Notice
from otus.page.tab import Tab
from otus.page.write import Cause, Write
from otus.policy.intent import Deed
from otus.policy.origins import site_of
from otus.policy.redaction import MASK
from otus.policy.rules import commit_reason
from otus.policy.sign_in import is_sign_in_url
from otus.policy.site_answers import is_counter, names_an_account, names_signing_in, says_failure
from otus.policy.writes import kind_of
from otus.steps.target import quote

WRITE_SECONDS = 10  # an action waits this long for the site's answer
MAX_QUOTED = 3


def own_writes(causes: Sequence[Cause]) -> list[Write]:
    """Those by which an action is judged: no counter's, and none that the page made again."""
    left = [
        write
        for cause in causes
        for write in cause.writes
        if write.state not in ("held", "stopped") and not is_counter(write.request)
    ]
    chosen = [write for write in left if write.is_deliberate or _is_at_home(write)]
    if any(write.carries_input and write.state == "accepted" for write in chosen):
        chosen = [write for write in chosen if write.is_deliberate]
    chosen = chosen or (left if _commits(causes) else [])
    return [write for at, write in enumerate(chosen) if not _was_retried(write, chosen[at + 1 :])]


def awaited_writes(causes: Sequence[Cause]) -> list[Write]:
    """A request of unknown meaning after an ordinary input may be a long poll."""
    pending = [write for write in own_writes(causes) if write.state == "pending"]
    return [write for write in pending if write.is_deliberate or _commits(causes)]


def objection_to(tab: Tab, causes: Sequence[Cause], headline: str) -> OtusError | None:
    """What the site had against the inputs of one call. `headline` says what they were."""
    causes = [cause for cause in causes if cause.intent.deed is not Deed.GO]
    writes = own_writes(causes)
    if not (writes or _commits(causes) or any(cause.follows_typing for cause in causes)):
        return None
    answer = _Answer(tab, causes, writes, headline)
    return answer.sign_in() or answer.rejection() or answer.silence()


@dataclass
class _Answer:
    tab: Tab
    causes: Sequence[Cause]
    writes: list[Write]
    headline: str

    @property
    def _notices(self) -> list[Notice]:
        return self.tab.notices.since(self.causes[0].began)

    @property
    def _accepted(self) -> list[Write]:
        return [write for write in self.writes if write.state == "accepted"]

    @property
    def _is_signing_in(self) -> bool:
        last = self.causes[-1]
        name = last.intent.control.name if last.intent.control else ""
        gave_secret = MASK in last.entered.values() or last.intent.deed is Deed.ENTER_SECRET
        gave_account = is_sign_in_url(last.page_url) and any(map(names_an_account, last.entered))
        return gave_secret or gave_account or names_signing_in(name)

    def sign_in(self) -> NeedsUser | None:
        is_asked = bool(self.writes) and any(it.kind == "sign_in" for it in self._notices)
        if self._is_signing_in or not (is_asked or any(it.status == 401 for it in self.writes)):
            return None
        return NeedsUser(
            f"{self.headline} The site answered by asking for a sign-in, so it did not take that. "
            "Sign in, and then do it again.",
            **self._details(in_doubt=any(it.request.via != "form" for it in self._accepted)),
            signed_out=True,
        )

    def rejection(self) -> Rejected | None:
        refused = [write for write in self.writes if write.state == "rejected"]
        if self._is_signing_in:  # a site may ask for the password, or a code, by an error
            refused = [write for write in refused if (write.status or 0) >= 500]
        complaints = self._complaints()
        if not (refused or complaints):
            return None
        said = complaints or [write.message for write in refused if write.message]
        quoted = " ".join(map(quote, list(dict.fromkeys(said))[:MAX_QUOTED]))
        in_doubt = self._may_have_taken_some(refused)
        what = f"The site rejected {_named(refused[0])}" if refused else "The site did not take it"
        advice = (
            "It may have saved some of it: look before you repeat it."
            if in_doubt
            else "Nothing was saved."
        )
        return Rejected(
            f"{self.headline} {what}{f', and says: {quoted}' if quoted else '.'} {advice}",
            **self._details(in_doubt=in_doubt),
            status=refused[0].status if refused else None,
            site_message=said[0] if said else "",
        )

    def silence(self) -> OutcomeUnknown | None:
        lost = [write for write in self.writes if write.state == "unknown"]
        last = self.causes[-1]
        stayed = last.intent.deed is not Deed.INPUT and self.tab.url == last.page_url
        matters = _commits(self.causes) or (stayed and any(it.is_deliberate for it in lost))
        if not lost or self._accepted or not matters:
            return None
        return OutcomeUnknown(
            f"{self.headline} The page sent {_named(lost[0])}, but its answer was never seen. "
            "Look at the site before you repeat it.",
            **self._details(in_doubt=True),
        )

    def _complaints(self) -> list[str]:
        sent_form = any(write.request.via == "form" for write in self.writes)
        was_taken = any(write.request.via != "form" for write in self._accepted)
        entered = self.causes[-1].entered.values()
        found = []
        for notice in self._notices:
            if notice.at_load and not sent_form:
                continue
            if notice.kind == "invalid":  # a form that is cleared after saving is invalid too
                is_cleared = self._accepted and notice.is_blank and not notice.at_load
                is_complaint = not is_cleared
            else:
                is_red = notice.tone == "red" and not (was_taken or sent_form or notice.in_dialog)
                is_worded = notice.tone != "success" and says_failure(notice.text, entered)
                is_complaint = notice.tone == "error" or is_red or is_worded
            found += [notice.text] if is_complaint else []
        dialog = self.tab.dialog
        is_readable = dialog and dialog.kind == "alert" and self.tab.policy.may_read(dialog.origin)
        if dialog and is_readable and says_failure(dialog.message, entered):
            found.append(dialog.message[:300])
        return [text for text in found if not any(text in it and text != it for it in found)]

    def _may_have_taken_some(self, refused: list[Write]) -> bool:
        """Only a form that comes straight back with errors is a plain no with a good status."""
        others = [write for write in self.writes if write not in refused]
        came_back = all(it.request.via == "form" and it.status == 200 for it in others)
        return not came_back or any((write.status or 0) >= 500 for write in refused)

    def _details(self, *, in_doubt: bool) -> dict[str, object]:
        return {"in_doubt": in_doubt, "writes": [write.to_json() for write in self.writes]}


def _commits(causes: Sequence[Cause]) -> bool:
    return any(commit_reason(cause.intent) for cause in causes)


def _is_at_home(write: Write) -> bool:
    hosts = (urlsplit(url).hostname or "" for url in (write.request.url, write.origin))
    return len(set(map(site_of, hosts))) == 1


def _was_retried(write: Write, later: Sequence[Write]) -> bool:
    """As a page does after it has renewed a token."""
    request = write.request
    return write.state != "accepted" and any(
        (each.request.method, each.request.path) == (request.method, request.path)
        and (each.request.body == request.body or write.status in (401, 403))
        and kind_of(each.request) == kind_of(request)
        for each in later
    )


def _named(write: Write) -> str:
    facts = write.to_json()
    what = " ".join(filter(None, (facts["method"], facts["url"], facts["operation"])))
    return f"{what} (HTTP {write.status})" if write.status else what
