"""Running a caller's script, where the grant allows it."""

from __future__ import annotations

import json
from contextlib import suppress

from pydantic import Field

from otus.cdp.session import CdpError, Json
from otus.errors import DialogOpen, ScriptFailed
from otus.page.outcome import Watch
from otus.page.permit import Permit
from otus.page.state import DEFAULT_CHARACTERS, cut
from otus.page.tab import Tab
from otus.policy.intent import Deed, Intent
from otus.tools.acting import conclude, take_turn
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool

MAX_CODE_CHARACTERS = 200_000
MAX_RESULT_CHARACTERS = 1_000_000  # of which the text shows the start
SCRIPT_SECONDS = 20.0
_OBJECTS = "otus-evaluate"


class Evaluate(Arguments):
    code: str = Field(
        min_length=1, max_length=MAX_CODE_CHARACTERS, description="Expression or function"
    )


@tool("browser_evaluate", Evaluate, Effect.COMMIT)
async def evaluate(call: Call, args: Evaluate) -> Reply:
    """Run JavaScript in the top page. Needs the grant's evaluate power."""
    tab = await take_turn(call)
    origin, commits = tab.origin, tab.main.commits
    intent = Intent(Deed.EVALUATE, origin, detail=args.code)
    if await call.ask_gate(intent):
        tab.fence.put_up()
    permit = await call.permit_input(tab, [intent])
    if tab.main.commits != commits or tab.main.navigating:
        raise ScriptFailed("The page changed before the script could run. Nothing was run.")
    watch = Watch(tab)
    value: object = None
    try:
        with suppress(DialogOpen):
            value = await _run(tab, permit, args.code)
    except CdpError as error:
        if tab.session.close_reason:
            raise
        if tab.main.commits == commits and not tab.main.navigating:
            raise ScriptFailed(f"The script gave no result: {error}. Return plain data.") from None
    finally:
        tab.session.send("Runtime.releaseObjectGroup", {"objectGroup": _OBJECTS})
    outcome = await watch.settle(tab.main, 0)  # this also learns the secrets that it may have read
    await call.learn_cookies()
    value = call.redactor.data(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    kept = value if len(text) <= MAX_RESULT_CHARACTERS else None
    return await conclude(call, tab, cut(text, DEFAULT_CHARACTERS), outcome, value=kept)


async def _run(tab: Tab, permit: Permit, code: str) -> object:
    async def ask(method: str, params: Json) -> Json:
        settings = {"awaitPromise": True, "objectGroup": _OBJECTS}
        if tab.dialog:
            raise tab.dialog_error()
        sent = permit.post(tab.session, (method, {**params, **settings}))
        reply = await tab.until(sent, SCRIPT_SECONDS, tab.session)
        if thrown := reply.get("exceptionDetails"):
            error = thrown.get("exception", {})
            cause = str(error.get("description", error.get("value", thrown["text"])))
            raise ScriptFailed(f"The script threw: {cause.splitlines()[0] if cause else ''}")
        return dict(reply["result"])

    result = await ask("Runtime.evaluate", {"expression": code, "replMode": True})
    if "objectId" in result:
        # Calls a function, awaits a promise, and brings an object back by value.
        fetch = "function () { return typeof this == 'function' ? this() : this }"
        params = {
            "objectId": result["objectId"],
            "functionDeclaration": fetch,
            "returnByValue": True,
        }
        result = await ask("Runtime.callFunctionOn", params)
    return result.get("value", result.get("unserializableValue"))
