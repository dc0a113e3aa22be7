"""Clauses that move about a page, press its controls, or wait for it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from otus.errors import InvalidInput
from otus.planners.english.clauses import starts_clause
from otus.planners.english.lexicon import (
    ACTION,
    CHOOSE,
    CLICK,
    NUMBER,
    SUBMIT,
    any_of,
    number_of,
)
from otus.planners.english.plan import Step, Target, Verb
from otus.planners.english.reader import Reader, Rules, attempt, either, sure
from otus.planners.english.targets import Unclear, changed, placed, read_list

rule = Rules()
Found = re.Match[str]

MAX_WAIT_SECONDS = 30
MAX_REPEATS = 50

ADDRESS = re.compile(
    r"[a-z][a-z0-9+.-]*://\S+|(?:localhost|[\d.]{7,15}|(?:[\w-]+\.)+"
    r"(?!(?:pdf|csv|txt|docx?|xlsx?|pptx?|png|jpe?g|json|zip|md|py|js|html?)\b)[a-z]{2,})"
    r"(?::\d+)?(?:[/?#]\S*)?",
    re.I,
)
_GO = any_of(
    "go_to go_over_to go_into go_back_to navigate_to browse_to head_to head_over_to take_me_to "
    "visit load open_up open launch switch_to switch_over_to jump_to pull_up bring_up view see "
    "follow"
)
_KEYS = {
    "enter": "Enter", "return": "Enter", "tab": "Tab", "esc": "Escape", "escape": "Escape",
    "space": "Space", "spacebar": "Space", "backspace": "Backspace", "delete": "Delete",
    "del": "Delete", "home": "Home", "end": "End", "pageup": "PageUp", "pagedown": "PageDown",
    "ctrl": "Control", "control": "Control", "alt": "Alt", "option": "Alt", "shift": "Shift",
    "cmd": "Meta", "command": "Meta", "meta": "Meta",
    **{f"f{number}": f"F{number}" for number in range(1, 13)},
    **{
        spelling: f"Arrow{way.title()}"
        for way in ("up", "down", "left", "right")
        for spelling in (way, f"{way}arrow", f"arrow{way}")
    },
}  # fmt: skip
_ALSO_BUTTONS = frozenset("delete home end return up down left right".split())
WAY = "up|down|left|right"
_SHOWS = any_of(
    "appears? opens shows?_up loads? is_visible is_shown is_displayed is_there be_visible show"
)
_GOES = any_of("disappears? go_away goes_away is_gone vanish(?:es)? closes? finish(?:es)? be_gone")
_PARTS = (
    r"(?:the |all the |each |every )?(?:\w+ )?"
    r"(?:sections|tabs|tree|pages|menus|folders|list|results)"
)


@rule(r"(?:go|navigate) back(?: to the (?:previous|last) page| a page| one page)?|back")
def _back(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.BACK)]


@rule(r"(?:go|navigate) forward(?: a page| one page)?")
def _forward(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.FORWARD)]


@rule(r"(?:go|move on|continue|proceed) to the next step")
def _next_step(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.SUBMIT, values=("continue",))]


@rule(r"(?P<way>next|previous) page")
def _turn_page(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.CLICK, target=Target(label=found["way"], said=found[0]))]


@rule(r"(?:reload|refresh)(?: (?:the|this) (?:page|tab)| page| it)?")
def _reload(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.RELOAD)]


@rule(
    r"(?:(?:go|look|navigate|browse|search|page|scroll|click|flip|switch) (?:through|between|among)"
    rf"|(?:expand|open|check|explore)(?=.* to find )) {_PARTS}(?: below)?(?:,? to (?P<rest>.+))?"
)
def _look_through(found: Found, reader: Reader) -> Sequence[Step] | None:
    """How to look, which "find" does anyway."""
    reader.seeking = True
    return rule.read(found["rest"], reader) if found["rest"] else []


@rule(r"(?:find|locate|look for|search for) and (?P<rest>.+)")
def _find_and(found: Found, reader: Reader) -> Sequence[Step] | None:
    reader.seeking = True
    return rule.read(found["rest"], reader)


@rule(
    rf"(?P<once>(?:{CLICK}|scroll) .+?) (?:(?P<twice>twice)|(?P<count>{NUMBER}) times|once)",
)
def _repeat(found: Found, reader: Reader) -> Sequence[Step] | None:
    count = 2 if found["twice"] else number_of(found["count"] or "1")
    if not 0 < count <= MAX_REPEATS:
        raise Unclear(found[0])
    return list(rule.read(found["once"], reader) or ()) * count or None


@rule(
    rf"(?:(?:close|dismiss|open|expand|{SUBMIT}|{ACTION})(?: (?P<what>.+?))?) (?:by|with|using) "
    r"(?:clicking|pressing|hitting|tapping)(?: on)? (?P<how>.+)"
)
def _by_clicking(found: Found, reader: Reader) -> Sequence[Step] | None:
    if key := _chord(found["how"]):
        return [Step(verb=Verb.PRESS, values=(key,))]
    control = reader.target(found["how"])
    if found["what"]:
        is_item = re.match(ACTION, found[0], re.I) is not None
        control = placed(control, changed(reader.target(found["what"]), loose=not is_item))
    return [Step(verb=Verb.CLICK, target=control)]


def _chord(phrase: str) -> str | None:
    name = re.sub(r"^the | key$", "", phrase.lower())
    parts = [part.replace(" ", "") for part in re.split(r" ?[+-] ?(?=.)", name)]
    if len(parts) == 1 and not phrase.lower().endswith(" key"):
        return _KEYS.get(parts[0]) if parts[0] not in _ALSO_BUTTONS else None
    if all(part in _KEYS for part in parts[:-1]) and (parts[-1] in _KEYS or len(parts[-1]) == 1):
        return "+".join(_KEYS.get(part, part) for part in parts)
    return None


@rule(
    r"(?:press|hit|push|tap) (?P<key>.+?)(?: (?:in|on|inside) (?P<field>.+?))?(?: to \w+(?: it)?)?"
)
def _press_key(found: Found, reader: Reader) -> Sequence[Step] | None:
    key = _chord(reader.quotes.text(found["key"]))
    if key is None:
        return None
    target = reader.target(found["field"]) if found["field"] else None
    return [Step(verb=Verb.PRESS, values=(key,), target=target)]


@rule(
    rf"(?:{CLICK}(?: on)?|{CHOOSE}|{_GO}) (?P<path>.+[^ ] ?(?:->|[>→»]) ?[^ ].*)",
    r"(?P<path>(?-i:[A-Z])[\w ]*(?: [>»] (?-i:[A-Z])[\w -]*)+)",
)
def _menu_path(found: Found, reader: Reader) -> Sequence[Step] | None:
    path = re.sub(r" (?:from|in) the menu(?: bar)?$", "", found["path"])
    *menus, item = (reader.target(part) for part in re.split(r"->|[>→»]", path))
    return [
        *(Step(verb=Verb.EXPAND, target=menu) for menu in menus),
        Step(verb=Verb.CLICK, target=item),
    ]


@rule(r"(?P<verb>double|right)[ -]?(?:click|tap)(?: on)? (?P<what>.+)")
def _other_click(found: Found, reader: Reader) -> Sequence[Step] | None:
    verb = Verb.DOUBLE_CLICK if found["verb"].lower() == "double" else Verb.RIGHT_CLICK
    return [Step(verb=verb, target=reader.target(found["what"]))]


@rule(
    r"(?:focus(?: on| into| in)?|click (?:into|inside)|(?:put|place) the (?:cursor|focus) "
    r"(?:in|into|on))"
    r" (?P<what>.+)"
)
def _focus(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.FOCUS, target=reader.target(found["what"]))]


@rule(rf"(?:{CLICK}(?: on| in| at)?|toggle):? (?P<what>.+)")
def _click(found: Found, reader: Reader) -> Sequence[Step] | None:
    what = found["what"]

    def one(item: str, is_first: bool) -> Sequence[Step]:
        if not is_first and item.islower() and starts_clause(item):
            return sure(rule.read(item, reader) or (), item)
        return [Step(verb=Verb.CLICK, target=reader.target(item))]

    items = read_list(what)
    each = attempt(lambda: [step for at, item in enumerate(items) for step in one(item, not at)])
    return sure(either(attempt(one, what, True), each if len(items) > 1 else []), what)


@rule(
    r"(?:hover(?: the (?:mouse|cursor|pointer))?(?: over| on)?|mouse ?over|point at"
    r"|move the (?:mouse|cursor|pointer) (?:over|to|onto)) (?P<what>.+)"
)
def _hover(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.HOVER, target=reader.target(found["what"]))]


@rule(rf"{_GO}:? (?:the (?:page|site|website|url|address) (?:at )?)?(?P<where>.+)")
def _open(found: Found, reader: Reader) -> Sequence[Step] | None:
    where = reader.quotes.text(found["where"]).strip("<>")
    if ADDRESS.fullmatch(where) or re.match(r"(?:javascript|data|about|file|chrome):\S", where):
        return [Step(verb=Verb.GO, values=(where,))]
    if found[0].lower().startswith("follow") and "link" not in where:
        return None
    if turn := re.fullmatch(r"the (next|previous) (?:page|step)", where):
        return [Step(verb=Verb.CLICK, target=Target(label=turn[1], said=where))]
    return [Step(verb=Verb.OPEN, target=reader.target(found["where"]))]


@rule(r"(?:(?P<open>expand|unfold|reveal|show(?! me))|collapse|fold|minimi[sz]e|hide) (?P<what>.+)")
def _expand(found: Found, reader: Reader) -> Sequence[Step] | None:
    verb = Verb.EXPAND if found["open"] else Verb.COLLAPSE
    literal = attempt(lambda: [Step(verb=Verb.CLICK, target=literally(found[0], reader))])
    return either([Step(verb=verb, target=reader.target(found["what"]))], literal)


def literally(words: str, reader: Reader) -> Target:
    """A control that says just these words, as "Show more" or "Add to cart" do."""
    text = reader.quotes.text(words)
    return Target(label=text, quoted=True, said=text)


@rule(r"(?:close|dismiss|exit|get rid of)(?: out of)?(?: (?P<what>.+))?")
def _close(found: Found, reader: Reader) -> Sequence[Step] | None:
    what = found["what"] or ("it" if reader.subject else "")
    if re.fullmatch(r"(?:the|this) (?:browser )?(?:tab|browser|page)", what):
        raise Unclear(found[0])
    return [Step(verb=Verb.CLOSE, target=reader.target(what) if found["what"] else None)]


@rule(r"scroll(?P<rest>(?: .+)?)")
def _scroll(found: Found, reader: Reader) -> Sequence[Step] | None:
    rest = re.sub(r" (?:all the way|a bit|a little|back)\b| the page(?= )", "", found["rest"])
    shape = re.fullmatch(
        rf"(?: (?!to |{WAY})(?:in |inside |through )?(?P<box>.+?))??"
        rf"(?: (?:to the )?(?P<way>{WAY}))?"
        r"(?: to (?:the )?(?:very )?(?P<end>top|bottom|end|start|beginning))?"
        r"(?: (?:of|in|inside|on) (?P<of>.+)| the page)?",
        rest,
        re.I,
    )
    if shape and (shape["way"] or shape["end"] or not rest):
        way = (shape["end"] or shape["way"] or "down").lower()
        if "all the way" in found[0]:
            way = {"up": "top", "down": "bottom"}.get(way, way)
        way = {"end": "bottom", "start": "top", "beginning": "top"}.get(way, way)
        box = shape["box"] or shape["of"] or "the page"
        target = None if re.fullmatch(r"(?:the |this )?page", box) else reader.target(box)
        return [Step(verb=Verb.SCROLL, values=(way,), target=target)]
    to = re.fullmatch(
        rf"(?: (?:{WAY}))? (?:to|until you (?:see|find|reach)) (.+)| (.+) into view", rest
    )
    return [Step(verb=Verb.SCROLL, target=reader.target(to[1] or to[2]))] if to else None


@rule(
    rf"(?:wait|pause|sleep)(?: for)? (?P<count>\d+\.\d+|{NUMBER}|a) ?(?P<unit>s|secs?|seconds?|ms)"
)
def _pause(found: Found, reader: Reader) -> Sequence[Step] | None:
    count = found["count"].lower()
    seconds = float(count) if count[0].isdigit() else 1 if count == "a" else number_of(count)
    seconds /= 1000 if found["unit"] == "ms" else 1
    if seconds > MAX_WAIT_SECONDS:
        raise InvalidInput(
            f"A goal may wait {MAX_WAIT_SECONDS} s at most. Wait for a text instead."
        )
    return [Step(verb=Verb.WAIT, values=(f"{seconds:g}",))]


@rule(
    rf"(?:wait (?:for|until|till)(?: you see| it says| the page (?:says|shows))?) (?P<what>.+?)"
    rf"(?:(?: to)? (?:{_SHOWS}|(?P<gone>{_GOES})))?",
    rf"(?:when|once|after) (?P<what>.+?) (?:{_SHOWS}|(?P<gone>{_GOES}))",
)
def _wait(found: Found, reader: Reader) -> Sequence[Step] | None:
    if re.fullmatch(r"it|(?:the )?(?:page|results|site)", found["what"]):
        return [Step(verb=Verb.WAIT)]
    values = ("gone",) if found["gone"] else ()
    return [Step(verb=Verb.WAIT, target=reader.target(found["what"]), values=values)]


@rule(
    r"(?:make sure|ensure|verify|check|confirm)(?: that)? "
    r"(?:(?:the page|it) (?:says|shows|contains|displays)|you see) (?P<what>.+)",
    rf"(?:make sure|ensure|verify|check|confirm)(?: that)? (?P<what>.+) {_SHOWS}",
)
def _expect(found: Found, reader: Reader) -> Sequence[Step] | None:
    return [Step(verb=Verb.EXPECT, target=reader.target(found["what"]))]
