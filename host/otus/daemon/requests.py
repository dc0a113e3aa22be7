"""Answers one caller's JSON-RPC requests, on any transport."""

from __future__ import annotations

import asyncio
import logging
from typing import Any

from otus.cdp.browser import Browser
from otus.daemon.declaration import Context
from otus.daemon.dispatch import dispatch, has_method, no_such_method
from otus.daemon.peer import Peer, Send
from otus.daemon.service import Service
from otus.errors import Busy, InvalidInput, OtusError, Stopped, TooLarge, error_for
from otus.wire import jsonrpc

MAX_BATCH = 1000
MAX_IN_FLIGHT = 1000

log = logging.getLogger(__name__)


class Requests:
    def __init__(
        self,
        service: Service,
        send: Send | None,
        *,
        is_owner: bool,
        name: str,
        browser: Browser | None = None,
    ) -> None:
        """A new caller. `name` is its client until it opens another."""
        self._service = service
        self._peer = Peer(send, is_owner=is_owner, name=name, browser=browser)
        service.add_peer(self._peer)

    def close(self) -> None:
        self._service.close_peer(self._peer)

    def receive(self, message: object) -> None:
        """Take a message from a duplex transport. Requests run side by side."""
        if len(self._peer.tasks) >= MAX_IN_FLIGHT and self._peer.send:
            busy = Busy(f"{MAX_IN_FLIGHT} requests are in flight. Wait for their answers.")
            self._peer.send(jsonrpc.failure(jsonrpc.id_of(message), busy))
            return
        task = asyncio.create_task(self._answer_and_send(message))
        self._peer.tasks.add(task)
        task.add_done_callback(self._peer.tasks.discard)

    async def answer(self, message: object) -> object | None:
        """The response to a request or a batch; None where the protocol wants no response."""
        if not isinstance(message, list):
            return await self._answer_one(message)
        if not message:
            return jsonrpc.failure(
                None, InvalidInput("The batch is empty."), jsonrpc.INVALID_REQUEST
            )
        if len(message) > MAX_BATCH:
            error = TooLarge(f"A batch holds at most {MAX_BATCH} requests. Split it.")
            return jsonrpc.failure(None, error, jsonrpc.INVALID_REQUEST)
        return [reply for each in message if (reply := await self._answer_one(each))] or None

    async def _answer_and_send(self, message: object) -> None:
        response = await self.answer(message)
        if response is not None and self._peer.send:
            try:
                self._peer.send(response)
            except (TypeError, ValueError) as error:  # a handler returned what JSON cannot hold
                self._peer.send(
                    jsonrpc.failure(jsonrpc.id_of(message), _logged_bug("The reply", error))
                )

    async def _answer_one(self, request: Any) -> dict[str, Any] | None:
        request_id = jsonrpc.id_of(request)
        if flaw := jsonrpc.flaw_in(request):
            return jsonrpc.failure(request_id, InvalidInput(flaw), jsonrpc.INVALID_REQUEST)
        name = request["method"]
        if has_method(name):
            response = await self._perform(request_id, name, request.get("params", {}))
        else:
            response = jsonrpc.failure(request_id, no_such_method(name), jsonrpc.METHOD_NOT_FOUND)
        return response if "id" in request else None

    async def _perform(self, request_id: Any, name: str, params: Any) -> dict[str, Any]:
        task = asyncio.current_task()
        assert task
        if request_id is not None:
            self._peer.in_flight[request_id] = task
        try:
            return jsonrpc.success(
                request_id,
                await dispatch(Context(self._service, self._peer, request_id), name, params),
            )
        except OtusError as error:
            return jsonrpc.failure(request_id, self._redacted(error))
        except asyncio.CancelledError:
            if self._peer.closed or request_id is None or request_id in self._peer.in_flight:
                raise
            task.uncancel()  # the caller cancelled this one request, and still gets its response
            return jsonrpc.failure(request_id, Stopped("The caller cancelled the request."))
        except Exception as error:  # noqa: BLE001 - a bug must not leave the caller waiting
            return jsonrpc.failure(request_id, _logged_bug(name, error))
        finally:
            self._peer.in_flight.pop(request_id, None)

    def _redacted(self, error: OtusError) -> OtusError:
        redactor = self._service.kernel.redactor
        return error_for(error.code, redactor.text(error.message), redactor.data(error.details))


def _logged_bug(subject: str, error: Exception) -> OtusError:
    log.error("%s failed", subject, exc_info=error)
    return OtusError(
        f"{subject} hit a bug ({type(error).__name__}). See run/daemon.log in Otus's home."
    )
