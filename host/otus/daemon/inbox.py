"""What waits for the owner: approvals, sites that were asked for, and tabs handed over."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from otus.kernel.kernel import Kernel

MAX_CLIENTS = 10  # with open requests; the oldest gives way
MAX_ORIGINS = 8  # in one request

Part = Literal["site", "frame", "sign_in"]


@dataclass
class Request:
    """All that one client needs of the owner, apart from approvals."""

    client: str
    origins: dict[str, Part] = field(default_factory=dict)
    reason: str | None = None  # set while the person has the tab


class Inbox:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._requests: dict[str, Request] = {}
        kernel.events.connect(self._note)

    def matters(self) -> list[dict[str, Any]]:
        """Oldest first. Each has an `id`, a `title` and a `message`, for a notification."""
        matters = [_approval_matter(each.to_json()) for each in self._kernel.approvals.pending()]
        for client_id, request in list(self._requests.items()):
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
        if event["type"] == "grant_request" and "origin" in event:
            origins = self._request_of(event).origins
            origins[event["origin"]] = event.get("part", "site")
            if len(origins) > MAX_ORIGINS:
                del origins[next(iter(origins))]
        elif event["type"] == "needs_user":
            self._request_of(event).reason = event["reason"] if event["waiting"] else None

    def _request_of(self, event: dict[str, Any]) -> Request:
        request = self._requests.setdefault(event["client_id"], Request(event["client"]))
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
        "message": request.reason or f"{request.client} asks for {', '.join(request.origins)}",
        "client_id": client_id,
        "client": request.client,
        "reason": request.reason,
        "origins": [{"origin": origin, "part": part} for origin, part in request.origins.items()],
    }
