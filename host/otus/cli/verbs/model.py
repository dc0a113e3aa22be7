"""Show, choose or try the model for goals that need judgement.

Examples:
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
from otus.cli.output import show

_LIMITS = {
    "context_tokens": (int, "the context that Ollama loads the model with"),
    "timeout_seconds": (float, "how long one request may take"),
    "max_turns": (int, "a run's budget of model turns"),
    "max_steps": (int, "a run's budget of steps"),
    "max_seconds": (float, "a run's budget of time"),
}


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    use = actions.add_parser("use", help="choose a model")
    use.add_argument(
        "provider",
        help="ollama, lmstudio, llama.cpp, openai, anthropic, gemini, openrouter or compatible",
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
    actions.add_parser("test", help="ask the model for one small reply")
    actions.add_parser("off", help="use no model")


def run(args: Namespace) -> int:
    if args.action == "test":
        result = ask("model.test", {})
        show(args, result, f"{result['name']} answered in the right shape in {result['ms']} ms.")
        return 0
    if args.action == "use":
        options = ("provider", "name", "base_url", "sees", *_LIMITS)
        chosen = {name: getattr(args, name) for name in options}
        report = ask("model.use", {**chosen, "key": _read_key() if args.ask_key else None})
    elif args.action == "key":
        report = ask("model.key", {"key": None if args.forget else _read_key()})
    else:
        report = ask("model.off" if args.action == "off" else "model.get", {})
    show(args, report, _describe(report))
    return 0


def _read_key() -> str:
    """Never from an argument, which other users and the shell's history would see."""
    from getpass import getpass

    return getpass("Key: ") if sys.stdin.isatty() else sys.stdin.readline()


def _describe(report: dict[str, Any]) -> str:
    model = report["model"]
    if model is None:
        return "No model is chosen, and none is contacted. Try `otus model use ollama NAME`."
    no_key = "missing: store one with `otus model key`" if report["needs_key"] else "none"
    sent = "goals, page text and screenshots" if report["sees"] else "goals and page text"
    return (
        f"Model:  {model['provider']} {model['name']}".rstrip() + "\n"
        f"Server: {model['base_url']} (it is sent {sent})\n"
        f"Key:    {'from the ' + report['key'] if report['key'] else no_key}\n"
        f"Budget: {model['max_turns']} turns, {model['max_steps']} steps and "
        f"{model['max_seconds']:g} s for a run"
    )
