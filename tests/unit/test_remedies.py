"""Every error suits every reader: what is particular to a door is in its remedy."""

import ast
import inspect
import re
from pathlib import Path

import pytest

import otus
from otus import errors, remedies
from otus.cli.main import verb_names
from otus.errors import NotGranted, error_from

PACKAGE = Path(otus.__file__).parent
PANEL = Path(__file__).parents[2] / "extension" / "panel"
DOORS = {"cli", "install", "mcp", "sdk"}  # each knows its own reader
JARGON = re.compile(
    r"\botus [a-z]|(?<![\w\"-])--[a-z]|\b[Tt]he owner\b|\bplanner\b|\bcommits?\b|\{\{"
    r"|\bbrowser_[a-z]|\bweb_(fetch|extract)\b"
)
ERRORS = {kind.__name__ for kind in errors.OtusError.__subclasses__()}
RAISERS = ERRORS | {"OtusError", "NoKeychain", "Refused", "declined", "kind", "error_for"}
KINDS = {
    name: make
    for name, make in inspect.getmembers(remedies, inspect.isfunction)
    if make is not remedies.advice
}


def modules():
    for path in sorted(PACKAGE.rglob("*.py")):
        if path.relative_to(PACKAGE).parts[0] not in DOORS:
            yield path, ast.parse(path.read_text("utf-8"))


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def sources_in(scope, *, deep):
    """By name: the expressions that it is given, or that a function of that name returns."""
    sources = {}
    for node in ast.walk(scope) if deep else scope.body:
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign) and node.value:
            for target in getattr(node, "targets", None) or [node.target]:
                for part in ast.walk(target):
                    sources.setdefault(getattr(part, "id", None), []).append(node.value)
    return sources


def messages_of(tree):
    """The words that reach an error's message, also by way of a variable or a helper."""
    functions = [
        it for it in ast.walk(tree) if isinstance(it, ast.FunctionDef | ast.AsyncFunctionDef)
    ]
    shared = sources_in(tree, deep=False)
    for function in functions:
        returns = [it.value for it in ast.walk(function) if isinstance(it, ast.Return) and it.value]
        shared.setdefault(function.name, []).extend(returns)
    for function in functions:
        sources = shared | sources_in(function, deep=True) | {None: []}
        calls = (it for it in ast.walk(function) if isinstance(it, ast.Call))
        queue = [given for it in calls if name_of(it.func) in RAISERS for given in it.args]
        while queue:
            node = queue.pop()
            if isinstance(node, ast.Constant) and " " in str(node.value):
                yield node.lineno, str(node.value)
            elif not is_remedy(node):
                queue += [*ast.iter_child_nodes(node), *sources.pop(name_of(node), [])]


def is_remedy(node):
    return isinstance(node, ast.Call) and name_of(getattr(node.func, "value", None)) == "remedies"


def test_no_message_is_written_for_one_door():
    messages = [(path, *said) for path, tree in modules() for said in messages_of(tree)]
    assert len(messages) > 500
    found = {f"{path}:{line}: {text}" for path, line, text in messages if JARGON.search(text)}
    assert not found, "Move the advice into `remedy=`:\n" + "\n".join(sorted(found))


def test_the_search_follows_variables_and_helpers():
    source = """
def hint(): return "Run `otus allow`."
def fail():
    message = f"No. {hint()}"
    raise Denied(message, remedy=remedies.command("otus grants", to="list them"))
"""
    assert {text for _, text in messages_of(ast.parse(source))} == {"No. ", "Run `otus allow`."}


def test_every_remedy_names_a_command_that_exists():
    calls = [it for _, tree in modules() for it in ast.walk(tree) if is_remedy(it)]
    named = {verb for it in calls for verb in re.findall(r"otus ([a-z]+)", ast.unparse(it))}
    assert named
    assert named <= set(verb_names())


@pytest.mark.parametrize("kind", KINDS)
def test_each_door_words_each_kind(kind):
    needed = inspect.signature(KINDS[kind]).parameters.values()
    remedy = KINDS[kind](*(it.name for it in needed if it.default is it.empty))
    assert remedy["do"] == kind
    assert remedies.advice(remedy, "agent")
    assert "The owner" not in remedies.advice(remedy, "terminal")


def test_an_error_crosses_the_wire_with_its_remedy_worded_once():
    sent = NotGranted("It is not granted.", remedy=remedies.allow("https://a.test", ["files"]))
    arrived = error_from(error_from(sent.to_json()).to_json())
    assert (arrived.message, arrived.remedy) == (sent.message, sent.remedy)
    assert str(arrived).count("`otus allow https://a.test --with files`") == 1
    assert arrived.worded_for("terminal").startswith("It is not granted. Allow it with `otus")
