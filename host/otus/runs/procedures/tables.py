"""A recipe's `extract_content` step, whose rows are the run's answer."""

from __future__ import annotations

from otus.errors import NotFound
from otus.extract.export import MAX_REPLY_CHARS, columns_of
from otus.extract.markdown import cell_text
from otus.runs.performer import Performer, StepResult
from otus.steps.check import Answer, Table
from otus.steps.step import Step


async def read_table(performer: Performer, step: Step) -> StepResult:
    arguments = {**step.values.arguments(), "max_chars": MAX_REPLY_CHARS}
    data = (await performer.call("browser_extract_content", arguments)).data
    if "text" in data:
        return StepResult(text="Read the text.", answer=Answer(text=data["text"]))
    metadata = data["metadata"]
    if not metadata["total"]:
        raise NotFound("The page shows no such rows. Look at the tab.")
    columns = tuple(columns_of(data))
    rows: list[tuple[str, ...]] = []
    while True:
        rows += (tuple(cell_text(row.get(name, "")) for name in columns) for row in data["rows"])
        if not data["metadata"]["truncated"]:
            break
        further = {**arguments, "offset": data["metadata"]["next_offset"]}
        data = (await performer.call("browser_extract_content", further)).data
    text = f"A table of {len(rows):,} {'row' if len(rows) == 1 else 'rows'}"
    text += "" if metadata.get("complete", True) else ", which is not complete"
    table = Table(columns=columns, rows=tuple(rows))
    notes = tuple(metadata.get("notes", ()))
    return StepResult(text=f"{text}.", answer=Answer(text=text, table=table), notes=notes)
