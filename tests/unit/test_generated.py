import json
import subprocess
import sys
from pathlib import Path

import jsonschema
from pydantic import BaseModel, Field

from otus import AsyncOtus, Otus
from otus.mcp.listing import MAX_LISTING_CHARS, listing, offered_tools
from otus.tools.registry import public_tools
from otus.tools.schema import compact_schema

GENERATE = Path(__file__).parents[2] / "scripts" / "generate.py"


def test_generated_files_are_current():
    done = subprocess.run([sys.executable, GENERATE, "--check"], capture_output=True, text=True)
    assert done.returncode == 0, f"Run `python scripts/generate.py`.\n{done.stdout}{done.stderr}"


def test_both_clients_have_the_same_methods_and_one_for_each_tool():
    blocking, asynchronous = ({n for n in dir(kind) if n[0] != "_"} for kind in (Otus, AsyncOtus))
    assert blocking == asynchronous
    assert {name.removeprefix("browser_") for name in public_tools()} <= blocking


def test_the_tool_list_is_small_and_sound():
    tools = listing(offered_tools(core_only=False))
    assert len(json.dumps({"tools": tools})) <= MAX_LISTING_CHARS
    assert 10 <= len(offered_tools(core_only=True)) <= 16
    for tool in tools:
        assert tool["description"], tool["name"]
        jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])


def test_a_compact_schema_keeps_fields_named_like_keywords():
    class Part(BaseModel):
        title: str

    class Whole(BaseModel):
        default: int = 0
        parts: list[Part] | None = Field(None, description="some")

    part = {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]}
    assert compact_schema(Whole)["properties"] == {
        "default": {"type": "integer", "default": 0},
        "parts": {"type": "array", "items": part, "description": "some"},
    }
