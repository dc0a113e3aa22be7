"""Plans with a model: as far ahead as it dares, and again only when the page surprises it."""

from __future__ import annotations

import asyncio
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from otus.errors import DialogOpen, LoadFailed, ModelFailed, NeedsUser, NotFound, NotReady
from otus.planners.model.arriving_turn import ArrivingTurn
from otus.planners.model.asking import Model
from otus.planners.model.briefing import Sight, fenced, planning_prompt
from otus.planners.model.budget import Budget
from otus.planners.model.choice import Choice
from otus.planners.model.completion import Listener
from otus.planners.model.evidence import Evidence
from otus.planners.model.instructions import REPAIRING
from otus.planners.model.prompt import Prompt
from otus.planners.model.reply import Refused, Repair, Turn, WrittenStep
from otus.planners.model.translation import step_of
from otus.planners.planner import Brief, PageReader, Plan
from otus.policy.redaction import Redactor
from otus.policy.secret_words import names_a_secret
from otus.steps.action import Action
from otus.steps.step import Step
from otus.steps.target import Target
from otus.store.session import PlannerName, Usage

MEMO_CHARACTERS = 600
QUESTION_CHARACTERS = 400
VIEW_CHARACTERS = 8_000  # of a longer page, the model gets the part in view, and can ask for more
WALL_PAGE_CHARACTERS = 2_000  # a shorter page with a sign-in box has nothing else to offer

_UNREADABLE = (DialogOpen, LoadFailed, NotFound, NotReady)
_FOR_TOOL_CALLERS = re.compile(r"^(Tab|Hash): .*\n", re.MULTILINE)
_UNPROVED = (
    "You said done, but nothing proved it yet, so look at the page. If the goal is reached, reply "
    "done with no steps, and with the answer or a quote that shows it."
)


@dataclass(frozen=True)
class _Asked:
    """A turn in progress, and what the model was told for it."""

    brief: Brief
    sight: Sight
    wall: NeedsUser | None
    reply: ArrivingTurn

    def still_fits(self, now: Brief) -> bool:
        """Whether the steps that were begun went as planned."""
        since = now.steps[len(self.brief.steps) :]
        is_off = now.failure or any(step.proved is False for step in since)
        return now.goal == self.brief.goal and not is_off


