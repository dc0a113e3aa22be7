"""Dropping files on an element, from the page's own world."""

from __future__ import annotations

from otus.cdp.session import CdpError, Json
from otus.page.frame import Frame, PageChanged
from otus.page.permit import Permit
from otus.page.startup_script import function_in

_OBJECTS = {"objectGroup": "otus-drop"}


async def drop_files(
    permit: Permit, frame: Frame, local_id: int, files: list[dict[str, str]], seconds: float
) -> bool:
    """Whether the page took them."""
    if frame.document is None or not frame.readable:
        raise PageChanged

    async def ask(method: str, **params: object) -> Json:
        return await frame.tab.ask(frame.session, method, params, seconds)

    try:
        own = await ask(
            "Runtime.callFunctionOn",
            functionDeclaration="otusDirect.elementOf",
            arguments=[{"value": local_id}],
            uniqueContextId=frame.document.unique_id,
            **_OBJECTS,
        )
        node = await ask("DOM.describeNode", objectId=own["result"]["objectId"])
        zone = await ask("DOM.resolveNode", backendNodeId=node["node"]["backendNodeId"], **_OBJECTS)
        permit.used = True
        reply = await ask(
            "Runtime.callFunctionOn",
            functionDeclaration=function_in("drop-files.js"),
            objectId=zone["object"]["objectId"],
            arguments=[{"objectId": zone["object"]["objectId"]}, {"value": files}],
        )
    except CdpError:
        raise PageChanged from None
    finally:
        frame.session.send("Runtime.releaseObjectGroup", _OBJECTS)
    return reply["result"].get("value") is True
