"""`otus mcp`, through the official Python client."""

from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from tests.rig.installed import OTUS


@asynccontextmanager
async def mcp_client(installed, *options):
    server = StdioServerParameters(command=OTUS, args=["mcp", *options], env=installed.env)
    async with Client(server) as client:
        yield client


async def text_of(client, tool, /, **arguments):
    """The text of a call that must succeed."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.content[0].text
