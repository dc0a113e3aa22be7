"""A cookie is known to the redactor by the time a reply could show it, however it came."""

import secrets

import pytest

from tests.rig.site import Response

SHOWN = {
    "text": "out.textContent = 'Now ' + value",
    "dialog": "alert('Now ' + value)",
    "title": "document.title = out.textContent = 'Now ' + value",
}


def new_value():
    return f"Zq7{secrets.token_hex(6)}Lk9V"


@pytest.mark.parametrize("way", SHOWN)
def test_one_that_script_sets_during_the_call(page, way):
    value = new_value()
    page.open(
        f"""<button onclick="const value = '{value}'; document.cookie = 'sid=' + value;
        {SHOWN[way]}">Renew</button><p id=out>"""
    )
    reply = page.click(label="Renew")
    assert "Now [redacted]" in reply
    assert value not in reply


def test_one_that_a_request_brings_during_the_call(page, site):
    value = new_value()
    renew = site.route(lambda _: Response(value, headers={"Set-Cookie": f"a={value}; HttpOnly"}))
    page.open(
        f"""<button onclick="fetch('{renew}').then(r => r.text())
        .then(value => {SHOWN["text"]})">Renew</button><p id=out>"""
    )
    assert "Now [redacted]" in page.click(label="Renew")
