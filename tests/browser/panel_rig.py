"""The owner at the real popup, side panel or web page, played by selenium."""

import itertools
import json
import os
import re
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import which
from urllib.request import urlopen

import websocket
from selenium import webdriver
from selenium.common.exceptions import (
    NoSuchWindowException,
    StaleElementReferenceException,
    WebDriverException,
)
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

from tests.rig.waiting import wait_until

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
WORKER = "/worker/main.js"
JARGON = re.compile(r"\botus [a-z]|\s--[a-z]|[Tt]he owner|\bplanner\b|\bcommit\b|\{\{")
_pictures = itertools.count()


def evaluate_in(browser, url_part, expression):
    """Run script in a page or worker of `browser`, from outside Otus."""

    def target():
        with urlopen(f"{browser.cdp_url}/json") as listing:
            return next((each for each in json.load(listing) if url_part in each["url"]), None)

    address = wait_until(target, f"a target at {url_part}")["webSocketDebuggerUrl"]
    socket = websocket.create_connection(address, suppress_origin=True, timeout=30)
    params = {"expression": expression, "awaitPromise": True, "returnByValue": True}
    socket.send(json.dumps({"id": 1, "method": "Runtime.evaluate", "params": params}))
    result = next(reply for reply in map(json.loads, socket) if "id" in reply)["result"]
    socket.close()
    assert "exceptionDetails" not in result, result
    return result["result"].get("value")


def in_worker(browser, expression):
    # A new worker is listed before Chrome has given it the extension APIs.
    wait_until(lambda: evaluate_in(browser, WORKER, "!!self.chrome?.tabs"), "the worker to start")
    return evaluate_in(browser, WORKER, expression)


class Owner:
    def __init__(self, browser):
        self.browser = browser
        options = webdriver.ChromeOptions()
        options.debugger_address = f"127.0.0.1:{browser.port}"
        options.add_experimental_option("enableExtensionTargets", True)
        chromedriver = which("chromedriver")
        assert chromedriver, "The panel's tests need chromedriver."
        self.driver = webdriver.Chrome(options, webdriver.ChromeService(chromedriver))
        self._enter(lambda url: url == "about:blank")
        self._tab = self.driver.current_window_handle

    def visit(self, url):
        self.driver.switch_to.window(self._tab)
        self.driver.get(url)

    @contextmanager
    def in_the_page(self):
        panel = self.driver.current_window_handle
        self.driver.switch_to.window(self._tab)
        yield self.driver
        self.driver.switch_to.window(panel)

    def open_popup(self):
        in_worker(self.browser, "chrome.action.openPopup()")
        self._enter(lambda url: url.endswith("/panel/index.html#popup"))

    def close_panels(self, *, forget=True):
        """With `forget`, the next panel opens on an empty goal box."""
        self.driver.switch_to.window(self._tab)
        views = "chrome.runtime.getContexts({contextTypes: ['POPUP', 'SIDE_PANEL']})"
        for view in in_worker(self.browser, views):
            evaluate_in(self.browser, view["documentUrl"], "setTimeout(() => window.close())")
        wait_until(lambda: not in_worker(self.browser, views), "the panel to close")
        if forget:
            in_worker(self.browser, "chrome.storage.session.clear()")

    def open_side_panel(self):
        self.open_popup()
        self.sees("Connected")
        self.press("Keep open")
        self.enter_side_panel()

    def enter_side_panel(self):
        self._enter(lambda url: url.endswith("/panel/index.html"))

    def run(self, goal):
        self._retry("//textarea", lambda it: it.send_keys(goal, Keys.ENTER))

    def type(self, *keys):
        for key in keys:
            self.driver.switch_to.active_element.send_keys(key)

    def press(self, name):
        """Click the button, tab or summary whose text or full label is `name`."""
        control = "*[self::button or self::summary][not(@disabled)]"
        self._retry(f"//{control}[.='{name}' or @aria-label='{name}']", lambda it: it.click())

    def fill(self, label, *keys):
        field = self.find(f"//label[contains(., '{label}')]/*[self::input or self::select]")
        field.send_keys(*keys)

    def find(self, xpath):
        return self._retry(xpath, lambda _: None)

    def text(self, selector="body"):
        return self.driver.execute_script(
            "return document.querySelector(arguments[0])?.innerText ?? ''", selector
        )

    def sees(self, *texts, within="body"):
        self._wait(lambda: all(text in self.text(within) for text in texts), str(texts))

    def status_is(self, status):
        self.sees(status, within="#session:not([hidden]) #session-status")

    def badge(self):
        return in_worker(self.browser, "chrome.action.getBadgeText({})")

    def notifications(self):
        return in_worker(self.browser, "chrome.notifications.getAll()")

    def tab_groups(self):
        return [group["title"] for group in in_worker(self.browser, "chrome.tabGroups.query({})")]

    def use_scheme(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def assert_accessible(self):
        """Also to a person who has never opened a terminal."""
        assert not JARGON.findall(self.text()), self.text()
        if not self.driver.execute_script("return 'axe' in window"):
            self.driver.execute_cdp_cmd("Runtime.evaluate", {"expression": AXE.read_text("utf-8")})
        if os.environ.get("PANEL_PICTURES"):
            narrow = {"width": 380, "height": 680, "deviceScaleFactor": 1, "mobile": False}
            with suppress(WebDriverException):  # a popup has its own size
                self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", narrow)
        for scheme in ("dark", "light"):
            self.use_scheme(scheme)
            only = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
            violations = self.driver.execute_script(
                "return axe.run(arguments[0]).then((found) => found.violations)",
                {"resultTypes": ["violations"], **only},
            )
            assert [(it["id"], it["nodes"][0]["html"]) for it in violations] == [], scheme
            if folder := os.environ.get("PANEL_PICTURES"):
                self.driver.save_screenshot(
                    f"{folder}/{os.getpid()}-{next(_pictures):03}-{scheme}.png"
                )

    def _retry(self, xpath, use):
        def used():
            try:
                found = self.driver.find_elements(By.XPATH, xpath)
                element = next((each for each in found if each.is_displayed()), None)
                if element:
                    # The popup may close before chromedriver has its answer.
                    with suppress(NoSuchWindowException):
                        use(element)
                return element
            except StaleElementReferenceException:
                return None

        return self._wait(used, xpath)

    def _wait(self, condition, what):
        try:
            return wait_until(condition, f"the panel to show {what}")
        except AssertionError as failure:
            failure.add_note(f"It shows:\n{self.text()}")
            raise

    def _enter(self, is_wanted):
        def handle():
            with urlopen(f"{self.browser.cdp_url}/json") as listing:
                pages = [each for each in json.load(listing) if each["type"] == "page"]
            wanted = {page["id"] for page in pages if is_wanted(page["url"])}
            return next((each for each in self.driver.window_handles if each in wanted), None)

        self.driver.switch_to.window(wait_until(handle, "the window"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.driver.service.stop()
