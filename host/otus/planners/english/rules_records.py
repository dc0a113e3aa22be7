"""Verbs that the page gives a meaning to: on a record, on a new one, or on the page itself."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from otus.planners.english import rules_page
from otus.planners.english.quoting import QUOTE, has_quote
from otus.planners.english.reader import Reader, Reading, Rules, Unclear, attempt, cuts
from otus.planners.english.rules_fields import halves, setting
from otus.planners.english.targets import record_lists, records, without_article
from otus.planners.english.words import (
    NOT_A_VERB,
    PRONOUN,
    RECORD_NOUN,
    field_names,
    is_commit_verb,
    participle,
    plural,
    singular,
)
from otus.steps.action import Action
from otus.steps.step import Step, Values, step_on
from otus.steps.target import Target

MAX_VERB_WORDS = 3  # of a control's name that stands as a verb: "quick edit"
MAX_COMMAND_WORDS = 4

rule = Rules()
Found = re.Match[str]

_WORD = r"[^\W\d]+(?:-[^\W\d]+)?"
_REMOVING = ("delete", "remove", "move to trash", "trash", "move to bin")
_TITLED = r"(?:called|named|titled|with the (?:title|name))"
_TITLE_FIELDS = ("title", "name", "subject", "summary")


def named(names: Sequence[str]) -> list[Target]:
    return [Target(name=name) for name in dict.fromkeys(names)]


def sending(*names: str, by_any_name: bool = True, key: str | None = None) -> Step:
    """A click on the first of these names, or else on the form's own button, or else the key."""
    return step_on(Action.SUBMIT, named(names), Values(sends=by_any_name, key=key))


_POST = sending(
    "comment", "add comment", "post comment", "post", "send", "submit", by_any_name=False
)


@rule(r"(submit|save|send)(?: (?:the|this|my) (?:form|changes)| changes| it)?")
def _send(found: Found, reader: Reader) -> Iterator[Step]:
    verb = found[1].lower()
    yield sending("save", "update", by_any_name=False) if verb == "save" else sending(verb)


@rule(
    rf"(?P<verb>add|create|new|publish) (?:an? )?(?:new )?(?P<noun>{_WORD}(?: {_WORD})??)"
    rf"(?:(?: {_TITLED}|:)? (?P<title>{QUOTE})|(?: {_TITLED}|:) (?P<words>[^,]+?))"
    rf"(?: (?:that says|saying) (?P<body>{QUOTE})| with (?:the |an? )?(?P<more>[\w ]+ {QUOTE}))?"
)
def _add(found: Found, reader: Reader) -> Iterator[Step]:
    reader.loosely()
    verb, noun = found["verb"].lower(), found["noun"]
    is_new = re.match(r"\w+ (?:an?|new) ", found[0], re.I)
    if re.match(rf"{NOT_A_VERB}\b", noun, re.I) or (verb == "publish" and not is_new):
        return
    title = Values(text=reader.value(found["title"] or found["words"]))
    parts = [step_on(Action.SET, named([f"new {noun}", noun, *_TITLE_FIELDS]), title)]
    parts[0] = parts[0].model_copy(update={"parts": halves(str(title.text))})
    if found["body"]:
        parts.append(
            step_on(
                Action.SET, named(field_names("body")), Values(text=reader.value(found["body"]))
            )
        )
    if found["more"]:
        parts += setting(found["more"][:-2], found["more"][-1], reader)
    ways = ("new", "add", "create", "add new", "add a", "add an", "create new", "create a")
    openers = named([*(f"{way} {noun}" for way in ways), "add new", "new", "add", "create"])
    send = sending(f"create {noun}", f"add {noun}", "create", "save", "add", key="Enter")
    if verb == "publish":
        send = sending(verb, by_any_name=False)
    send = send.model_copy(update={"said": f"Send the new {noun}"})
    listing = Step(do=Action.OPEN, target=Target(name=plural(noun), exact=True))
    add = step_on(Action.ADD, openers, Values(text=noun))
    yield add.model_copy(update={"parts": (listing, *parts, send)})


@rule(rf"(?:(?:add|leave|post) (?:a|the) )?comment(?: saying)? ({QUOTE})(?: (?:on|to) (.+))?")
def _comment(found: Found, reader: Reader) -> Iterator[Reading]:
    reader.loosely()
    text = Values(text=reader.value(found[1]))
    write = step_on(Action.SET, named(["comment", "textarea"]), text)
    if not found[2]:  # a field among others, unless the goal says to post it
        yield (write,) if found[0].lower().startswith("comment") else (write, _POST)
        return
    for record in records(found[2], reader):
        yield write.model_copy(update={"records": (record,)}), _POST


@rule(r"[^\s@]+@[^\s@]+\.\w+")
def _address(found: Found, reader: Reader) -> Iterator[Step]:
    """In a list of a new record's details, an address says by itself what it is."""
    reader.loosely()
    return setting("email", found[0], reader)


@rule(r"mark (.+) as (\w+(?: \w+)?)", r"make (it|them) (\w+)")
def _mark(found: Found, reader: Reader) -> Iterator[Step]:
    reader.loosely()
    state = found[2]
    if re.fullmatch(PRONOUN, found[1]):
        yield step_on(Action.TICK, named([state]), Values(checked=True))
        if reader.subject_is_open:
            yield _act([f"mark as {state}", f"make {state}"], ())
    for some in record_lists(found[1], reader):
        nouns = plural(some[0].column or "item")
        names = [f"mark{words} as {state}" for words in ("", " selected", f" selected {nouns}")]
        yield _act([*names, f"as {state}", f"mark {state}", state], some)


