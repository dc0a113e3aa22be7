"""One step: what to do, to what, and with which values."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

from pydantic import Field

from otus.steps.action import COMPOUND, READING, Action
from otus.steps.base import Part
from otus.steps.check import Answer, Check
from otus.steps.target import Target, quote

Modifier = Literal["Alt", "Control", "Meta", "Shift"]

# The keys whose values are Otus's own words, and never a person's or a page's.
_OWN_WORDS = frozenset({"do", "role", "at", "place", "direction", "modifiers", "mode"})


class Values(Part):
    """The arguments of a step's tool, apart from its targets, under the tool's own names."""

    text: str | tuple[str, ...] | None = None
    url: str | None = None
    new_tab: bool | None = None
    checked: bool | str | None = None  # in a recipe, it may be a parameter
    modifiers: tuple[Modifier, ...] | None = None
    at: Literal["caret", "start", "end"] | None = None
    replace: str | None = None
    key: str | None = None
    path: str | tuple[str, ...] | None = None
    direction: str | None = None
    pages: float | str | None = None
    place: Literal["before", "after"] | None = None
    steps: int | None = None
    accept: bool | None = None
    prompt_text: str | None = None
    tab_id: str | None = None
    seconds: float | None = None
    appear: bool | None = None
    timeout_seconds: float | None = None
    mode: str | None = None
    count: int | None = None
    sends: bool | None = None
    include_links: bool | None = None
    pattern: str | None = None
    query: str | None = None
    extract_links: bool | None = None
    all_pages: bool | None = None
    from_links: tuple[str, ...] | None = None
    link_column: str | None = None

    def arguments(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


class Step(Part):
    do: Action
    target: Target | None = None
    onto: Target | None = None  # where a drag ends
    values: Values = Field(default_factory=Values, alias="with")
    check: Check | None = None  # on a step that gives input, only what is expected of it
    answer: Answer | None = None
    optional: bool = False  # passed over where its target is not on the page
    saves: bool = False  # in a recipe: the site must accept a write of it, as when it was recorded
    # The ways to read words such as "Type made in Italy in Notes", likeliest first. The steps of
    # the first that the page bears out are done in place of this one, which only describes them.
    readings: tuple[tuple[Step, ...], ...] = ()
    said: str = ""  # the goal's own words for it, where they describe it best
    # These are for procedures.
    alternatives: tuple[Target, ...] = ()  # other ways to name the target, likeliest first
    records: tuple[Target, ...] = ()
    parts: tuple[Step, ...] = ()

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.target, *self.alternatives) if self.target else ()

    @property
    def reads_only(self) -> bool:
        return all(step.do in READING for step in self.family())

    @property
    def is_compound(self) -> bool:
        """Whether it may go on after a commit."""
        several = any(len(reading) > 1 for reading in self.readings)
        return several or any(step.do in COMPOUND for step in self.family())

    def family(self) -> Iterator[Step]:
        yield self
        for reading in self.readings:
            for step in reading:
                yield from step.family()

    def document(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def without_refs(self) -> Step:
        return Step.model_validate(self.document())

    def rewritten(self, rewrite: Callable[[str], str]) -> Step:
        """The same step with its words mapped: secrets to placeholders, parameters to values."""
        step = Step.model_validate(_rewritten(self.document(), rewrite))
        if not (self.target and self.target.ref) and not (self.onto and self.onto.ref):
            return step
        ends = {name: (getattr(step, name), getattr(self, name)) for name in ("target", "onto")}
        return step.model_copy(
            update={
                name: new.model_copy(update={"ref": old.ref})
                for name, (new, old) in ends.items()
                if old
            }
        )

    def describe(self) -> str:
        values, target = self.values, str(self.target or "")
        if self.said:
            return self.said
        if self.do is Action.FILL:
            return f"Fill in {', '.join(it.target.name for it in self.parts if it.target)}"
        if self.do in (Action.READ, Action.INSTRUCTION):
            return str(values.text)
        if self.do is Action.CHECK and self.check:
            return f"Check that {self.check.describe(target or 'the page')}"
        if self.do is Action.EXTRACT_CONTENT:
            pages = " on all pages" if values.all_pages else ""
            labels = ", ".join(map(quote, values.from_links or ()))
            return f"Read {quote(values.query or '')}{pages}" + (
                f", with {labels} from each row's link" if labels else ""
            )
        if self.answer:
            return "Answer"
        if self.do is Action.TELL:
            return f"Answer with {target or 'the notice'}"
        if self.do is Action.SIGN_IN and not self.parts:
            return "Have the person sign in, if the site asks"
        if self.do is Action.HANDLE_DIALOG and values.prompt_text is None:
            return "Accept the dialog" if values.accept else "Dismiss the dialog"
        verb, condition = self.do.replace("_", " ").capitalize(), ""
        if values.checked is not None:
            verb = "Tick" if values.checked else "Untick"
            condition = f"if {values.checked}" if isinstance(values.checked, str) else ""
        given = [values.text, values.url, values.key, values.path, values.direction]
        given += [values.prompt_text, values.tab_id, values.pattern, values.query]
        said = ", ".join(
            quote(text)
            for each in given
            if each is not None
            for text in ([each] if isinstance(each, str) else each)
        )
        words = [
            *(verb, said, values.replace and f"for {quote(values.replace)}"),
            *(said and target and "in", target),
            self.onto and f"{values.place or 'to'} {self.onto}",
            values.modifiers and f"with {'+'.join(values.modifiers)}",
            *(condition, "if it is there" if self.optional else ""),
        ]
        return " ".join(str(word) for word in words if word)


def step_on(do: Action, targets: Sequence[Target], values: Values | None = None) -> Step:
    """A procedure's step, for the first of these targets that the page has."""
    first, *others = dict.fromkeys(targets) or [None]
    alternatives = tuple(filter(None, others))
    return Step(do=do, target=first, alternatives=alternatives, values=values or Values())


def _rewritten(data: object, rewrite: Callable[[str], str]) -> object:
    if isinstance(data, str):
        return rewrite(data)
    if isinstance(data, list):
        return [_rewritten(item, rewrite) for item in data]
    if isinstance(data, dict):
        return {
            key: item if key in _OWN_WORDS else _rewritten(item, rewrite)
            for key, item in data.items()
        }
    return data