class ModelPlanner:
    name: PlannerName = "model"

    def __init__(self, choice: Choice, redactor: Redactor) -> None:
        self._model = Model(choice, redactor)
        self._budget = Budget(choice)
        self._evidence = Evidence()
        self._said_done = False
        self._asked: _Asked | None = None

    async def aclose(self) -> None:
        await self._drop_turn()
        await self._model.aclose()

    async def plan(self, brief: Brief, page: PageReader) -> Plan:
        if self._asked and not self._asked.still_fits(brief):
            await self._drop_turn()
        last = brief.steps[-1] if brief.steps else None
        if last and last.ends_goal and last.proved and not brief.failure:
            return Plan()
        remark = _UNPROVED if self._said_done and not brief.failure else ""
        failure, view = brief.failure, None
        while True:
            if not (asked := self._asked):
                sight, wall = view = view or await self._view(brief, page)
                self._budget.start_turn(failure)
                reply = ArrivingTurn(partial(self._ask, brief, sight, remark))
                asked = self._asked = _Asked(brief, sight, wall, reply)
                self._said_done = False
            try:
                return await self._early_part(asked) or await self._last_part(asked)
            except Refused as refusal:
                done = "only the steps shown were" if asked.reply.begun else "nothing of it was"
                remark = f"Your last reply was refused, and {done} done: {refusal}."
                failure = ModelFailed(
                    f"The model's reply was refused: {refusal}.", reason="refused"
                )

    async def _view(self, brief: Brief, page: PageReader) -> tuple[Sight, NeedsUser | None]:
        sight = await _look(page)
        wall = await _wall(brief, page) if sight.origin and not brief.plan_only else None
        if wall and len(sight.text) < WALL_PAGE_CHARACTERS:
            raise wall
        self._take_in(brief, sight)
        return sight, wall

    async def _early_part(self, asked: _Asked) -> Plan | None:
        """Steps to take while the model writes the rest."""
        reply, begun = asked.reply, len(asked.reply.begun)
        if asked.wall or asked.brief.plan_only or not (early := await reply.early_steps()):
            return None
        try:
            steps = self._steps_of([*reply.begun, *early], asked.brief, asked.sight)
        except Refused:
            return None  # the whole reply will be refused for it
        reply.begun += early
        memo = "" if begun else reply.memo[:MEMO_CHARACTERS]
        return Plan(steps[begun:], memo, is_first_part=not begun, is_last_part=False)

    async def _last_part(self, asked: _Asked) -> Plan:
        begun = asked.reply.begun
        try:
            turn = await asked.reply.whole()
        finally:
            self._asked = None
        if turn.steps[: len(begun)] != begun or (begun and len(turn.steps) == len(begun)):
            raise Refused("it broke off")  # and its second try began in another way
        plan = self._plan_of(turn, asked.brief, asked.sight)
        if asked.wall and not all(map(_passes_by, plan.steps)):
            raise asked.wall
        self._said_done = turn.then == "done"
        self._budget.take_plan(asked.sight.text, [step.describe() for step in plan.steps])
        if not begun:
            return plan
        return Plan(plan.steps[len(begun) :], ends_goal=plan.ends_goal, is_first_part=False)

    async def _drop_turn(self) -> None:
        asked, self._asked = self._asked, None
        if asked and await asked.reply.drop():
            asked.brief.usage.turns += 1

    def _take_in(self, brief: Brief, sight: Sight) -> None:
        for finding in brief.findings:
            self._evidence.add(finding.reply.text, finding.url)
        self._evidence.note_input()
        # A notice may have gone by now, and a search finds what the page's start leaves out.
        since_input = list(itertools.takewhile(lambda it: it.reads_only, reversed(brief.steps)))
        for finding in brief.findings:
            if any(finding.step == step.text for step in since_input):
                self._evidence.add(finding.reply.text, finding.url)
        for step in [it for it in brief.steps if it.acted and it.state == "done"][-1:]:
            new = [line for line in step.result.splitlines()[1:] if '"' in line]
            shown = (line for line in new if not line.startswith(("- ", "The step was done")))
            self._evidence.add("\n".join(shown), sight.url)
        if sight.url:
            self._evidence.add(sight.text, sight.url)

    async def _ask(self, brief: Brief, sight: Sight, remark: str, listener: Listener) -> Turn:
        write = partial(planning_prompt, brief, sight, remark, self._model.sees)
        try:
            async with asyncio.timeout(self._budget.seconds_left):
                return await self._model.ask(write, Turn, brief.usage, listener=listener)
        except TimeoutError:
            raise self._budget.out_of_time() from None

    def _steps_of(self, written: Sequence[WrittenStep], brief: Brief, sight: Sight) -> list[Step]:
        typed = [it.reply for it in brief.questions if it.reply and it.reply not in it.options]
        goals = " ".join([*brief.earlier_goals, brief.goal, *typed])
        shown = "\n".join([sight.text, *(finding.reply.text for finding in brief.findings)])
        steps = [step_of(each, shown, goals) for each in written]
        if not self._model.sees and any(step.do is Action.SCREENSHOT for step in steps):
            raise Refused("you cannot be shown a screenshot")
        _refuse_second_commit(brief, steps)
        return steps

    def _plan_of(self, turn: Turn, brief: Brief, sight: Sight) -> Plan:
        said = (turn.answer.strip() or turn.memo)[:300]
        if turn.then == "give_up":
            raise ModelFailed(
                f"The model gave up: {said or 'it gave no reason.'}", reason="gave_up"
            )
        if turn.then == "needs_user" and not turn.steps:
            raise NeedsUser(f"The model needs you to go on: {said or 'see the page.'}")
        if turn.then == "ask" and not turn.steps:
            raise _question(turn)
        steps = self._steps_of(turn.steps, brief, sight)
        ends_goal = turn.then == "done"
        if ends_goal and (turn.answer.strip() or turn.table):
            if all(step.reads_only for step in steps):
                steps.append(Step(do=Action.ANSWER, answer=self._evidence.answer_of(turn)))
            else:
                ends_goal = False  # an answer is given once the page has been seen after the input
        elif ends_goal and not steps:
            self._evidence.require_proof(turn)
        elif not steps:
            raise Refused("looking again needs a step, such as wait, search or read_on")
        return Plan(steps, turn.memo[:MEMO_CHARACTERS], ends_goal)

    async def propose_repair(
        self, step: str, target: Target, page: PageReader, usage: Usage
    ) -> Target | None:
        """The element on this page that a recipe's step probably means."""
        sight = await _look(page)
        was = target.model_dump_json(include={"role", "name", "context", "landmark"})
        saved = fenced(Sight(f"{step}\n{was}", target.origin), "saved step", 2_000)
        repair = await self._model.ask(
            lambda chars: Prompt(REPAIRING, saved, fenced(sight, "page", chars)), Repair, usage
        )
        # What the page does not list is no proposal.
        is_listed = any(
            repair.label in line and repair.role in line for line in sight.text.split("\n")
        )
        if not (repair.found and repair.label and is_listed):
            return None
        return target.model_copy(
            update={"role": repair.role, "name": repair.label, "context": repair.within}
            | {"landmark": "", "nth": None}
        )