@rule(r"rename (.+)")
def _rename(found: Found, reader: Reader) -> Iterator[Reading]:
    def renaming(record: str, name: str) -> Iterator[Step]:
        for some in record_lists(record, reader):
            if len(some) == 1:
                step = _act(["rename"], some)
                text = Values(text=reader.value(name))
                by_form = (
                    step_on(Action.SET, named(_TITLE_FIELDS[:2]), text),
                    sending("save", "update", by_any_name=False),
                )
                yield step.model_copy(update={"values": text, "parts": by_form})

    reader.loosely()
    for record, name in cuts(found[1], "to|as"):
        yield from attempt(renaming, record, name)


@rule(r"move (.+)")
def _move(found: Found, reader: Reader) -> Iterator[Step | Reading]:
    reader.loosely()
    if found[1].startswith("all "):
        return
    for record, place in cuts(found[1], "to|into"):
        with suppress(Unclear):
            name = reader.name(without_article(place))
            names = [f"move to {name}", *([name] if name in _REMOVING else [])]
            yield from (_act(names, some) for some in record_lists(record, reader))
    yield from rules_page.rule.read(f"drag {found[1]}", reader)


@rule(r"add (.+) to (.+)")
def _add_to(found: Found, reader: Reader) -> Iterator[Step]:
    reader.loosely()
    names = [f"add to {reader.name(place)}" for place in (without_article(found[2]), found[2])]
    return _acts(names, found[1], reader)


@rule(rf"(?!{NOT_A_VERB} )({_WORD}) (?:it |them )?to (.+)")
def _verb_to(found: Found, reader: Reader) -> Iterator[Step]:
    """A field may be named for its verb: "assign to Ada" is "Assigned to" or "Assignee"."""
    reader.loosely()
    if len(found[2].split()) > MAX_VERB_WORDS:
        return
    verb, stem = found[1], found[1].removesuffix("e")
    names = [f"{verb} to", f"{participle(verb)} to", f"{stem}ee", f"{stem}ees"]
    targets = [Target(name=name, exact=True) for name in names]
    yield step_on(Action.SET, targets, Values(text=reader.value(found[2])))
    yield step_on(Action.ACT, [Target(name=reader.name(found[0]), exact=True)])


@rule(rf"(?!{NOT_A_VERB}\b)({_WORD}(?: .+)?)")
def _any_verb(found: Found, reader: Reader) -> Iterator[Reading]:
    """The first words are a control, and the rest its record. Or they are a field and its value."""
    reader.loosely()
    words = found[1].split(" ")
    is_about_it = re.fullmatch(PRONOUN, words[-1])
    if len(words) <= MAX_COMMAND_WORDS and not has_quote(found[1]) and not is_about_it:
        # "Delete Ann" is not the button "Delete Ann Lee".
        yield (step_on(Action.ACT, [Target(name=reader.name(found[1]), exact=len(words) > 1)]),)
    if len(words) == 3 and words[1] in ("the", "my", "this") and not has_quote(words[2]):
        # "Place the order" is the button "Place order".
        yield (Step(do=Action.ACT, target=Target(name=f"{words[0]} {words[2]}", exact=True)),)
    if re.match(r"\S+ (?:[a-z]+ )?(?:all|of|as|up|off)\b", found[1]):
        return
    for count in range(1, min(len(words), MAX_VERB_WORDS + 1)):
        verb, rest = " ".join(words[:count]), " ".join(words[count:])
        if not re.fullmatch(rf"{_WORD}(?: (?!{NOT_A_VERB}\b)[a-z]+)*", verb):
            break
        acts = attempt(_acts, _names_of(verb.lower()), rest, reader)
        if is_commit_verb(verb):
            yield from acts
            continue
        if len(words) - count <= MAX_COMMAND_WORDS and not re.search(",| and ", rest):
            yield from attempt(_pair, verb, rest, reader)
        # In 'quick edit "News"', the second word is the verb's, and no noun. And what follows a
        # comma is another field, and no second record.
        if not (re.fullmatch(rf"(?!{RECORD_NOUN} )[a-z]+ {QUOTE}", rest) or "," in rest):
            yield from acts


def _pair(field: str, value: str, reader: Reader) -> Iterator[Step]:
    """With no verb to say so, only the field's whole name makes a value of the other words."""
    targets = [Target(name=name, exact=True) for name in field_names(field)]
    yield step_on(Action.SET, targets, Values(text=reader.value(value)))


def _names_of(verb: str) -> list[str]:
    if verb in _REMOVING[:2]:
        return [verb, *_REMOVING]
    if " " in verb:
        return [verb]
    states = (participle(verb), verb)
    return [verb, f"move to {verb}", *(f"{way} {it}" for it in states for way in ("mark as", "as"))]


def _acts(names: Sequence[str], phrase: str, reader: Reader) -> Iterator[Step]:
    if re.fullmatch(PRONOUN, phrase) and (reader.subject_is_open or not reader.subject):
        verbs = named([it for it in names if it != "trash" or it == names[0]])
        yield step_on(Action.ACT, verbs, Values(sends=True))
    else:
        yield from (_act(names, some) for some in record_lists(phrase, reader))


def _act(names: Sequence[str], some: tuple[Target, ...]) -> Step:
    verb, noun = names[0], singular(some[0].column) if some else ""
    longer = [f"{verb} {it}" for it in (noun, noun and f"selected {plural(noun)}") if it]
    every = [*names, *longer, f"{verb} selected"] if some else names
    return step_on(Action.ACT, named(every)).model_copy(update={"records": some})
