"""Uploading files."""

from __future__ import annotations

import asyncio
import base64
import mimetypes
from pathlib import Path
from typing import Annotated

from pydantic import Field

from otus.errors import InvalidInput, NotEditable, NotFound, TooLarge
from otus.page.dropping import drop_files
from otus.page.input import clicks
from otus.page.locator import Aimed, aim_again, locate, require_readable
from otus.page.outcome import Watch
from otus.policy.intent import Deed, Intent
from otus.steps.target import quote
from otus.tools.acting import Permitted, conclude, deliver, pass_gate
from otus.tools.call import Call
from otus.tools.declaration import Effect, Reply, tool
from otus.tools.targets import TargetArguments

MAX_UPLOAD_BYTES = 40 * 1024 * 1024
CHOOSER_SECONDS = 1.0
TRANSFER_SECONDS = 60.0
PathText = Annotated[str, Field(max_length=4096)]


class UploadFile(TargetArguments):
    path: PathText | Annotated[list[PathText], Field(min_length=1, max_length=50)] = Field(
        description="Absolute path, or several"
    )


@tool("browser_upload_file", UploadFile, Effect.COMMIT)
async def upload_file(call: Call, args: UploadFile) -> Reply:
    """Give files to a file field, to a button that asks for one, or to a drop zone."""
    paths = [_resolved(each) for each in ([args.path] if isinstance(args.path, str) else args.path)]
    query = args.query("file")

    def upload(aimed: Aimed) -> list[Intent]:
        return [aimed.intent(Deed.UPLOAD, detail="\n".join(map(str, paths)))]

    # The gate comes first, so that a caller without the power learns nothing of the disk.
    aimed = await pass_gate(call, lambda tab: locate(tab, query, "look"), upload)
    frame, tab = aimed.frame, aimed.tab
    files = await asyncio.to_thread(_read, paths)
    if input_id := await frame.run("fileInputOf", aimed.id):
        watch = Watch(tab)
        await aimed.act("giveFiles", input_id, files, seconds=TRANSFER_SECONDS)
    else:
        watch = await _give_by_click(call, aimed, files)
    headline = f"Gave {', '.join(quote(path.name) for path in paths)} to {aimed}."
    return await conclude(call, tab, headline, await watch.settle(frame), aimed)


async def _give_by_click(call: Call, aimed: Permitted, files: list[dict[str, str]]) -> Watch:
    tab = aimed.tab
    click = Watch(tab)
    await deliver(
        call,
        lambda _: aim_again(aimed, "click"),
        lambda aimed: [aimed.intent(Deed.ACTIVATE)],
        lambda aimed: clicks(aimed.point),
        lambda _: 0,
    )
    await tab.wait_until(lambda: click.file_chooser, CHOOSER_SECONDS)
    chooser, watch = click.file_chooser, Watch(tab)
    if (
        chooser
        and "backendNodeId" in chooser
        and (asking := tab.tree.frames.get(chooser["frameId"]))
    ):
        require_readable(asking)
        if asking.origin != aimed.origin:
            raise NotEditable(f"A frame of {asking.origin} asks for the file. Name a target in it.")
        await aimed.permit.act_on_node(asking, "giveFiles", chooser["backendNodeId"], files)
    elif not await drop_files(aimed.permit, aimed.frame, aimed.id, files, TRANSFER_SECONDS):
        raise NotEditable(f"{aimed} was clicked, but asked for no file and takes no drop.")
    return watch


def _resolved(written: str) -> Path:
    path = Path(written).expanduser()
    if not path.is_absolute() or "\0" in written:
        raise InvalidInput(f"path must be absolute, and {quote(written)} is not.", fields=["path"])
    return path.resolve()


def _read(paths: list[Path]) -> list[dict[str, str]]:
    try:
        if missing := [path for path in paths if not path.is_file()]:
            raise NotFound(f"There is no file at {missing[0]}. Check the path.")
        if sum(path.stat().st_size for path in paths) > MAX_UPLOAD_BYTES:
            raise TooLarge(
                f"One upload may hold {MAX_UPLOAD_BYTES >> 20} MiB. Attach larger files by hand."
            )
        return [
            {
                "name": path.name,
                "type": mimetypes.guess_type(path.name)[0] or "",
                "base64": base64.b64encode(path.read_bytes()).decode(),
            }
            for path in paths
        ]
    except OSError as error:
        raise NotFound(f"{error.filename} cannot be read: {error.strerror}.") from None
