"""What a model is told in one turn. Whatever came from a page is fenced, with its origin."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from otus.planners.model.instructions import ON_REPEATS, ON_SECRETS, planning_rules
from otus.planners.model.prompt import Prompt
from otus.planners.planner import Brief
from otus.policy.origins import origin_of
from otus.store.session import StepRecord

RESULT_CHARACTERS = 240

_FENCE = re.compile(r"<(?=\s*/?\s*data\b)", re.I)
# Errors and hints are written for callers of the tools. A model has actions of its own.
_OWN_WORDS = [
    (re.compile(pattern), words)
    for pattern, words in (
        (r" ?Call browser_get_state[^.]*\.|; see browser_get_state", ""),
        (r'\bfrom_ref="(e\d+)"', r"read_on and ref \1"),
        (r'\bmode="full"', "read_on"),
        (r"\bfocus_ref\b", "read_on and ref"),
        (r"\bRaise max_chars\b", "Use search"),
        (r"\bbrowser_handle_dialog\b", "accept_dialog or dismiss_dialog"),
        (r"\bbrowser_select_option\b", "choose"),
        (r"\bbrowser_get_dropdown_options\b", "options"),
        (r"\bbrowser_navigate\b", "go"),
        (r"\bbrowser_refresh\b", "reload"),
        (r"\bbrowser_ask_user\b", "needs_user"),
        (r"\bbrowser_get_state\b", "read_on"),
        (r"\bbrowser_(search|extract|upload|drag|press|wait|scroll)_\w+", r"\1"),
        (r"\bbrowser_(click|double_click|right_click|hover|type|wait|screenshot)\b", r"\1"),
        (r",? or see browser_\w+", ""),
    )
]
_REPEAT = re.compile(r" same\b")
_QUOTED = re.compile(r'((?<!=)"(?:[^"\\\n]|\\.)*")')


@dataclass(frozen=True)
class Sight:
    """Text that was read from a page."""

    text: str
    url: str

    @property
    def origin(self) -> str:
        return origin_of(self.url) or ""


def fenced(sight: Sight, what: str, limit: int) -> str:
    text = "\n".join(map(_in_own_words, sight.text.split("\n")))
    if len(text) > limit:
        text = text[: text.rfind("\n", limit // 2, limit) + 1 or limit]
        text += "[The rest is left out. Use search, extract or read_on.]"
    origin = re.sub(r'["<>\s]', "", sight.origin) or "none"
    return f'<data kind="{what}" origin="{origin}">\n{_FENCE.sub("‹", text)}\n</data>'


def _in_own_words(line: str) -> str:
    """The page's own text, in quotation marks, stays as it is."""
    if not re.search(r"browser_|_ref|mode=|max_chars", line):
        return line
    pieces = [line] if line.lstrip().startswith("…") else _QUOTED.split(line)
    for pattern, words in _OWN_WORDS:
        pieces[::2] = (pattern.sub(words, piece) for piece in pieces[::2])
    return "".join(pieces)


def planning_prompt(brief: Brief, page: Sight, remark: str, sees: bool, chars: int) -> Prompt:
    goals = [f"Earlier goal, finished: {goal}" for goal in brief.earlier_goals]
    parts = _history(brief.steps, chars // 2)
    if brief.last_answer:
        parts.insert(0, fenced(Sight(brief.last_answer, ""), "your last answer", chars // 8))
    for question in brief.questions:  # a page may have had a hand in the question's words
        asked = fenced(Sight(f"{question.memo}\n{question.text}", ""), "your question", chars // 4)
        parts.append(f"{asked}\nThe person replied: {question.reply}")
    if brief.failure and _is_worth_telling(brief.steps[-1]):
        failure = fenced(Sight(str(brief.failure), page.url), "error", max(chars // 8, 400))
        parts.append(f"The last step failed, and those after it were dropped.\n{failure}")
    findings = [Sight(f"{it.step}:\n{it.reply.text}", it.url) for it in brief.findings]
    room = chars
    for left, each in enumerate(findings):  # a short one leaves its share to those after it
        parts.append(fenced(each, "result", max(room, 0) // (len(findings) - left)))
        room -= len(parts[-1])
    parts.append(f"The page now:\n{fenced(page, 'page', chars // 2 + max(room, 0) // 2)}")
    goals.append(f"Goal: {brief.goal}")
    parts += [ON_REPEATS] * any(map(_REPEAT.search, parts))
    parts += [ON_SECRETS] * any("{{secret" in text for text in (*goals, *parts))
    images = [it.reply.image for it in brief.findings if it.reply.image and sees]
    return Prompt(
        planning_rules(sees=sees),
        "\n".join(goals),
        "\n\n".join([*parts, *filter(None, [remark])]),
        images[-1] if images else None,
    )


def _is_worth_telling(failed: StepRecord) -> bool:
    """Where the built-in planner failed and changed nothing, its attempt would only mislead."""
    return failed.acted or failed.planner == "model"


def _history(steps: Sequence[StepRecord], limit: int) -> list[str]:
    """Each step with the difference that it made, oldest first. Old ones go when room is short."""
    runs: list[tuple[str, list[str]]] = []
    has_got_past = False  # a failure that changed nothing matters only until something works
    for step in reversed(steps):
        is_told = step.state == "done" or (
            step.state == "failed"
            and (step.acted or (not has_got_past and _is_worth_telling(step)))
        )
        has_got_past |= step.state == "done" and step.acted
        lines = [step.memo and f"Memo: {step.memo}", _line(step, step is steps[-1]) * is_told]
        if not (line := "\n".join(filter(None, lines))):
            continue
        if (limit := limit - len(line)) < 0 and runs:
            runs[0][1].insert(0, "[Earlier steps are left out.]")
            break
        if not runs or runs[0][0] != step.origin:
            runs.insert(0, (step.origin, []))
        runs[0][1].insert(0, line)
    texts = [Sight("\n".join(lines), origin) for origin, lines in runs]
    return [fenced(each, "steps so far", 2 * len(each.text)) for each in texts]


def _line(step: StepRecord, is_last: bool) -> str:
    if step.state == "failed" and is_last:  # its error follows in full
        return f"{step.text} -> failed."
    result = " ".join(_news(step, None if is_last else RESULT_CHARACTERS))
    outcome = "committed" if step.committed and step.state == "done" else step.state
    return f"{step.text} -> {outcome}. {result}".rstrip()


def _news(step: StepRecord, limit: int | None) -> list[str]:
    """The lines of its result that say more than the step does: whole, and the site's first."""
    headline, *lines = (" ".join(line.split()) for line in step.result.splitlines() or [""])
    names = _QUOTED.findall(headline)
    is_echo = (
        step.state == "done" and headline.endswith('".') and all(it in step.text for it in names)
    )
    said = [line for line in lines if not line.startswith(("+ ", "- "))]
    changes = [line for line in lines if line not in said and _QUOTED.search(line)]
    lines = [*([] if is_echo else [headline[:limit]]), *said, *changes]
    ends = accumulate(map(len, lines))
    return [line for line, end in zip(lines, ends, strict=True) if limit is None or end <= limit]
