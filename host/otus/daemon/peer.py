"""One JSON-RPC caller, on any transport: its authority, its client and its requests in flight."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from otus.cdp.browser import Browser
from otus.daemon.declaration import Context
from otus.daemon.dispatch import dispatch, has_method, no_such_method
from otus.errors import Busy, InvalidInput, OtusError, Stopped, TooLarge, error_for
from otus.kernel.clients import Client
from otus.kernel.options import ClientOptions
from otus.wire import jsonrpc

if TYPE_CHECKING:
    from otus.daemon.service import Service

MAX_BATCH = 1000
MAX_IN_FLIGHT = 1000

log = logging.getLogger(__name__)
Send = Callable[[Any], object]


class Peer:
    def __init__(
        self,
        service: Service,
        send: Send | None,
        *,
        is_owner: bool,
        name: str,
        browser: Browser | None = None,
    ) -> None:
        self.service = service
        self.is_owner = is_owner
        self.browser = browser
        self.client_id = name
        self.options: ClientOptions | None = None  # set by client.open
        self.ends_client = False  # a client without a name of its own lasts as long as the peer
        self.stop_events: Callable[[], None] | None = None
        self._send = send
        self._tasks: set[asyncio.Task[None]] = set()
        self._in_flight: dict[object, asyncio.Task[Any]] = {}
        self._closed = False

    @property
    def can_be_notified(self) -> bool:
        return self._send is not None

    def client(self) -> Client:
        clients = self.service.kernel.clients
        options = self.options or ClientOptions(label=self.client_id)
        return clients.get(self.client_id) or clients.open(self.client_id, options)

    async def reach_browser(self) -> None:
        """Connect or launch the browser that the client asked for, and find its tabs there."""
        wish = self.service.direct.wish_of(self.client_id)
        if wish:
            if not wish.cdp_url:
                await self.service.await_arrivals()
            await self.service.direct.connect_for(self.client(), wish)
        if self.service.kept_tabs:
            await self.service.kept_tabs.take_back(self.client())

    def notify(self, method: str, params: dict[str, Any]) -> None:
        if self._send:
            self._send(jsonrpc.notification(method, params))

    def receive(self, message: object) -> None:
        """Take a message from a duplex transport. Requests run side by side."""
        if len(self._tasks) >= MAX_IN_FLIGHT and self._send:
            busy = Busy(f"{MAX_IN_FLIGHT} requests are in flight. Wait for their answers.")
            self._send(jsonrpc.failure(jsonrpc.id_of(message), busy))
            return
        task = asyncio.create_task(self._answer_and_send(message))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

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

    def cancel(self, request_id: object) -> bool:
        task = self._in_flight.pop(request_id, None)
        return task is not None and task.cancel()

    def close(self) -> None:
        """The transport has ended: stop what the caller was waiting for."""
        if self._closed:
            return
        self._closed = True
        self._send = None
        if self.stop_events:
            self.stop_events()
        for task in self._tasks:
            task.cancel("disconnected")  # a run tells this from a cancellation, and goes on
        self.service.peer_closed(self, list(self._tasks))

    async def _answer_and_send(self, message: object) -> None:
        response = await self.answer(message)
        if response is not None and self._send:
            try:
                self._send(response)
            except (TypeError, ValueError) as error:  # a handler returned what JSON cannot hold
                self._send(jsonrpc.failure(jsonrpc.id_of(message), _logged_bug("The reply", error)))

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
            self._in_flight[request_id] = task
        try:
            return jsonrpc.success(
                request_id, await dispatch(Context(self, request_id), name, params)
            )
        except OtusError as error:
            return jsonrpc.failure(request_id, self._redacted(error))
        except asyncio.CancelledError:
            if self._closed or request_id is None or request_id in self._in_flight:
                raise
            task.uncancel()  # the caller cancelled this one request, and still gets its response
            return jsonrpc.failure(request_id, Stopped("The caller cancelled the request."))
        except Exception as error:  # noqa: BLE001 - a bug must not leave the caller waiting
            return jsonrpc.failure(request_id, _logged_bug(name, error))
        finally:
            self._in_flight.pop(request_id, None)

    def _redacted(self, error: OtusError) -> OtusError:
        redactor = self.service.kernel.redactor
        return error_for(error.code, redactor.text(error.message), redactor.data(error.details))


def _logged_bug(subject: str, error: Exception) -> OtusError:
    log.error("%s failed", subject, exc_info=error)
    return OtusError(
        f"{subject} hit a bug ({type(error).__name__}). See run/daemon.log in Otus's home."
    )
