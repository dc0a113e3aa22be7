"""Opt-in: the wire, the constrained output and overflow, against real llama.cpp and Ollama servers.

docs/models.md says how to get the servers and the model. Nothing here judges a reply's quality.
"""

import asyncio
import os
import re
import subprocess
from contextlib import aclosing, contextmanager
from typing import Literal

import pytest
from pydantic import BaseModel

from otus.planners.model.asking import Model
from otus.planners.model.choice import read_choice
from otus.planners.model.prompt import Prompt
from otus.policy.redaction import Redactor
from otus.store.session import Usage
from otus.tools.reply import Image
from tests.rig.waiting import wait_until

MODEL = os.environ.get("LLAMA_MODEL")
CONTEXT = 1_024
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501

pytestmark = pytest.mark.timeout(600)


class Verdict(BaseModel):
    button: Literal["Save", "Cancel"]
    sure: bool


@contextmanager
def serving(command, folder, env=None):
    log = folder / "log"
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=env)
    try:
        listening = re.compile(r"listening on (?:http://)?(127\.0\.0\.1:\d+)", re.I)
        yield (
            "http://" + wait_until(lambda: listening.search(log.read_text()), "the server", 120)[1]
        )
    finally:
        process.terminate()
        process.wait()


@contextmanager
def llama_cpp(program, folder):
    options = f"--host 127.0.0.1 --port 0 --ctx-size {CONTEXT} --parallel 1 --threads 1"
    with serving([program, "--model", MODEL, *options.split()], folder) as url:
        yield {"provider": "llama.cpp", "base_url": url}


@contextmanager
def ollama(program, folder):
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "OLLAMA_NO_CLOUD": "1"}
    recipe = folder / "Modelfile"
    recipe.write_text(f"FROM {os.path.abspath(MODEL)}\nPARAMETER num_thread 1\n")
    with serving([program, "serve"], folder, env | {"OLLAMA_HOST": "127.0.0.1:0"}) as url:
        command = [program, "create", "small", "-f", recipe]
        subprocess.run(command, env=env | {"OLLAMA_HOST": url}, check=True, capture_output=True)
        yield {"provider": "ollama", "name": "small", "base_url": url, "context_tokens": CONTEXT}


@pytest.fixture(scope="module", params=[("LLAMA_SERVER", llama_cpp), ("OLLAMA_SERVER", ollama)])
def choice(request, tmp_path_factory):
    variable, start = request.param
    if not (MODEL and os.environ.get(variable)):
        pytest.skip(f"set {variable} and LLAMA_MODEL")
    with start(os.environ[variable], tmp_path_factory.mktemp("server")) as settings:
        yield read_choice(settings | {"timeout_seconds": 300, "sees": True})


def ask(choice, page, image=None):
    usage, sizes = Usage(), []

    def write(chars):
        sizes.append(chars)
        return Prompt("Reply in JSON.", "Which button keeps my work?", page[:chars], image)

    async def run():
        async with aclosing(Model(choice, Redactor())) as model:
            return await model.ask(write, Verdict, usage)

    assert asyncio.run(run()).button in ("Save", "Cancel")
    return usage, sizes


def test_a_reply_keeps_to_the_schema_though_the_model_cannot_see(choice):
    image = Image(base64=PIXEL, mime_type="image/png", width=1, height=1)
    usage, _ = ask(choice, 'e1 button "Save"\ne2 button "Cancel"', image)
    assert usage.turns == 1
    assert usage.input_tokens > 20


def test_an_overflow_is_recognised_and_the_page_shrinks(choice):
    usage, sizes = ask(choice, "\ne3 link 4 5 6 7 8 9" * 2_000)
    assert sizes[-1] < sizes[0]
    assert usage.input_tokens < CONTEXT
