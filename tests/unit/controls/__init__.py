"""Model-labelled controls. `python -m tests.unit.controls` prints the commit gate's error rates."""

from dataclasses import dataclass
from pathlib import Path

from otus.policy.intent import ControlFacts, FormFacts
from otus.policy.risk import commits


@dataclass
class Labelled:
    commits: bool
    language: str
    control: ControlFacts


def load(name):
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [_labelled(*line.split("|")) for line in lines if not line.startswith("#")]


def mistakes(controls):
    """The commits that would pass unasked, and the safe controls that would be gated."""
    wrong = [each for each in controls if each.commits != bool(commits(each.control))]
    return [each for each in wrong if each.commits], [each for each in wrong if not each.commits]


def control(role, name, facts=""):
    """`facts` is `key=value;…`. `post`, `get` and `search` list the field types of the form."""
    given = dict(fact.partition("=")[::2] for fact in facts.split(";") if fact)
    kind = next((kind for kind in ("post", "get", "search") if kind in given), None)
    form = kind and FormFacts(
        method="post" if kind == "post" else "get",
        action=given.get("action", ""),
        is_search=kind == "search",
        field_types=tuple(filter(None, given[kind].split(","))),
        field_names=tuple(filter(None, given.get("names", "").split(","))),
    )
    return ControlFacts(
        role=role,
        name=name,
        text=given.get("text", ""),
        hints=given.get("hints", ""),
        href=given.get("href", ""),
        link_method=given.get("method", ""),
        submits=form,
        key=given.get("key", ""),
        has_popup="popup" in given,
        landmark=given.get("landmark", ""),
        dialog_text=given.get("dialog", ""),
    )


def _labelled(label, language, *described):
    return Labelled(label == "C", language, control(*described))
