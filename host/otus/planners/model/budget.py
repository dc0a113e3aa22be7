"""When a model's run must stop: too many turns or steps, too long, or going in circles."""

from __future__ import annotations

import time
from collections import Counter

from otus import remedies
from otus.errors import ModelFailed, OtusError, TimedOut, TooLarge
from otus.planners.model.choice import Choice

MOST_REPEATS = 2  # of one plan on a page that has not changed
MOST_FAILURES = 4  # in a row, with no plan that ran to its end


class Budget:
    """One for each start or resume, so resuming a session gives it a new allowance."""

    def __init__(self, choice: Choice) -> None:
        self._choice = choice
        self._deadline = time.monotonic() + choice.max_seconds
        self._turns = self._steps = self._failures = 0
        self._plans: Counter[int] = Counter()

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def out_of_time(self) -> OtusError:
        return _spent(TimedOut, f"{self._choice.max_seconds:g}", "seconds")

    def start_turn(self, failure: OtusError | None) -> None:
        self._failures = self._failures + 1 if failure else 0
        if failure and self._failures >= MOST_FAILURES:
            raise failure
        if self.seconds_left <= 0:
            raise self.out_of_time()
        if self._turns >= self._choice.max_turns:
            raise _spent(TooLarge, str(self._choice.max_turns), "turns")
        self._turns += 1

    def take_plan(self, page: str, plan: list[str]) -> None:
        if not plan:
            return
        self._steps += len(plan)
        if self._steps > self._choice.max_steps:
            raise _spent(TooLarge, str(self._choice.max_steps), "steps")
        seen = hash((page, *plan))
        self._plans[seen] += 1
        if self._plans[seen] > MOST_REPEATS:
            raise ModelFailed(
                f"The model is going in circles: it keeps planning {plan[0]!r} on the same page. "
                "Make the goal more exact, or choose a stronger model.",
                reason="loop",
            )


def _spent(kind: type[OtusError], amount: str, unit: str) -> OtusError:
    return kind(
        f"The run used its budget of {amount} {unit}. Resume it to go on.",
        remedy=remedies.command(f"otus model use … --max-{unit}", to="raise the budget"),
    )