async def _look(page: PageReader) -> Sight:
    try:
        await page.read("browser_wait_for_data", {})  # a stale page wastes a whole turn
        reply = await page.read("browser_get_state", {"max_chars": VIEW_CHARACTERS})
    except _UNREADABLE as error:  # the model can act on these
        return Sight(str(error), "")
    tabs = [it for it in (await page.read("browser_list_tabs", {})).data["tabs"] if it["yours"]]
    others = [f"Other tab {tab['tab_id']}: {tab['url']}\n" for tab in tabs if not tab["current"]]
    return Sight("".join(others) + _FOR_TOOL_CALLERS.sub("", reply.text), reply.data["url"])


async def _wall(brief: Brief, page: PageReader) -> NeedsUser | None:
    """A CAPTCHA, or a sign-in that the goal gives no values for."""
    reply = await page.read("browser_sign_in_wall", {})
    has_values = re.search(r"\{\{secret\w+\}\}", brief.goal)
    is_wall = reply.data["wall"] == "captcha" or (reply.data["wall"] and not has_values)
    return NeedsUser(reply.text) if is_wall else None


def _question(turn: Turn) -> NeedsUser:
    if not (question := turn.answer.strip()[:QUESTION_CHARACTERS]):
        raise Refused("ask needs the question in answer")
    if names_a_secret(question):
        raise Refused(
            "a question may not name a secret. For the person to enter one, use needs_user"
        )
    options = [
        *dict.fromkeys(it.strip()[:QUESTION_CHARACTERS] for it in turn.options if it.strip())
    ]
    listed = "".join(f"\n  {option}" for option in options)
    memo = turn.memo[:MEMO_CHARACTERS]
    return NeedsUser(
        f"The model asks: {question}{listed}", question=question, options=options, memo=memo
    )


def _passes_by(step: Step) -> bool:
    """Whether a step cannot be an attempt at the sign-in box that a page has in its margin."""
    role = step.target.role if step.target else ""
    moves_on = step.do in (Action.NAVIGATE, Action.GO_BACK, Action.SCROLL) or role == "searchbox"
    return step.reads_only or moves_on or (step.do, role) == (Action.CLICK, "link")


def _refuse_second_commit(brief: Brief, steps: Sequence[Step]) -> None:
    """A missed expectation does not mean that the commit before it was lost."""
    inputs = [it for it in brief.steps if it.acted]
    again = next((step for step in steps if not step.reads_only), None)
    if not (inputs and inputs[-1].committed and again and again.describe() == inputs[-1].text):
        return
    since = itertools.takewhile(lambda step: step is not inputs[-1], reversed(brief.steps))
    if inputs[-1].proved is False or any(step.state == "failed" for step in since):
        raise Refused(
            f"the page has had {inputs[-1].text!r} already, and a change is never repeated. "
            "Look for its effect"
        )
