"""How a model server's failures are told, whether it was asked for a reply or for its list."""

from __future__ import annotations

from otus import remedies
from otus.errors import ModelFailed
from otus.planners.model.choice import Choice, key_remedy
from otus.policy.redaction import Redactor


def quoted(said: str, redactor: Redactor) -> str:
    return " ".join(redactor.text(said).split())[:300].rstrip(".") or "no reason given"


def reason_for(status: int) -> str:
    if status in (401, 403):
        return "key"
    if status == 404:
        return "not_found"
    return "busy" if status in (408, 429) or status >= 500 else "request"


def refused(choice: Choice, status: int, said: str, reason: str, wait: float = 0) -> ModelFailed:
    if reason == "key" and choice.signs_in:
        reason = "not_eligible"
    advice = {
        "key": "Check the key.",
        "not_eligible": "This ChatGPT account cannot use its plan here.",
        "not_found": "Check the model's name and the server's address.",
        "credit": "Add credit to the account, or wait for its quota to renew.",
        "busy": f"Try again in {wait:.0f} s." if wait >= 1 else "Try again later.",
        "refused": "Reword the goal.",
        "request": "The model must support JSON Schema output.",
    }[reason]
    remedy = key_remedy() if reason == "key" else remedies.choose_model()
    return ModelFailed(
        f"{choice.origin} answered {status}: {said}. {advice}",
        reason=reason,
        status=status,
        **({} if reason in ("busy", "refused") else {"remedy": remedy}),
    )


def unreachable(choice: Choice, error: BaseException) -> ModelFailed:
    while error.__cause__ and str(error.__cause__):  # the SDKs say only "Connection error"
        error = error.__cause__
    advice = "Start the server" if choice.is_local else "Check the connection"
    return ModelFailed(
        f"Could not reach {choice.base_url} ({str(error) or type(error).__name__}). "
        f"{advice}, or check the address.",
        reason="unreachable",
        remedy=remedies.choose_model(),
    )


def not_a_model(choice: Choice) -> ModelFailed:
    like = "a model's server" if choice.provider == "compatible" else choice.preset.title
    return ModelFailed(
        f"{choice.base_url} did not answer as {like} does. Check the provider and the address.",
        reason="not_a_model",
        remedy=remedies.choose_model(),
    )
