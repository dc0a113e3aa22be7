"""A person's hand in one page of a browser on a real display."""

import json
from contextlib import suppress

from tests.browser.panel_rig import evaluate_in
from tests.rig.waiting import wait_until

# `a >> b` is b in the shadow root, or in the frame, of a.
_PLACE = """(async () => {
  await new Promise(requestAnimationFrame);
  let [scope, x, y, element] = [document, 0, 0];
  for (const selector of %s.split(" >> ")) {
    if (element?.contentDocument) {
      const box = element.getBoundingClientRect();
      [x, y] = [x + box.x + element.clientLeft, y + box.y + element.clientTop];
    }
    scope = element?.contentDocument ?? element?.shadowRoot ?? scope;
    if (!(element = scope.querySelector(selector))) return null;
  }
  const box = element.getBoundingClientRect(), border = (outerWidth - innerWidth) / 2;
  return box.width && [screenX + border + x + box.x + box.width / 2,
    screenY + outerHeight - innerHeight - border + y + box.y + box.height / 2].map(Math.round);
})()"""


class Hand:
    def __init__(self, browser, screen, url_part):
        self.browser, self.screen, self.url_part = browser, screen, url_part

    def sees(self, expression):
        return wait_until(lambda: evaluate_in(self.browser, self.url_part, expression), expression)

    def place(self, selector):
        """Once it has come to rest: the debugging bar slides in."""
        seen = []

        def at_rest():
            seen.append(self.sees(_PLACE % json.dumps(selector)))
            return seen[-3:] == seen[-1:] * 3 and seen[-1]

        return wait_until(at_rest, f"{selector} to lie still")

    def click(self, selector):
        self.screen.click(*self.place(selector))

    def fill(self, selector, text):
        self.click(selector)
        self.screen.press("ctrl+a")
        self.screen.type(text)

    def accept_dialog(self, has_gone):
        """The browser's dialog takes no key in its first moments."""

        def accepted():
            self.screen.press("Return")
            with suppress(AssertionError):
                return wait_until(has_gone, "the dialog to go", 3)

        wait_until(accepted, "the dialog to be accepted")

    def drag(self, selector, onto):
        self.screen.drag(self.place(selector), self.place(onto))
