"""What a model asks the person, and their replies."""

from __future__ import annotations

from otus.errors import InvalidInput, NeedsUser, OtusError
from otus.remedies import reply
from otus.runs.session_writer import SessionWriter
from otus.store.session import Question, Session


def note_question(writer: SessionWriter, error: OtusError | None) -> None:
    """Keep the question with which a run halts."""
    if not (isinstance(error, NeedsUser) and "question" in error.details):
        return
    session, details = writer.session, error.details
    asked = {"text": details["question"], "options": details["options"]}
    asked["memo"] = details.pop("memo")
    details["remedy"] = reply(session.id)
    writer.skip_the_rest("The model asked you first.")
    place = {"goal": len(session.follow_ups), "step": len(session.steps)}
    session.questions.append(Question.model_validate(writer.clean(asked) | place))


def open_question(session: Session) -> Question | None:
    last = session.questions[-1] if session.questions else None
    return last if last and last.reply is None and last.goal == len(session.follow_ups) else None


def take_reply(session: Session, text: str) -> None:
    if not (question := open_question(session)):
        raise InvalidInput("This run has asked nothing. Give it a follow-up instead.")
    question.reply = text
