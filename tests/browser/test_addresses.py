"""Consent rests on Otus and the browser reading an address alike, so the browser is the judge."""

import json
from itertools import product

from otus.policy.addresses import resolved
from otus.policy.origins import origin_of
from tests.browser import saboteur

BASE = "https://base.example/folder/page?query#part"
STARTS = ("https://", "HTTP://", " ht\ntps:/\t/", "http:", "https:", "https:/", "blob:https://")
STARTS += ("", "/", "//", "\\\\", "/\\", "///", "ws://", "/.//", "?", "#")
USERS = ("", "a:b@", "bank.example@", "bank.example\\@", "bank.example#@", "bank.example%40")
HOSTS = ("Shop.example", "shop.example.", "shop。example", "ｓｈｏｐ.example", "sh%6fp.example")
HOSTS += ("sh\u00adop.example", "faß.example", "a\u200db.example", "xn--bcher-kva.example", "")
HOSTS += ("a／b", "a%2fb", "0x7f.1", "2130706433", "256.1.1.1", "a.09", "[0:0::1]", "[::1%25x]")
ENDS = ("", ":443/a/../../b", ":00080\\a", ":65536", ":8a", ":81?a=/b#c")


def test_otus_and_the_browser_agree_on_where_an_address_leads(installed):
    links = ["".join(parts) for parts in product(STARTS, USERS, HOSTS, ENDS)]
    loaded = ["https://a@xn--a.example:81/b", "blob:http://xn--0.example/1", "data:,https://a.b/"]
    read = f"""{json.dumps(links + loaded)}.map((link) => URL.parse(link, "{BASE}"))
        .map((url) => [url?.href ?? "", url?.origin.startsWith("http") ? url.origin : null])"""
    theirs = saboteur.evaluate(installed.browser, saboteur.WORKER, read)

    assert [origin_of(href) for href, _ in theirs] == [origin for _, origin in theirs]
    ours = {link: origin_of(resolved(link, BASE)) for link in links}
    assert ours == {link: origin for link, (_, origin) in zip(links, theirs, strict=False)}
