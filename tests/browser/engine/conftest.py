import re

import pytest

from otus.errors import OtusError


class Driver:
    """`page.click(label="Go")` calls browser_click and gives the reply's text."""

    def __init__(self, agent, site):
        self.agent = agent
        self._site = site

    def open(self, html, **options):
        return self.navigate(url=self._site.page(html, **options))

    def __getattr__(self, tool):
        return lambda **arguments: self.agent.call(f"browser_{tool}", **arguments).text

    def fails(self, code, tool, /, **arguments):
        with pytest.raises(OtusError) as caught:
            self.agent.call(f"browser_{tool}", **arguments)
        assert caught.value.code == code, str(caught.value)
        return caught.value.message

    def value(self, script):
        return self.agent.call("browser_evaluate", code=script).data["value"]

    def ref(self, words, text=None):
        lines = (text or self.get_state()).splitlines()
        return next(re.search(r"\be\d+\b", line)[0] for line in lines if words in line)


@pytest.fixture
def page(agent, site):
    return Driver(agent, site)
