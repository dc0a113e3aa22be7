"""Opt-in: the wire and the constrained output, against a real llama.cpp server.

docs/models.md says how to get the server and the model. Nothing here judges a plan's quality.
"""

import asyncio
import copy
import os
import re
import subprocess
from contextlib import aclosing

import jsonschema
import pytest

from otus.planners.model.asking import Model, strict_schema
from otus.planners.model.choice import read_choice
from otus.planners.model.moves import Turn
from otus.planners.model.planner import Repair
from otus.planners.model.prompt import Prompt
from otus.planners.model.prompts import REPAIRING, Sight, fenced, planning_prompt
from otus.planners.model.server import Server
from otus.planners.planner import Brief
from otus.policy.redaction import Redactor
from otus.store.record import Usage
from tests.rig.waiting import wait_until

SERVER, MODEL = os.environ.get("LLAMA_SERVER"), os.environ.get("LLAMA_MODEL")
PAGE = Sight('e1 textbox "Name"\ne2 button "Save"', "https://app.test")

pytestmark = [
    pytest.mark.skipif(not (SERVER and MODEL), reason="set LLAMA_SERVER and LLAMA_MODEL"),
    pytest.mark.timeout(600),
]


@pytest.fixture(scope="module")
def choice(tmp_path_factory):
    log = tmp_path_factory.mktemp("llama") / "log"
    options = "--host 127.0.0.1 --port 0 --ctx-size 2048 --parallel 1 --threads 1"
    with log.open("w") as output:
        command = [SERVER, "--model", MODEL, *options.split()]
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        listening = re.compile(r"listening on (http://127\.0\.0\.1:\d+)")
        url = wait_until(lambda: listening.search(log.read_text()), "llama-server", 120)[1]
        yield read_choice({"provider": "llama.cpp", "base_url": url, "timeout_seconds": 300})
    finally:
        process.kill()
        process.wait()


def test_a_plan_keeps_to_the_schema(choice):
    brief = Brief("Type Ada in Name and save.", [], [], None, Usage())

    schema = copy.deepcopy(strict_schema(Turn))
    schema["properties"]["steps"]["maxItems"] = 2  # a model this small repeats a step for ever

    async def plan():
        async with aclosing(Server(choice, Redactor())) as server:
            prompt = planning_prompt(brief, PAGE, [], 1_000)
            return await server.complete(prompt, schema, 600)

    completion = asyncio.run(plan())
    print(completion)
    assert completion.ending == "complete"
    assert completion.input_tokens > 300
    turn = Turn.model_validate_json(completion.text)
    jsonschema.validate(turn.model_dump(mode="json"), strict_schema(Turn))


def test_an_overflow_is_recognised_and_the_page_shrinks(choice):
    page, sizes = Sight(PAGE.text + "\ne3 link 4 5 6 7 8 9" * 2_000, PAGE.origin), []

    def write(chars):
        sizes.append(chars)
        return Prompt(REPAIRING, 'Click button "Store"', fenced(page, "page", chars))

    async def repair():
        async with aclosing(Model(choice, Redactor())) as model:
            return await model.ask(write, Repair, Usage())

    print(asyncio.run(repair()), sizes)
    assert sizes[-1] < sizes[0]
