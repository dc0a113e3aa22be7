"""Steps that need the page's structure. They ask the finder, and act only through the tools."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping

from otus.runs.performer import Performer, StepResult
from otus.runs.procedures import fields, files, forms, opening, page, telling, verbs
from otus.steps.action import Action
from otus.steps.step import Step

PROCEDURES: Mapping[Action, Callable[[Performer, Step], Awaitable[StepResult]]] = {
    Action.TELL: telling.tell,
    Action.WAIT_UNTIL_READY: page.wait_until_ready,
    Action.SET: fields.set_field,
    Action.FILL: forms.fill,
    Action.CHOOSE: fields.choose,
    Action.TICK: fields.tick,
    Action.EACH: fields.each,
    Action.SUBMIT: forms.submit,
    Action.SIGN_IN: forms.sign_in,
    Action.SEARCH: page.search,
    Action.OPEN: opening.open_place,
    Action.FOLLOW_PATH: opening.follow_path,
    Action.EXPAND: opening.unfold,
    Action.COLLAPSE: opening.unfold,
    Action.CLOSE: opening.close,
    Action.DOWNLOAD: files.download,
    Action.ATTACH: files.attach,
    Action.DRAG: page.drag,
    Action.ACT: verbs.act,
    Action.ADD: forms.add,
}
