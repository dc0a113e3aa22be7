"""Show, choose or try the model for goals that need judgement.

At a terminal, `otus model` offers the ways to connect one, and tries it before saving it.

Examples:
  otus model
  otus model sign-in
  otus model use ollama qwen3:8b
  otus model use anthropic claude-haiku-4-5 --ask-key
  otus model use compatible my-model --base-url http://127.0.0.1:8000/v1
  otus model test
  otus model off
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from otus.cli.daemon import ask
from otus.cli.output import say, show, table

_LIMITS = {
    "context_tokens": (int, "the context that Ollama loads the model with"),
    "timeout_seconds": (float, "how long one request may take"),
    "max_turns": (int, "a run's budget of model turns"),
    "max_steps": (int, "a run's budget of steps"),
    "max_seconds": (float, "a run's budget of time"),
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    use = actions.add_parser("use", help="choose a model, without asking its server")
    use.add_argument(
        "provider",
        help="ollama, lmstudio, llama.cpp, chatgpt, openai, anthropic, gemini, openrouter or "
        "compatible",
    )
    use.add_argument("name", nargs="?", help="the model's name at that provider")
    use.add_argument(
        "--base-url", metavar="URL", help="the server, if not the provider's usual one"
    )
    use.add_argument(
        "--ask-key", action="store_true", help="ask for a key, as `otus model key` does"
    )
    use.add_argument(
        "--sees", action=BooleanOptionalAction, help="whether it may be sent masked screenshots"
    )
    for name, (kind, purpose) in _LIMITS.items():
        use.add_argument(f"--{name.replace('_', '-')}", type=kind, metavar="N", help=purpose)
    key = actions.add_parser("key", help="read a key from the terminal or stdin into the keychain")
    key.add_argument("--forget", action="store_true", help="remove the stored key")
    sign_in = actions.add_parser("sign-in", help="sign in with ChatGPT, and use your plan's model")
    sign_in.add_argument("--another-account", action="store_true", help="not the one of last time")
    actions.add_parser("sign-out", help="end the ChatGPT sign-in")
    actions.add_parser("show", help="show the choice, and ask nothing")
    actions.add_parser("list", help="list the chosen server's models, and those on this computer")
    actions.add_parser("test", help="send the model a made-up page as large as a real one")
    actions.add_parser("off", help="use no model")


def run(args: Namespace) -> int:
    if args.action == "test":
        result = ask("model.test", {"full_size": True})
        show(args, result, f"{result['name']} answered in the right shape in {result['ms']} ms.")
    elif args.action == "list":
        _list(args)
    elif args.action == "sign-out":
        result = ask("model.sign_out")
        doubt = " OpenAI did not confirm it, so disconnect Otus in ChatGPT's settings too."
        show(args, result, f"Signed out.{'' if result['confirmed'] else doubt}")
    elif args.action is None and sys.stdin.isatty() and sys.stdout.isatty() and not args.json:
        from otus.cli.verbs._model_chooser import choose_model

        report = ask("model.get")
        say(_describe(report) if report["model"] else "No model is chosen.")
        if connected := choose_model(report):
            say(f"\n{_describe(connected)}")
    else:
        report = _report_after(args)
        show(args, report, _describe(report))
    return 0


def _report_after(args: Namespace) -> Any:
    if args.action == "use":
        options = ("provider", "name", "base_url", "sees", *_LIMITS)
        chosen = {name: getattr(args, name) for name in options}
        return ask("model.use", {**chosen, "key": _read_key() if args.ask_key else None})
    if args.action == "key":
        return ask("model.key", {"key": None if args.forget else _read_key()})
    if args.action == "sign-in":
        from otus.cli.verbs._model_chooser import sign_in

        return sign_in(another_account=args.another_account)
    return ask("model.off" if args.action == "off" else "model.get")


def _list(args: Namespace) -> None:
    servers, model = ask("model.find")["servers"], ask("model.get")["model"]
    if model and all(each["base_url"] != model["base_url"] for each in servers):
        chosen = {name: model[name] for name in ("provider", "base_url")}
        servers.insert(0, chosen | ask("model.list", chosen))
    rows = [
        (it["provider"], offer["name"], it["base_url"]) for it in servers for offer in it["models"]
    ]
    text = table(("PROVIDER", "MODEL", "SERVER"), rows) if rows else "No model was found."
    show(args, {"servers": servers}, text)


def _read_key() -> str:
    """Never from an argument, which other users and the shell's history would see."""
    from getpass import getpass

    return getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline()


def _describe(report: dict[str, Any]) -> str:
    model = report["model"]
    if model is None:
        return "No model is chosen, and none is contacted. Run `otus model` at a terminal."
    no_key = "missing: store one with `otus model key`" if report["needs_key"] else "none"
    access = f"Key:    {'from the ' + report['key'] if report['key'] else no_key}"
    if model["provider"] == "chatgpt":
        account = ask("model.account")
        plan = f"{account['email']}; manage usage at {account['usage_page']}"
        access = f"Plan:   {plan if account['is_signed_in'] else 'run `otus model sign-in`'}"
    return (
        f"Model:  {model['provider']} {model['name']}".rstrip() + "\n"
        f"Server: {model['base_url']}\n"
        f"Pages:  {report['privacy']}\n"
        f"{access}\n"
        f"Budget: {model['max_turns']} turns, {model['max_steps']} steps and "
        f"{model['max_seconds']:g} s for a run"
    )
