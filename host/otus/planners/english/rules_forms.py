"""Clauses about a whole form: signing in, filling it from notes, adding a thing."""

from __future__ import annotations

import re
from collections.abc import Sequence

from otus.planners.english.lexicon import LOG_IN
from otus.planners.english.plan import Note, Step, Target, Verb
from otus.planners.english.quoting import QUOTE
from otus.planners.english.reader import Reader, Rules, attempt, either
from otus.planners.english.statements import keyed_list
from otus.planners.english.targets import Unclear

rule = Rules()
Found = re.Match[str]

_FORM = (
    r"(?:(?:the|this|that|my|all the) )?(?:[\w-]+ ){0,3}?"
    r"(?:form|fields|wizard|application|page|details|rest)"
)
_NOTES = r"(?:(?:these|those|this|the|my|the following)(?: \w+)?|the following)(?: below| above)?"


@rule(
    rf"{LOG_IN}(?: (?:to |on |at )?(?!as |with |using )(?P<site>.+?))?"
    r"(?:,? (?:as (?P<who>.+?))??(?:,? ?(?:with|using|and|,|/) (?P<rest>.+))?)?"
)
def _log_in(found: Found, reader: Reader) -> Sequence[Step] | None:
    notes: tuple[Note, ...] = ()
    rest = found["rest"] or ""
    if not found["who"] and re.fullmatch(r"[A-Z][A-Za-z]+", rest):  # a provider's button
        return [Step(verb=Verb.CLICK, target=reader.target(found[0]))]
    if found["who"]:
        who = re.sub(r"^(?:the )?user(?:name)? ", "", found["who"])
        notes = (Note(key="username", value=reader.value(who), required=True),)
    if re.fullmatch(_NOTES, rest) and reader.notes:
        rest = ""
    if pair := re.fullmatch(r"(\S+) ?/ ?(\S+)", rest):
        rest = f"username {pair[1]}, password {pair[2]}"
    elif found["who"] and re.fullmatch(r"\S+", rest):
        rest = f"password {rest}"
    elif not found["who"]:
        rest = re.sub(rf"^({QUOTE}|\S+@\S+)(?=,| and )", r"username \1", rest)
    if not re.fullmatch(r"|my (?:\w+ )?(?:account|credentials|password|login)", rest):
        notes += keyed_list(rest, reader)
    notes = notes or tuple(it.model_copy(update={"required": True}) for it in reader.take_notes())
    site = found["site"] or ""
    if not re.fullmatch(r"|\S+\.\S+|(?:the|my|this) (?:\w+ )?\w+|[A-Z]\w+", site):
        raise Unclear(site)
    going = [Step(verb=Verb.GO, values=(reader.quotes.text(site),))] if "." in site else []
    return [*going, Step(verb=Verb.LOG_IN, notes=notes)]


@rule(r"(?:do|finish) the rest")
def _do_the_rest(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.FILL, notes=reader.take_notes())]


@rule(
    rf"(?:do(?= the rest)|fill(?: in| out| up)?|complete|populate|update|change|enter|put)"
    rf"(?: {_FORM}| it| th(?:is|at|em|ese|ose)| everything)?(?: in| out)?"
    rf"(?: (?:from|with|using|according to|based on) {_NOTES}| as follows| like this)?",
    rf"(?:enter|fill in|use|put|type) {_NOTES}"
    rf"(?: (?:in|into|to fill in|to fill out|to fill) {_FORM})?",
)
def _fill_from_notes(found: Found, reader: Reader) -> Sequence[Step] | None:
    if reader.notes:
        return [Step(verb=Verb.FILL, notes=reader.take_notes())]
    if re.match(rf"(?:fill(?: in| out)?|complete) {_FORM}", found[0], re.I):
        reader.asks_to_fill = True
        return []
    return None


@rule(
    rf"(?:do(?= the rest)|fill(?: in| out)?|complete) {_FORM}(?: in| out)?(?: with| using|:|,) "
    r"(?P<pairs>.+)"
)
def _fill_with(found: Found, reader: Reader) -> Sequence[Step] | None:
    return attempt(lambda: [Step(verb=Verb.FILL, notes=keyed_list(found["pairs"], reader))]) or None


