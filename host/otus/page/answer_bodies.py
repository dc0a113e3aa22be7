"""Reads the answer to a write, since an RPC or GraphQL error comes with a good status."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial

from otus.cdp.session import Json, Session
from otus.page.write import Write
from otus.policy.site_answers import message_in, refusal_in

# Chrome may never finish loading a body that the page does not read. The status then decides.
BODY_SECONDS = 1.0


class AnswerBodies:
    def __init__(self, stir: Callable[[], None]) -> None:
        self._stir = stir
        self._expected: dict[str, tuple[Write, asyncio.TimerHandle]] = {}

    def expect(self, request_id: str, write: Write, response: Json) -> None:
        """The write stays pending until its answer is known."""
        write.status, kind = response["status"], response.get("mimeType", "")
        is_data = "json" in kind or (kind == "text/plain" and response["status"] >= 400)
        if is_data and write.request.via != "form" and response["status"] // 100 != 3:
            timer = asyncio.get_running_loop().call_later(BODY_SECONDS, self._conclude, request_id)
            self._expected[request_id] = write, timer
        else:
            self._judge(write, "")

    def read(self, session: Session, event: Json) -> None:
        if (request_id := event["requestId"]) in self._expected:
            reply = session.send("Network.getResponseBody", {"requestId": request_id})
            reply.add_done_callback(partial(self._arrived, request_id))

    def _arrived(self, request_id: str, reply: asyncio.Future[Json]) -> None:
        is_text = not (reply.cancelled() or reply.exception() or reply.result()["base64Encoded"])
        self._conclude(request_id, reply.result()["body"] if is_text else "")

    def _conclude(self, request_id: str, body: str = "") -> None:
        if expected := self._expected.pop(request_id, None):
            expected[1].cancel()
            self._judge(expected[0], body)

    def _judge(self, write: Write, body: str) -> None:
        said = message_in(body) if (write.status or 0) >= 400 else refusal_in(body)
        write.message = said or ""
        write.become("accepted" if said is None else "rejected", write.status)
        self._stir()
