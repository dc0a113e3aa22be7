"""A scripted turn, which is text or a tool with its arguments, as each maker's API streams it."""

import itertools
import json

_numbers = itertools.count()


def _events(*events):
    return "".join(f"event: {it['type']}\ndata: {json.dumps(it)}\n\n" for it in events)


def anthropic(turn):
    if isinstance(turn, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}
    else:
        name = f"mcp__otus__{turn[0]}"
        block = {"type": "tool_use", "id": f"toolu_{next(_numbers)}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(turn[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{next(_numbers)}", "type": "message", "role": "assistant"}
    ending = {"stop_reason": "end_turn" if isinstance(turn, str) else "tool_use"}
    return _events(
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    )


def openai(turn):
    if isinstance(turn, str):
        content = [{"type": "output_text", "text": turn}]
        item = {"type": "message", "role": "assistant", "content": content}
    else:
        call = {"namespace": "mcp__otus", "name": turn[0], "arguments": json.dumps(turn[1])}
        item = {"type": "function_call", "call_id": f"call_{next(_numbers)}", **call}
    response = {"id": f"resp_{next(_numbers)}"}
    return _events(
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    )


def gemini(turn):
    if isinstance(turn, str):
        part = {"text": turn}
    else:
        part = {"functionCall": {"name": f"mcp_otus_{turn[0]}", "args": turn[1]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return f"data: {json.dumps({'candidates': [candidate]})}\n\n"
