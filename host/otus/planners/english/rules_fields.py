"""Typing, choosing, ticking and setting fields."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from otus.planners.english.quoting import QUOTE
from otus.planners.english.reader import Reader, Reading, Rules, Unclear, attempt, cuts, items_of
from otus.planners.english.targets import controls, fields, placed, records
from otus.planners.english.words import ANYWHERE, CHOOSE, TICK, TYPE, UNTICK, field_names
from otus.steps.action import Action
from otus.steps.step import Step, Values, step_on
from otus.steps.target import Target

rule = Rules()
Found = re.Match[str]

_BOXES = Target(role="checkbox")


def setting(field: str, value: str, reader: Reader) -> Iterator[Step]:
    yield step_on(Action.SET, fields(field, reader), Values(text=reader.value(value)))


def note(name: str, value: str) -> Step:
    """A field that may be anywhere in the form, or nowhere."""
    targets = [Target(name=it) for it in field_names(name)]
    step = step_on(Action.SET, targets, Values(text=value))
    parts = halves(value) if name.lower() in field_names("name") else ()
    return step.model_copy(update={"optional": True, "parts": parts})


def halves(name: str) -> tuple[Step, ...]:
    """For a form that wants a person's name in two fields."""
    words = name.split(" ")
    return tuple(map(note, ("first name", "last name"), words)) if len(words) == 2 else ()


@rule(
    r"(?:fill|complete)(?: in| out)?(?: (?:the|this|it)(?: [\w-]+)?? form| this| it)?(?: in| out)?"
    r"(?: (?:from|with|using) (?:these|the|my|the following) (?:notes|details|values|data))?:?"
)
def _fill(found: Found, reader: Reader) -> Iterator[Step]:
    reader.loosely()
    yield Step(do=Action.FILL)


@rule(r"(?:log|sign) ?in(?: as (\S+) with (?:the )?password (\S+))?")
def _sign_in(found: Found, reader: Reader) -> Iterator[Step]:
    parts: tuple[Step, ...] = ()
    if found[1]:
        names = [Target(name=it) for it in ("username", "user name", "email", "e-mail", "login")]
        account = step_on(Action.SET, names, Values(text=reader.value(found[1])))
        parts = (account, note("password", reader.value(found[2])))
    buttons = [Target(name=it) for it in ("log in", "sign in", "login")]
    yield step_on(Action.SIGN_IN, buttons, Values(sends=True)).model_copy(update={"parts": parts})


@rule(r"my ([\w -]{1,30}?) is (.+)", r"([^\W\d][\w -]{0,30}?) ?(?:: |= ?)(.+)")
def _note(found: Found, reader: Reader) -> Iterator[Step]:
    reader.loosely()
    if not re.match(rf"(?:{TYPE}|add|create|new|set|fill|search) ", found[1], re.I):
        yield note(found[1], reader.value(found[2]))


@rule(
    rf"{TYPE} (?:the \w+ (?={QUOTE}))?(.+) in(?:to)? (both|all) (?:the )?(?:text )?(?:fields|boxes)"
)
def _type_in_each(found: Found, reader: Reader) -> Iterator[Step]:
    each = Step(
        do=Action.TYPE, target=Target(role="textbox"), values=Values(text=reader.value(found[1]))
    )
    yield _each(each, found[2])


@rule(
    rf"(?:({UNTICK}|clear)|{TICK}|{CHOOSE}) (both|all)(?: of)?(?: the)? (?:check ?|tick ?)?boxes",
    rf"{CHOOSE} (nothing)()",
)
def _tick_each(found: Found, reader: Reader) -> Iterator[Step]:
    yield _each(Step(do=Action.CLICK, target=_BOXES, values=Values(checked=not found[1])), found[2])


def _each(step: Step, how_many: str) -> Step:
    count = 2 if how_many.lower() == "both" else None
    return Step(do=Action.EACH, parts=(step,), values=Values(count=count))


@rule(rf"{TYPE} (?:the |my )([\w -]+) ({QUOTE})(?: (?:into|in) the {ANYWHERE})?")
def _type_named(found: Found, reader: Reader) -> Iterator[Step]:
    if found[1].lower() not in ("text", "word", "words", "value", "number"):
        yield from setting(found[1], found[2], reader)


