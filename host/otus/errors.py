"""Every failure that Otus reports: a stable code, what happened, and what to do next."""

from __future__ import annotations

from otus.remedies import advice

TYPE_CHECKING = False  # quick verbs cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from otus.remedies import Reader, Remedy


class OtusError(Exception):
    """`message` says what happened, to any reader. `details` holds the facts as plain JSON data.

    The detail `remedy`, from `otus.remedies`, says what to do, and each door words it for its own
    reader. `str()` gives the code, the message and the remedy as an agent should read it.
    """

    code = "internal"

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message)
        self.message = message
        self.details = details
        if "remedy" in details and details["remedy"] is None:
            del details["remedy"]

    def __str__(self) -> str:
        return f"{self.code}: {self.worded_for('agent')}"

    @property
    def remedy(self) -> Remedy | None:
        remedy = self.details.get("remedy")
        return remedy if isinstance(remedy, dict) else None

    def worded_for(self, reader: Reader) -> str:
        if not (what_to_do := advice(self.remedy, reader)):
            return self.message
        gap = "\n" if "\n" in self.message else " "
        return f"{self.message}{gap}{what_to_do}"

    def to_json(self) -> dict[str, object]:
        """Where `message` ends with a remedy, `cause` is the same without it."""
        told = {"code": self.code, "message": self.worded_for("agent"), "details": self.details}
        return {**told, "cause": self.message} if self.remedy else {**told}


class NotFound(OtusError):
    """No such target, tab, session or file."""

    code = "not_found"


class Ambiguous(OtusError):
    """Several things fit, and Otus does not guess."""

    code = "ambiguous"


class StaleRef(OtusError):
    """The element is gone, or now means something else."""

    code = "stale_ref"


class Covered(OtusError):
    """Something else lies over the target."""

    code = "covered"


class Disabled(OtusError):
    """The target is disabled."""

    code = "disabled"


class NotEditable(OtusError):
    """The target takes no text."""

    code = "not_editable"


class ValueMismatch(OtusError):
    """The field does not hold what was typed or chosen."""

    code = "value_mismatch"


class Rejected(OtusError):
    """The site refused a write, or answered a commit with an error."""

    code = "rejected"


class NotGranted(OtusError):
    """The owner has not opened this origin."""

    code = "not_granted"


class NeedsApproval(OtusError):
    """The action waits for the owner's approval."""

    code = "needs_approval"


class Denied(OtusError):
    """Policy, a hook or the owner refused the action."""

    code = "denied"


class NeedsUser(OtusError):
    """Only the person can do the next step, such as signing in."""

    code = "needs_user"


class UserActive(OtusError):
    """A person is using the tab or owns the field."""

    code = "user_active"


class Stopped(OtusError):
    """The person stopped Otus."""

    code = "stopped"


class DialogOpen(OtusError):
    """A dialog blocks the page."""

    code = "dialog_open"


class NotReady(OtusError):
    """The page is still an empty shell."""

    code = "not_ready"


class LoadFailed(OtusError):
    """The browser could not load the address, or the tab crashed."""

    code = "load_failed"


class ScriptFailed(OtusError):
    """The caller's script threw."""

    code = "script_failed"


class Unsupported(OtusError):
    """There is no deterministic route for the request."""

    code = "unsupported"


class NeedsModel(OtusError):
    """The goal needs judgement."""

    code = "needs_model"


class ModelFailed(OtusError):
    """The model could not be reached, refused, or gave no usable plan."""

    code = "model_failed"


class TooLarge(OtusError):
    """The input is past a stated limit."""

    code = "too_large"


class InvalidInput(OtusError):
    """An argument is missing, unknown or malformed."""

    code = "invalid_input"


class Busy(OtusError):
    """Another runner or agent holds the session or the tab."""

    code = "busy"


class StorageFailed(OtusError):
    """A stored file is damaged, too new, or cannot be written."""

    code = "storage_failed"


class NoBrowser(OtusError):
    """No browser is connected."""

    code = "no_browser"


class TimedOut(OtusError):
    """The deadline passed."""

    code = "timeout"


class OutcomeUnknown(OtusError):
    """The link dropped with input in flight. It is never sent again unasked."""

    code = "outcome_unknown"


def error_for(code: str, message: str, details: dict[str, object] | None = None) -> OtusError:
    kind = next((kind for kind in OtusError.__subclasses__() if kind.code == code), OtusError)
    error = kind(message)
    error.details = details or {}
    return error


def error_from(told: Mapping[str, Any]) -> OtusError:
    """Rebuild an error from its JSON form."""
    return error_for(told["code"], told.get("cause", told["message"]), told.get("details"))
