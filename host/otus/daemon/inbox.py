"""What waits for the owner: approvals, sites that were asked for, and tabs handed over."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

from otus.policy.origins import origin_of
from otus.policy.sign_in import is_sign_in_url

if TYPE_CHECKING:
    from otus.kernel.kernel import Kernel
    from otus.page.tab import Tab

MAX_CLIENTS = 10  # with open requests; the oldest gives way
MAX_ORIGINS = 8  # in one request
PANEL = "panel"  # the label of its client

Part = Literal["site", "frame", "sign_in"]


@dataclass
class Request:
    """All that one client needs of the owner, apart from approvals."""

    client: str
    origins: dict[str, Part] = field(default_factory=dict)
    reason: str | None = None  # set while the person has the tab
    question: str | None = None  # of a run that the panel began
    tab: Tab | None = None

    def add_frames(self) -> None:
        """A site comes with its frames. They are known only a moment after its tab is attached."""
        if self.tab and self.origins.get(self.tab.origin) == "site":
            for frame in self.tab.frames:
                if frame.origin and len(self.origins) < MAX_ORIGINS:
                    self.origins.setdefault(frame.origin, "frame")

    def want(self, parts: dict[str, Part]) -> None:
        """The newest wishes come first, and the oldest give way."""
        earlier = {origin: part for origin, part in self.origins.items() if origin not in parts}
        self.origins = dict(islice((parts | earlier).items(), MAX_ORIGINS))


class Inbox:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._requests: dict[str, Request] = {}
        kernel.events.connect(self._note)

    def matters(self) -> list[dict[str, Any]]:
        """Oldest first. Each has an `id`, a `title` and a `message`, for a notification."""
        matters = [
            _approval_matter(each.to_json(for_owner=True))
            for each in self._kernel.approvals.pending()
        ]
        for client_id, request in list(self._requests.items()):
            request.add_frames()
            request.origins = {
                origin: part
                for origin, part in request.origins.items()
                if not self._is_settled(origin, part)
            }
            if request.origins or request.reason or request.question:
                matters.append(_request_matter(client_id, request))
            else:
                del self._requests[client_id]
        return matters

    def waits_for(self, client_id: str) -> bool:
        return any(it.get("approval", it)["client_id"] == client_id for it in self.matters())

    def dismiss(self, client_id: str) -> None:
        if request := self._requests.get(client_id):
            request.origins.clear()
            request.question = None
            self._kernel.events.emit({"type": "grant_request", "dismissed": client_id})

    def _is_settled(self, origin: str, part: Part) -> bool:
        if part == "sign_in":
            return self._kernel.gate.may_load(origin)
        return self._kernel.grants.find(origin) is not None

    def _note(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "grant_request", "origin": origin, "client_id": asker, "client": label}:
                client, request = self._kernel.clients.get(asker), self._request_of(asker, label)
                request.tab = client.current if client else None
                request.want({origin: event.get("part") or self._part(origin, request.tab)})
            case {"type": "needs_user", "client_id": asker, "client": label}:
                request = self._request_of(asker, label)
                request.reason = event["reason"] if event["waiting"] else None
            case {"type": "session_removed", "session": run}:
                self.dismiss(f"run-{run}")
            case {"type": "session", "session": session}:
                self._note_run(f"run-{session['id']}", session)

    def _note_run(self, client_id: str, session: dict[str, Any]) -> None:
        if session["status"] in ("running", "done", "paused"):
            self._requests.pop(client_id, None)
            return
        details = session["error"]["details"] if session["error"] else {}
        # What the run did not find may lie in a frame that it could not search.
        if unread := details.get("unread"):
            self._request_of(client_id, "").want(dict.fromkeys(unread, "frame"))
        if session["caller"] == PANEL and ("question" in details or "choices" in details):
            question = details.get("question", "Which one do you mean?")
            self._request_of(client_id, PANEL).question = question
        # Trying again leaves one card, and so Allow sets only the last attempt going.
        wanted = self._requests[client_id].origins if client_id in self._requests else {}
        for other_id, other in self._requests.items():
            if other_id.startswith("run-") and other_id != client_id:
                other.origins = {it: part for it, part in other.origins.items() if it not in wanted}

    @staticmethod
    def _part(origin: str, tab: Tab | None) -> Part:
        if tab is None:
            return "site"
        stop = tab.fence.last_stop
        if stop and origin_of(stop.url) == origin and is_sign_in_url(stop.url):
            return "sign_in"
        is_framed = origin != tab.origin and any(origin == frame.origin for frame in tab.frames)
        return "frame" if is_framed else "site"

    def _request_of(self, client_id: str, label: str) -> Request:
        request = self._requests.setdefault(client_id, Request(label))
        if len(self._requests) > MAX_CLIENTS:
            del self._requests[next(iter(self._requests))]
        return request


def _approval_matter(approval: dict[str, Any]) -> dict[str, Any]:
    what = approval["control"] or approval["action"].replace("_", " ")
    return {
        "id": f"approval:{approval['id']}",
        "title": "Approval needed",
        "message": f"{what} on {approval['origin']}",
        "approval": approval,
    }


def _request_matter(client_id: str, request: Request) -> dict[str, Any]:
    kind, title, message = "grant", "Access needed", f"Otus asks for {', '.join(request.origins)}"
    if request.reason:
        kind, title, message = "turn", "Your turn", request.reason
    elif request.question:
        kind, title, message = "question", "Otus has a question", request.question
    return {
        "id": f"{kind}:{client_id}",
        "title": title,
        "message": message,
        "question": request.question,
        "client_id": client_id,
        "client": request.client,
        "reason": request.reason,
        "origins": [{"origin": origin, "part": part} for origin, part in request.origins.items()],
    }
