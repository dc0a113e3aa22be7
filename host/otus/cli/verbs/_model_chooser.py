"""Connecting a model by questions at a terminal: the same ways as the panel offers."""

from __future__ import annotations

import sys
from getpass import getpass
from typing import Any

from otus.cli.browsing import browse
from otus.cli.daemon import ask
from otus.cli.output import error_line, note, one_line
from otus.errors import ModelFailed, OtusError, Stopped
from otus.text.yes_no import read_answer

MOST_SHOWN = 20

Json = dict[str, Any]


def choose_model(report: Json) -> Json | None:
    """Ask until a model has passed its trial. None if the person leaves things as they are."""
    while server := _choose_server(report["providers"]):
        try:
            if connected := _connect(server, report["model"] or {}):
                return connected
        except Stopped:
            raise
        except OtusError as error:
            note(f"\n{error.message if isinstance(error, ModelFailed) else error_line(error)}")
    return None


def sign_in(*, another_account: bool = False) -> Json:
    note(ask("model.preview", {"provider": "chatgpt"})["privacy"])
    url = ask("model.sign_in", {"another_account": another_account})["url"]
    note(f"Sign in on ChatGPT's page, in a browser on this computer:\n\n  {url}\n")
    if sys.stdin.isatty():
        browse(url)
    return _wait("model.wait", {})


def _choose_server(providers: list[Json]) -> Json | None:
    account = ask("model.account")
    plan = "Continue with ChatGPT (Plus or Pro; no key)"
    if account["is_signed_in"]:
        plan = f"Your ChatGPT plan ({account['email']})"
    ways: list[tuple[str, Json]] = [(plan, {"provider": "chatgpt", **account})]
    servers = ask("model.find")["servers"]
    for server in servers:
        count = len(server["models"])
        models = f"{count or 'no'} model{'' if count == 1 else 's'}"
        ways.append((f"{server['title']} at {server['base_url']} ({models})", server))
    for each in providers:
        if each["needs_key"]:
            ways.append((f"{each['title']}, with an API key", {"provider": each["id"], **each}))
    ways.append(("Another OpenAI-compatible server", {"provider": "compatible"}))
    note("" if servers else "\nOllama, LM Studio and llama.cpp were not found on this computer.\n")
    _number([label for label, _ in ways])
    while typed := _input("Which? (Enter changes nothing) "):
        if typed.isdecimal() and 1 <= int(typed) <= len(ways):
            return ways[int(typed) - 1][1]
        note(f"Give a number from 1 to {len(ways)}.")
    return None


def _connect(server: Json, present: Json) -> Json | None:
    provider = server["provider"]
    if provider == "chatgpt" and not server["is_signed_in"]:
        return sign_in()
    kept = present if present.get("provider") == provider else {}  # its address and budgets
    is_found = "models" in server
    where = {"provider": provider, "base_url": (server if is_found else kept).get("base_url")}
    if provider == "compatible" and not is_found:
        where["base_url"] = _input("Its address, as in http://127.0.0.1:8000/v1: ")
    if provider != "chatgpt" and not is_found:
        where["key"] = _ask_key(where, server.get("key_page"))
    offer = _choose_offer(server["models"] if is_found else _offers(where))
    if not offer:
        return None
    chosen = kept | where | {"name": offer["name"], "remote_host": offer.get("remote_host", "")}
    note(ask("model.preview", chosen)["privacy"])
    if not read_answer(_input(f"Use {one_line(offer['name'])}? [Y/n] ") or "y"):
        return None
    note("Trying it with a made-up page as large as a real one…")
    return _wait("model.connect", chosen)


def _ask_key(where: Json, key_page: str | None) -> str | None:
    if ask("model.preview", where)["key"]:
        question = "Key (Enter uses the one that Otus has): "
    else:
        question = f"Key (from {key_page}): " if key_page else "Key, if it needs one: "
    try:
        return getpass(question).strip() or None
    except EOFError:
        raise Stopped("Nothing was changed.") from None


def _offers(where: Json) -> list[Json]:
    try:
        return list(ask("model.list", where)["models"])
    except ModelFailed as error:
        if error.details.get("reason") not in ("not_found", "not_a_model", "request"):
            raise
        note(f"No models were listed. {error.message}")  # some servers keep no list
        return []


def _choose_offer(offers: list[Json]) -> Json | None:
    shown = offers
    while True:
        _number([offer["name"] for offer in shown[:MOST_SHOWN]])
        if len(shown) > MOST_SHOWN:
            note(f"  and {len(shown) - MOST_SHOWN} more. Type part of a name to find one.")
        typed = _input("Which model? (a number or a name; Enter goes back) ")
        if not typed:
            return None
        if typed.isdecimal() and 1 <= int(typed) <= len(shown[:MOST_SHOWN]):
            return shown[int(typed) - 1]
        if named := [offer for offer in offers if offer["name"] == typed]:
            return named[0]
        shown = [offer for offer in offers if typed.lower() in offer["name"].lower()]
        if not shown:
            return {"name": typed}


def _wait(method: str, params: Json) -> Json:
    try:
        return dict(ask(method, params))
    except KeyboardInterrupt:
        ask("model.cancel")  # the daemon would otherwise go on, and save the choice
        raise


def _number(labels: list[str]) -> None:
    for number, label in enumerate(labels, 1):
        note(f"{number:3}  {one_line(label)}")


def _input(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise Stopped("Nothing was changed.")
    return line.strip()