@rule(
    r"(?P<verb>register|sign[ -]?up|subscribe)(?: me)?(?: (?:to|for) (?:the|an?) \w+)?"
    r"(?: (?:with|using) (?P<pairs>.+))?"
)
def _register(found: Found, reader: Reader) -> Sequence[Step] | None:
    pairs = re.sub(r"^(?=\S+@\S+$)", "email ", found["pairs"] or "these notes")
    notes = reader.take_notes() if re.fullmatch(_NOTES, pairs) else keyed_list(pairs, reader)
    verb = "subscribe" if re.match(r"subscribe|.* newsletter ", found[0], re.I) else "register"
    return (
        [Step(verb=Verb.FILL, notes=notes), Step(verb=Verb.SUBMIT, values=(verb,))]
        if notes
        else None
    )


@rule(
    r"(?P<verb>apply)(?: for (?:it|th(?:e|is) \w+))?"
    r"(?: as (?P<who>(?-i:[A-Z])[^,]*?))?(?:(?:,|,? with) (?P<pairs>.+))?",
    r"(?:contact|message|write to) (?:them|support|the \w+)(?P<verb>)(?P<who>) with (?P<pairs>.+)",
)
def _send_with(found: Found, reader: Reader) -> Sequence[Step] | None:
    notes = keyed_list(found["pairs"], reader) if found["pairs"] else ()
    if found["who"]:
        notes = (Note(key="name", value=reader.value(found["who"]), required=True), *notes)
    sending = Step(verb=Verb.SUBMIT, values=("submit" if found["verb"] else "send",))
    return [Step(verb=Verb.FILL, notes=notes), sending] if notes else None


@rule(
    r"(?:(?P<sends>send)|compose|write|draft) an? (?:new )?(?:e-?mail|message) "
    r"to (?P<who>\S+@[^\s,]+),? with (?P<pairs>.+)"
)
def _compose(found: Found, reader: Reader) -> Sequence[Step] | None:
    others = tuple(Target(label=f"new {it}", quoted=True) for it in ("message", "email"))
    opener = Target(label="compose", kind="button", said="Compose", readings=others)
    recipient = Note(key="to", value=found["who"], required=True)
    return [
        Step(verb=Verb.CLICK, target=opener, optional=True),
        Step(verb=Verb.FILL, notes=(recipient, *keyed_list(found["pairs"], reader))),
        *([Step(verb=Verb.SUBMIT, values=("send",))] if found["sends"] else []),
    ]


@rule(
    r"(?:add|post|leave|send|write(?= .* say)) (?:an?|the) (?P<what>comment|note|message|review)"
    rf"(?: saying| that says|:)? (?P<text>{QUOTE})"
)
def _post(found: Found, reader: Reader) -> Sequence[Step] | None:
    text, field = (
        reader.value(found["text"]),
        Target(label=found["what"], said=f"the {found['what']}"),
    )
    typing = Step(verb=Verb.TYPE, values=(text,), target=field)
    is_one_of_many = re.match("add the ", found[0], re.I)  # a field of a larger form
    return [typing] if is_one_of_many else [typing, Step(verb=Verb.SUBMIT, values=("send",))]


@rule(
    r"(?:add|create|make) an? (?:new )?(?P<what>[a-z-]+(?: [a-z]+)??)"
    rf"(?: (?:called|named|titled)|:|(?= {QUOTE})) (?P<text>.+?)(?: to (?:the|my) [\w -]*list)?",
    r"add (?P<text>.+) to (?:the|my) (?:(?P<what>(?!wish)[\w-]+) )?list",
    r"put (?P<text>.+) on my (?:(?P<what>(?!wish)[\w-]+) )?list",
    r"add (?P<text>.+) as an? (?:new )?(?P<what>[a-z-]+)",
    rf"add (?P<text>{QUOTE})(?P<what>)",
)
def _add_new(found: Found, reader: Reader) -> Sequence[Step] | None:
    what = found["what"] or "item"
    thing = Target(label=what, said=f"the new {what}")
    new = [Step(verb=Verb.ADD, values=(reader.value(found["text"]),), target=thing)]
    if not (found["what"] and found[0].endswith(" list")):
        return new
    # The thing may be on the page already, with a button for that list.
    deed = (f"add to {what} list",)
    return either(
        new,
        attempt(lambda: [Step(verb=Verb.ACT, values=deed, target=reader.target(found["text"]))]),
    )
