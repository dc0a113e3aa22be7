"""What a tool's handler may ask of the kernel."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from otus.page.frame import Frame
    from otus.page.tab import Tab
    from otus.policy.intent import Intent
    from otus.tools.declaration import Reply


class Call(Protocol):
    tool: str

    async def tab(self) -> Tab:
        """The caller's current tab, attached. Its origin is not judged yet."""

    async def frames(self) -> list[Frame]:
        """The current tab's frames that may be read, the working document first."""

    def may_read(self, origin: str) -> bool: ...

    async def permit(self, intent: Intent) -> None:
        """The one gate. Returns when the deed is allowed, after an approval if it needs one."""

    def progress(self, message: str) -> None: ...

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Call another tool as the same caller, by the whole path."""
