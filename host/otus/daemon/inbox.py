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

Part = Literal["site", "frame", "sign_in"]


@dataclass
class Request:
    """All that one client needs of the owner, apart from approvals."""

    client: str
    origins: dict[str, Part] = field(default_factory=dict)
    reason: str | None = None  # set while the person has the tab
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
            if request.origins or request.reason:
                matters.append(_request_matter(client_id, request))
            else:
                del self._requests[client_id]
        return matters

    def dismiss(self, client_id: str) -> None:
        if request := self._requests.get(client_id):
            request.origins.clear()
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
            case {"type": "session", "session": {"id": run, "status": "done"}}:
                self._requests.pop(f"run-{run}", None)
            case {"type": "session", "session": {"id": run, "error": {"details": details}}}:
                # What the run did not find may lie in a frame that it could not search.
                frames: dict[str, Part] = dict.fromkeys(details.get("unread", ()), "frame")
                if frames:
                    self._request_of(f"run-{run}", "").want(frames)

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
    return {
        "id": f"{'turn' if request.reason else 'grant'}:{client_id}",
        "title": "Your turn" if request.reason else "Access needed",
        "message": request.reason or f"Otus asks for {', '.join(request.origins)}",
        "client_id": client_id,
        "client": request.client,
        "reason": request.reason,
        "origins": [{"origin": origin, "part": part} for origin, part in request.origins.items()],
    }
