"""What a tool's handler may ask of the kernel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from otus.cdp.browser import Browser
from otus.page.copies import Copied
from otus.page.frame import Frame
from otus.page.permit import Permit
from otus.page.tab import Tab
from otus.page.write import Cause
from otus.policy.intent import ControlFacts, Intent
from otus.policy.modes import Mode
from otus.policy.redaction import Redactor
from otus.store.vault import Vault
from otus.tools.reply import Reply
from otus.tools.run_service import Runs


class Options(Protocol):
    """The caller's options that tools go by."""

    @property
    def label(self) -> str: ...

    @property
    def focus_policy(self) -> str: ...

    @property
    def reads_data(self) -> bool: ...


class Holder(Protocol):
    """A client, as the holder of tabs."""

    id: str
    tabs: list[Tab]
    current: Tab | None
    copied: Copied | None

    def describe(self) -> dict[str, Any]: ...

    async def attached_tab(self) -> Tab | None: ...

    async def open_tab(self) -> Tab: ...

    async def release(self, tab: Tab, *, close: bool) -> None: ...

    async def release_all(self, *, close: bool) -> None: ...


class Call(Protocol):
    tool: str
    mode: Mode
    approval_timeout: float
    committed: bool  # something that cannot be undone was let through

    @property
    def client(self) -> Holder: ...

    @property
    def client_id(self) -> str: ...

    @property
    def options(self) -> Options: ...

    @property
    def recorded(self) -> bool:
        """Whether the call is part of a run, which may be replayed."""

    @property
    def redactor(self) -> Redactor: ...

    @property
    def vault(self) -> Vault: ...

    @property
    def runs(self) -> Runs | None:
        """None in a call that a run makes, since it may start no other."""

    def all_clients(self) -> Sequence[Holder]: ...

    def holder_of(self, browser: Browser, tab_id: str) -> Holder | None: ...

    async def browser(self) -> Browser: ...

    async def tab(self) -> Tab:
        """The caller's current tab, attached. Its origin is not judged yet."""

    async def readable_tab(self) -> Tab:
        """The current tab, if its page may be read and no dialog blocks it."""

    async def frames(self) -> list[Frame]:
        """The frames that show and may be read, the working document first, once rendered."""

    async def learn_cookies(self) -> None:
        """Teach the redactor the tab's cookies now, for a tool that cuts or searches text."""

    def may_read(self, origin: str) -> bool: ...

    def may_load(self, url: str) -> bool: ...

    async def ask_gate(self, intent: Intent) -> bool:
        """Returns when the deed is allowed: True if that took an approval, and so some time."""

    async def require(self, intent: Intent) -> bool:
        """`ask_gate`, for a deed that is done at once and is no input, such as loading a page."""

    async def permit_input(self, tab: Tab, intents: Sequence[Intent]) -> Permit:
        """The means to give the input that `ask_gate` has allowed. It is to leave now."""

    def before_load(self, tab: Tab, intent: Intent) -> None:
        """Say that the load which `require` allowed begins now."""

    def links_stopped(self, address: str) -> list[ControlFacts]:
        """The links to an address that the gate has asked about lately."""

    def holds_writes(self, origin: str) -> bool: ...

    async def require_writes_sent(self, tab: Tab, cause: Cause) -> None:
        """Wait for the owner, and raise unless what an earlier input wrote has left."""

    async def let_late_writes_pass(self, tab: Tab) -> None:
        """Give the owner time to answer about a late save, so that it goes before new input."""

    def progress(self, message: str) -> None: ...

    def emit(self, event: dict[str, Any]) -> None: ...

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Call another tool as the same caller, by the whole path."""
