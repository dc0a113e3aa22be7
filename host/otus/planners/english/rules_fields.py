"""Clauses that give a field its value."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from otus.planners.english.kinds import NOUN
from otus.planners.english.lexicon import (
    CHOOSE,
    COMMON_KEY,
    ORDINAL,
    SET,
    TICK,
    TYPE,
    UNTICK,
    VERB,
    any_of,
)
from otus.planners.english.plan import Note, Step, Target, Verb
from otus.planners.english.quoting import QUOTE, has_quote, is_quote
from otus.planners.english.reader import Reader, Rules, attempt, cuts, either, sure
from otus.planners.english.statements import keyed_list
from otus.planners.english.targets import Unclear, changed, placed, read_list

rule = Rules()
Found = re.Match[str]
Pair = Callable[[str, Reader], Sequence[Step]]

_AND = "(?:,? and| &|[,;]) "
_INTO = "into|in to|in|inside|as|for|on|under|to|at"
_FROM = "from|in|as|for|on|under|with|using"
_ON = any_of("allowed ticked checked selected enabled on turned_on switched_on chosen")
_OFF = any_of("un_ticked un_checked de_selected un_selected disabled off turned_off switched_off")
_ENSURE = r"(?:make sure|ensure|be sure|leave|keep)(?: that)?"


def _each(phrase: str, reader: Reader, pair: Pair) -> Sequence[Step]:
    """One pair, or several that share the verb: "set A to 1 and B to 2"."""
    groups: list[str] = []
    for piece in re.split(f"({_AND})", phrase):
        is_joint = re.fullmatch(_AND, piece)
        if groups and (is_joint or not attempt(pair, re.sub(f"{_AND}$", "", groups[-1]), reader)):
            groups[-1] += piece
        else:
            groups.append(piece)
    if len(groups) > 2 and groups[-2].endswith(", ") and re.fullmatch(r"\d{4}", groups[-1]):
        groups[-2:] = [groups[-2] + groups[-1]]  # "March 3, 2031"
    parts = [attempt(pair, re.sub(f"{_AND}$", "", it), reader) for it in groups]
    several = [step for steps in parts for step in steps] if len(parts) > 1 and all(parts) else []
    return several or attempt(pair, phrase, reader)


@rule(
    r"append (?P<text>.+) to (?:the end of )?(?P<field>.+)",
    rf"(?:add|{TYPE}) (?P<text>.+) (?:to|at) the end of (?P<field>.+)",
)
def _append(found: Found, reader: Reader) -> Sequence[Step] | None:
    text, field = reader.value(found["text"]), reader.target(found["field"])
    return [Step(verb=Verb.APPEND, values=(text,), target=field)]


@rule(r"copy (?P<rest>.+?)(?: to the clipboard)?", r"copy and paste (?P<rest>.+)")
def _copy(found: Found, reader: Reader) -> Sequence[Step] | None:
    rest = found["rest"].removeprefix("and paste ")
    readings = [attempt(_copying, *cut, reader) for cut in cuts(rest, "into|to")]
    if any(readings):
        return either(*readings)
    reader.copied = reader.target(rest)
    return []


def _copying(source: str, field: str, reader: Reader) -> Sequence[Step]:
    if is_quote(source):
        return [Step(verb=Verb.TYPE, values=(reader.value(source),), target=reader.target(field))]
    return [Step(verb=Verb.COPY, target=reader.target(source), other=reader.target(field))]


@rule(rf"{TYPE}(?: (?:it|that|this|them|the text))? (?:into|in) (?P<field>.+)")
def _paste(found: Found, reader: Reader) -> Sequence[Step] | None:
    if not re.match(r"paste|\w+ (?:it|that|this|them|the text) ", found[0], re.I):
        return None
    source, reader.copied = reader.copied, None
    if source is None and len(reader.notes) == 1 and not reader.notes_used:
        value = reader.take_notes()[0].value
        return [Step(verb=Verb.TYPE, values=(value,), target=reader.target(found["field"]))]
    if source is None and reader.steps and reader.steps[-1].verb in (Verb.FIND, Verb.TELL):
        last = reader.steps[-1]
        source = reader.steps.pop().target if last.verb is Verb.FIND else last.target
    if source is None:
        raise Unclear(found[0])
    return [Step(verb=Verb.COPY, target=source, other=reader.target(found["field"]))]


def _typed_into(value: str, field: str, reader: Reader) -> Sequence[Step]:
    if re.match(rf"the (?:(?:value|text|contents?) (?:of|in|from)|{ORDINAL} word) ", value):
        return _copying(value, field, reader)
    if cased := re.fullmatch(r"(.+)( in (?:all )?(?:upper|lower|capital|caps).*)", field):
        value, field = value + cased[2], cased[1]
    if named := re.fullmatch(
        rf"(?:the|my) [a-z -]+ ({QUOTE})|the {COMMON_KEY} (\S*[\d@A-Z]\S*)", value
    ):
        value = named[1] or named[2]
    if re.search(" into | in the ", value):
        raise Unclear(value)
    values = (reader.value(value),)
    whole = attempt(lambda: [Step(verb=Verb.TYPE, values=values, target=reader.target(field))])
    fields = read_list(field.removeprefix("both "))
    each = attempt(
        lambda: [Step(verb=Verb.TYPE, values=values, target=reader.target(it)) for it in fields]
    )
    return either(whole, each if len(fields) > 1 else [])


def _value_then_field(phrase: str, reader: Reader) -> Sequence[Step]:
    return either(*(attempt(_typed_into, *cut, reader) for cut in cuts(phrase, _INTO)))


def _field_then_value(word: str) -> Pair:
    def setting(field: str, value: str, reader: Reader) -> Sequence[Step]:
        field = re.sub(r"^the value (?:of|in) | from \S+$", "", field)
        if re.fullmatch(rf"the {ORDINAL} (?:option|choice|one|item)", value):
            return [Step(verb=Verb.CHOOSE, other=reader.target(value), target=reader.target(field))]
        return [Step(verb=Verb.SET, target=reader.target(field), values=(reader.value(value),))]

    return lambda phrase, reader: either(
        *(attempt(setting, *cut, reader) for cut in cuts(phrase, word))
    )


def _setting(notes: Sequence[Note]) -> list[Step]:
    return [
        Step(verb=Verb.TYPE, values=(note.value,), target=Target(label=note.key, said=note.key))
        for note in notes
    ]


@rule(
    r"(?:fill(?: in| out)?|populate|complete|replace(?: the text in)?|overwrite) "
    r"(?P<rest>.+ with .+)"
)
def _fill_field(found: Found, reader: Reader) -> Sequence[Step] | None:
    rest = re.sub(r" (?:in|out) with ", " with ", found["rest"])
    return _each(rest, reader, _field_then_value("with")) or None


@rule(rf"{TYPE}(?: in| out)?:? (?P<rest>.+)", r"(?:use|add|give) (?P<rest>.+ (?:as|for) .+)")
def _type(found: Found, reader: Reader) -> Sequence[Step] | None:
    rest = found["rest"]
    if re.match(r"an? (?:\w+ ){2,}", rest) and not re.match(r"an? \w+ (?:of|in|into) ", rest):
        raise Unclear(rest)  # it describes a value, and gives none
    if later := re.fullmatch(
        rf"(?:the following |this )?(?:into |in )?(.+?)(?::|,) ({QUOTE})", rest
    ):
        rest = (
            f"{later[2]} into {later[1]}" if not has_quote(later[1]) or is_quote(later[1]) else rest
        )
    pairs = _each(rest, reader, _value_then_field)
    if found[0].lower().startswith(("use", "add", "give")):
        return pairs or None
    keys = re.sub(r" (?:into|in) the (?:\w+ )?(?:fields|boxes|form|inputs)$", "", rest)
    is_name = re.fullmatch(r"[A-Z].*", rest) and not re.search(QUOTE + "|[:=]", rest)  # Ada Byron
    keyed = [] if is_name else attempt(lambda: _setting(keyed_list(keys, reader)))
    if keyed and not (pairs and len(keyed) == 1):
        bare = attempt(lambda: [Step(verb=Verb.TYPE, values=(reader.value(rest),))])
        return bare if bare and has_quote(rest) else keyed
    if pairs:
        named = (
            _field_then_value("as")(rest, reader)
            if found[0].lower().startswith(("fill", "enter"))
            else []
        )
        return either(pairs, named)
    if re.search(r" (?:into|in the) ", rest):
        raise Unclear(rest)
    return [Step(verb=Verb.TYPE, values=(reader.value(rest),))]


@rule(
    rf"{_ENSURE} (?P<what>.+?)(?: is| are| stays?)?(?P<not> not|n't)? (?:(?P<on>{_ON})|{_OFF})",
    r"(?:turn|switch|toggle|set) (?P<what>.+?)(?: to)?(?P<not>) (?:(?P<on>on)|off)",
)
def _ensure_state(found: Found, reader: Reader) -> Sequence[Step] | None:
    is_on = bool(found["on"]) != bool(found["not"])
    if found[0].lower().startswith("set "):
        return None
    if is_on and found["on"].lower() in ("selected", "chosen"):
        return _choosing(found["what"], reader)
    return _listed(Verb.TICK if is_on else Verb.UNTICK, found["what"], reader)


@rule(
    r"(?:clear|empty|erase|blank|wipe)(?: out)? (?:the (?:text|contents?|value) (?:in|of|from) )?"
    r"(?P<what>.+)",
    r"(?:delete|remove) (?:the|all|all the) (?:text|contents?) (?:in|of|from) (?P<what>.+)",
    rf"{_ENSURE} (?P<what>.+?)(?: is| are)? (?:empty|blank)",
)
def _clear(found: Found, reader: Reader) -> Sequence[Step] | None:
    return _listed(Verb.CLEAR, found["what"], reader)


@rule(rf"set the (?P<kind>{NOUN})(?<=s) to (?:the [a-z]+ )?[\[(]?(?P<values>[-\d., and]+)[\])]?")
def _set_in_turn(found: Found, reader: Reader) -> Sequence[Step] | None:
    """ "Set the sliders to 3, 8 and 5"."""
    values = re.findall(r"-?\d+(?:\.\d+)?", found["values"])
    steps = [
        Step(verb=Verb.SET, values=(value,), target=reader.target(f"{found['kind']} number {at}"))
        for at, value in enumerate(values, 1)
    ]
    return steps if len(steps) > 1 else None


@rule(
    rf"{SET} (?P<rest>.+ (?:to|as|at|=) .+)",
    r"(?:make sure|ensure)(?: that)? (?P<rest>.+ is set to .+)",
    r"set (?P<rest>.+: .+)",
    rf"(?!{VERB})(?P<rest>[\w' -]{{1,40}} (?:should|must|needs to) be .+)",
)
def _set(found: Found, reader: Reader) -> Sequence[Step] | None:
    rest = re.sub(
        r" is set to |: | (?:should|must|needs to) be (?:set to )?", " to ", found["rest"]
    )
    is_moved = re.match("drag|move", found[0], re.I)
    if is_moved and not re.search(r"slider|handle| to -?[\d.]+%?$", rest, re.I):
        return None
    if re.match(r"(?:back |over )?to |sure ", rest):
        return None
    return _each(rest, reader, _field_then_value("to|as|at|=")) or None


def _listed(verb: Verb, phrase: str, reader: Reader) -> Sequence[Step]:
    """One thing, or a list of them: "Terms and Conditions" or "Eggs and Milk"."""
    whole = attempt(lambda: [Step(verb=verb, target=reader.target(phrase))])
    if re.search(r" (?:except|but|apart from|other than) ", phrase):
        return sure(whole, phrase)
    items = read_list(re.sub(r"^both (?=.* and )", "", phrase))
    if shared := re.fullmatch(rf"(?:the )?{ORDINAL} (.+?)(?:(?<=x)es|s)?", items[-1]):
        items = [
            f"{it} {shared[1]}" if re.fullmatch(rf"(?:the )?{ORDINAL}", it) else it for it in items
        ]
    each = attempt(lambda: [Step(verb=verb, target=reader.target(item)) for item in items])
    if len(items) == 1 or not each:
        return sure(whole, phrase)
    return either(whole, each) if len(items) == 2 else either(each, whole)


def _picked(values: str, field: str, reader: Reader) -> Sequence[Step]:
    target = reader.target(field) if field else None
    if re.match(
        rf"(?:the |an? |any |all\b|every|both(?!.* and ))|{ORDINAL} {NOUN}|(?!.* the ).+ {NOUN}$",
        values,
    ):
        option = reader.target(values)
        if not re.search(r",| and (?!end)", values):
            return [Step(verb=Verb.CHOOSE, other=option, target=target)]
        parts = [it.target for step in _listed(Verb.CHOOSE, values, reader) for it in step.family()]
        apart = [
            Step(verb=Verb.CHOOSE, other=it, target=target) for it in parts if it and it != option
        ]
        return either([Step(verb=Verb.CHOOSE, other=option, target=target)], apart)
    items = read_list(values.removeprefix("both "))
    whole = attempt(
        lambda: [Step(verb=Verb.CHOOSE, values=(reader.option(values),), target=target)]
    )
    each = attempt(
        lambda: [Step(verb=Verb.CHOOSE, values=tuple(map(reader.option, items)), target=target)]
    )
    return either(whole, each if len(items) > 1 else [])


def _choice_then_list(phrase: str, reader: Reader) -> Sequence[Step]:
    return either(*(attempt(_picked, *cut, reader) for cut in cuts(phrase, _FROM)))


def _choosing(phrase: str, reader: Reader) -> Sequence[Step]:
    paired = _each(phrase, reader, _choice_then_list)
    whole = attempt(_picked, phrase, "", reader)
    return sure(either(paired, whole, attempt(_whole_group, phrase, reader)), phrase)


def _whole_group(phrase: str, reader: Reader) -> Sequence[Step]:
    """ "All the toppings" may be every box under Toppings."""
    group = re.fullmatch(rf"all (?:of )?the (?!.*(?:{NOUN}| but | except ))(.+)", phrase)
    boxes = Target(kind="checkbox", count=0, said="every box")
    return [Step(verb=Verb.TICK, target=placed(boxes, reader.target(group[1])))] if group else []


@rule(rf"(?:{CHOOSE}|{TICK}) (?:nothing|none(?: of them| of the \w+)?|no (?:options|boxes))")
def _choose_nothing(found: Found, reader: Reader) -> Sequence[Step] | None:
    if found[0].endswith(("None", "Nothing")) or found[0].endswith(" none"):
        return None  # most likely an option's name
    boxes = Target(kind="checkbox", count=0, said="every checkbox")
    return [Step(verb=Verb.UNTICK, target=boxes)]


@rule(
    rf"(?P<verb>{CHOOSE}|{TICK}) only (?P<what>.+)", rf"only (?P<verb>{CHOOSE}|{TICK}) (?P<what>.+)"
)
def _choose_only(found: Found, reader: Reader) -> Sequence[Step] | None:
    kept = tuple(map(reader.option, read_list(found["what"])))
    beside = Target(label=kept[0], loose=True)
    others = placed(Target(kind="checkbox", count=0, but=kept, said="the other checkboxes"), beside)
    return [
        Step(verb=Verb.CHOOSE, values=kept),
        Step(verb=Verb.UNTICK, target=others, optional=True),
    ]


@rule(r"(?:highlight|select (?=(?:all )?the text ))(?: ?(?:all )?the text (?:in|of))? (?P<what>.+)")
def _highlight(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.HIGHLIGHT, target=reader.target(found["what"]))]


@rule(rf"{CHOOSE}:? (?P<what>.+)")
def _choose(found: Found, reader: Reader) -> Sequence[Step] | None:
    if re.search("[>→»]", found["what"]):
        return None
    return _choosing(found["what"], reader)


@rule(r"(?P<verb>sort|order|filter)(?: (?:the|these|my) \w+| them| it)? by (?P<what>.+)")
def _sort(found: Found, reader: Reader) -> Sequence[Step] | None:
    values, verb = (reader.value(found["what"]),), found["verb"].lower().replace("order", "sort")
    control = Target(label=verb, said=verb)
    header = Target(label=values[0], kind="column", said=values[0])
    return either(
        [Step(verb=Verb.CHOOSE, values=values, target=control)],
        [
            Step(verb=Verb.CLICK, target=header)
            if verb == "sort"
            else Step(verb=Verb.CHOOSE, values=values)
        ],
    )


@rule(rf"(?:(?P<off>{UNTICK})|{TICK}(?: off)?) (?!that |if |whether |out\b)(?P<what>.+)")
def _tick(found: Found, reader: Reader) -> Sequence[Step] | None:
    if found["off"]:
        return _listed(Verb.UNTICK, found["what"], reader)
    group = attempt(_whole_group, found["what"], reader)
    return either(_listed(Verb.TICK, found["what"], reader), group)


@rule(r"(?:upload|attach) (?:the |my )?(?:(?:file|document|image|photo) )?(?:at )?(?P<rest>.+)")
def _upload(found: Found, reader: Reader) -> Sequence[Step] | None:
    parts = re.fullmatch(
        rf"({QUOTE}|.+?\.\w{{1,8}}|\S*[/\\]\S+)(?: (?:to|into|in|as|for|using|with|via) (.+))?",
        found["rest"],
    )
    if not parts:
        raise Unclear(found["rest"])
    target = reader.target(parts[2]) if parts[2] else None
    return [Step(verb=Verb.UPLOAD, values=(reader.quotes.text(parts[1]),), target=target)]


@rule(
    r"(?:search(?: (?P<where>(?:the|this|my|in) .+?|\S+\.\w+))? for|look up|search):? (?P<what>.+)"
)
def _search(found: Found, reader: Reader) -> Sequence[Step] | None:
    what, where = found["what"], found["where"] or ""
    if re.fullmatch(rf"the {NOUN} (?:from|by|that) .+", what):
        return None  # a thing on the page, not a query
    if among := re.fullmatch(rf"({QUOTE}) (?:in|among) ((?:the|my) [a-z ]+)", what):
        what, where = among.groups()
    elif box := re.fullmatch(
        r"(.+) (?:in|using|with|on) (the .*(?:box|bar|field|site|page)|\S+\.\w+)", what
    ):
        what, where = box[1], box[2]
    going = [Step(verb=Verb.GO, values=(where,))] if re.fullmatch(r"\S+\.\w+", where) else []
    field = (
        changed(reader.target(where.removeprefix("in ")), loose=True)
        if where and not going
        else None
    )
    query = reader.value(re.sub(r"^an? ", "", what))
    whole = [*going, Step(verb=Verb.SEARCH, values=(query,), target=field)]
    # In "search issues for timeout", the first word may be the box's name.
    scoped = re.fullmatch(r"search ([a-z]+(?: [a-z]+)?) for (.+)", found[0], re.I)
    if where or not scoped or " for " not in what:
        return whole
    named = Target(label=scoped[1], said=f"the search of {scoped[1]}")
    return either(whole, [Step(verb=Verb.SEARCH, values=(reader.value(scoped[2]),), target=named)])