@rule(rf"(?:{TYPE}|fill in) (.+)")
def _type(found: Found, reader: Reader) -> Iterator[Step | Reading]:
    def typing(value: str, field: str) -> Iterator[Step]:
        text = Values(text=reader.value(value))
        return (Step(do=Action.TYPE, target=it, values=text) for it in fields(field, reader))

    for value, field in reversed(list(cuts(found[1], "into|in"))):
        yield from attempt(typing, value, field)
    for value, field in reversed(list(cuts(found[1], "as|for"))):
        yield from attempt(setting, field, value, reader)
    if re.fullmatch(QUOTE, found[1]):
        yield Step(do=Action.TYPE, values=Values(text=reader.value(found[1])))


@rule(r"fill(?: in| out)? (.+)")
def _fill_with(found: Found, reader: Reader) -> Iterator[Reading]:
    for field, value in cuts(found[1], "with"):
        yield from attempt(setting, field, value, reader)


@rule(r"clear (.+)")
def _clear(found: Found, reader: Reader) -> Iterator[Step]:
    for target in controls(found[1], reader):
        yield Step(do=Action.TYPE, target=target, values=Values(text=""))
    yield Step(do=Action.CLICK, target=Target(name=reader.name(found[0]), exact=True))


@rule(
    rf"(?:{CHOOSE}|set) (?P<value>\S+) (?:with|on|using) (?P<field>.*\bslider)",
    r"(?:move|drag|slide) (?P<field>.*\bslider) to (?P<value>.+)",
)
def _slide(found: Found, reader: Reader) -> Iterator[Step]:
    return setting(found["field"], found["value"], reader)


@rule(r"(?:set|change|update) (.+)")
def _set(found: Found, reader: Reader) -> Iterator[Reading]:
    def on_record(field: str, record: str, value: str) -> Iterator[Step]:
        reader.loosely()
        [step] = setting(field, value, reader)
        return (step.model_copy(update={"records": (it,)}) for it in records(record, reader))

    for field, value in cuts(found[1], "to"):
        yield from attempt(setting, field, value, reader)
        for own, record in cuts(field, "of|for|on"):
            yield from attempt(on_record, own, record, value)
        if owned := re.fullmatch(r"(.+)['’]s (.+)", field):
            yield from attempt(on_record, owned[2], owned[1], value)


@rule(
    r"(?:turn|switch) (?P<way>on|off) (?P<what>.+)", r"(?:turn|switch) (?P<what>.+) (?P<way>on|off)"
)
def _turn(found: Found, reader: Reader) -> Iterator[Step]:
    if not re.search(r"\b(?:on|off)(?:,| and) ", found["what"]):
        yield from setting(found["what"], found["way"], reader)


@rule(rf"(?:({UNTICK})|{TICK}) (?!that |if |whether |out )(?:off )?(.+)")
def _tick(found: Found, reader: Reader) -> Iterator[Step]:
    state = Values(checked=not found[1])
    targets = [_as_box(it) for it in controls(found[2], reader)]
    with suppress(Unclear):
        if not any(it.role or it.nth for it in targets):
            targets += (placed(_BOXES, record) for record in records(found[2], reader))
    yield step_on(Action.TICK, targets, state)


def _as_box(target: Target) -> Target:
    return placed(target, _BOXES) if target.role == "field" else target


@rule(rf"{CHOOSE} (.+)")
def _choose(found: Found, reader: Reader) -> Iterator[Reading]:
    def choosing(options: str, targets: Sequence[Target]) -> Iterator[Step]:
        lists = dict.fromkeys([(options,), tuple(items_of(options))])
        for items in lists:
            with suppress(Unclear):
                values = Values(text=tuple(reader.value(item) for item in items))
                yield step_on(Action.CHOOSE, targets, values)

    def in_field(options: str, field: str) -> Iterator[Step]:
        is_any = re.fullmatch(rf"the {ANYWHERE}", field, re.I)
        return choosing(options, () if is_any else fields(field, reader))

    for options, field in cuts(found[1], "from|for|as|in|under"):
        yield from attempt(in_field, options, field)
    yield from attempt(choosing, found[1], ())
    if re.match(r"(?:the|all)\b", found[1]):
        for target in controls(found[1], reader):
            name = (
                f"{found[0][: found.start(1)]}{target.name}" if found[1] == "all" else target.name
            )
            yield (Step(do=Action.CLICK, target=target.model_copy(update={"name": name})),)
