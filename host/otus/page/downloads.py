"""Which of the browser's downloads the agent's actions in one tab have caused."""

from __future__ import annotations

from otus.cdp.browser import Download
from otus.cdp.session import Json, Session
from otus.page.fence import Fence
from otus.page.tab_session import TabSession
from otus.signals import Latest, moment

MAX_REMEMBERED = 50


class Downloads:
    """The page announces a download by address, and the browser tells its fate. Either is first."""

    def __init__(self, tab: TabSession, fence: Fence) -> None:
        self._fence = fence
        self._tab = tab
        self._announced: list[str] = []
        self._seen: dict[str, Download] = {}
        self._own: set[str] = set()
        self._action_began = 0
        self.requested = Latest[bool]()  # the page has asked for one

    def follow(self, root: Session) -> None:
        disconnect = self._tab.browser.download_changed.connect(self._changed)
        root.closed.connect(lambda _: disconnect())

    def watch(self, session: Session) -> None:
        session.on("Page.downloadWillBegin", self._announce)

    def _announce(self, event: Json) -> None:
        if self._fence.up:
            self._announced = [*self._announced[-MAX_REMEMBERED:], event["url"]]
            self._match()

    def _changed(self, download: Download) -> None:
        if not self._fence.up and download.id not in self._own:
            return
        # A link that opens a new tab starts its download there, before Otus can attach.
        opens_tab = self._tab.popup_requested.since(self._action_began)
        if download.id not in self._seen and opens_tab and self._fence.acting:
            self._own.add(download.id)
        self._seen[download.id] = download
        self._match()

    def _match(self) -> None:
        for download in self._seen.values():
            # Long data: addresses are cut short on the way.
            same = [url for url in self._announced if url[:500] == download.url[:500]]
            if same and download.id not in self._own:
                self._announced.remove(same[0])
                self._own.add(download.id)
        self._tab.stir()

    def begin_action(self) -> None:
        self._action_began = moment()
        self._announced.clear()
        self._seen = {key: each for key, each in self._seen.items() if key in self._own}

    @property
    def expected(self) -> bool:
        return bool(self.requested.since(self._action_began))

    @property
    def any(self) -> bool:
        return bool(self._announced or self._own)

    @property
    def running(self) -> bool:
        return bool(self._announced) or any(self._seen[key].state == "started" for key in self._own)

    @property
    def withheld(self) -> bool:
        return any(self._seen[key].state == "withheld" for key in self._own)

    def take_finished(self) -> list[Download]:
        own = (self._seen[key] for key in sorted(self._own))
        finished = [each for each in own if each.state in ("complete", "failed")]
        for download in finished:
            self._own.remove(download.id)
            del self._seen[download.id]
        return finished
