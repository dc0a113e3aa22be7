"""A model server that plays back a script, in any provider's wire format."""

import json

from tests.rig.site import Response


def step(action, label="", value="", **more):
    return {"action": action, "label": label, "value": value, **more}


def turn(*steps, then="done", memo=""):
    return {"memo": memo, "steps": list(steps), "then": then}


def answer(body, status=200, **headers):
    headers = {name.replace("_", "-"): text for name, text in headers.items()}
    return Response(json.dumps(body), status, {"Content-Type": "application/json", **headers})


def failure(status, message, **headers):
    error = {"type": "error", "code": status, "message": message}
    return answer({"type": "error", "error": error}, status, **headers)


def _chat_completion(text, ending):
    message = {"content": None, "refusal": text} if ending == "refused" else {"content": text}
    reason = "length" if ending == "cut_off" else "stop"
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": reason}
    return {
        "id": "gen-1",
        "object": "chat.completion",
        "created": 1_800_000_000,
        "model": "m",
        "provider": "Host",
        "choices": [choice | {"native_finish_reason": reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def _anthropic_message(text, ending):
    reasons = {"complete": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [thought, {"type": "text", "text": text}],
        "stop_reason": reasons.get(ending, ending),
        "usage": {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 10},
    }


def _gemini_content(text, ending):
    reason = {"complete": "STOP", "cut_off": "MAX_TOKENS", "refused": "SAFETY"}[ending]
    content = {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": text}]}
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 4, "thoughtsTokenCount": 6}
    return {
        "candidates": [{"content": content, "finishReason": reason, "index": 0}],
        "usageMetadata": usage | {"totalTokenCount": 110},
        "modelVersion": "m",
    }


def _ollama_chat(text, ending):
    is_cut_off = ending == "cut_off"
    return {
        "model": "m",
        "message": {"role": "assistant", "content": text, "thinking": "Hm."},
        "done": True,
        "done_reason": "length" if is_cut_off else "stop",
        "prompt_eval_count": 100,
        "eval_count": 16_000 if is_cut_off else 10,
    }


def _chat_events(pieces):
    def chunk(delta, reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return _chat_completion("", "complete") | {
            "object": "chat.completion.chunk",
            "choices": [choice | {"native_finish_reason": reason}],
            "usage": None,
        }

    yield from (chunk({"role": "assistant", "content": piece}) for piece in pieces)
    yield chunk({}, "stop") | {"usage": _chat_completion("", "complete")["usage"]}


def _anthropic_events(pieces):
    empty = _anthropic_message("", "complete") | {"content": [], "stop_reason": None}
    yield {"type": "message_start", "message": empty}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    for piece in pieces:
        delta = {"type": "text_delta", "text": piece}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    ending = {"delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 10}}
    yield {"type": "message_delta", **ending}
    yield {"type": "message_stop"}


def _gemini_events(pieces):
    for piece in pieces:
        yield {"candidates": [{"content": {"role": "model", "parts": [{"text": piece}]}}]}
    yield _gemini_content("", "complete")


def _ollama_events(pieces):
    yield from ({"message": {"content": piece}, "done": False} for piece in pieces)
    yield _ollama_chat("", "complete")


def _server_sent(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


_STREAMS = {"anthropic": _anthropic_events, "gemini": _gemini_events}
_WIRES = {
    "anthropic": ("/v1/messages", _anthropic_message),
    "gemini": ("/v1/models/m:generateContent", _gemini_content),
    "ollama": ("/api/chat", _ollama_chat),
}


class ScriptedModel:
    """A reply is JSON data, text, a `Response`, or a function from the prompt to one of those."""

    def __init__(self, site, provider="compatible"):
        self.provider = provider
        self.replies = []
        self.requests = []
        path, self._body = _WIRES.get(provider, ("/v1/chat/completions", _chat_completion))
        site.route(self._answer, "127.0.0.1", path)
        site.route(self._answer, "127.0.0.1", path.replace(":generate", ":streamGenerate"))
        self.base_url = site.origin("127.0.0.1") + "/v1"

    @property
    def bodies(self):
        return [json.loads(request.body) for request in self.requests]

    @property
    def prompts(self):
        contents = (
            body["contents"][-1]["parts"] if "contents" in body else body["messages"][-1]["content"]
            for body in self.bodies
        )
        return [
            content
            if isinstance(content, str)
            else "\n\n".join(part["text"] for part in content if "text" in part)
            for content in contents
        ]

    def will(self, *replies):
        self.replies += replies

    def completion(self, text, ending="complete"):
        return answer(self._body(text, ending))

    def stream(self, pieces):
        """`pieces` of text are sent as they come, so a generator may wait between them."""
        if self.provider == "ollama":
            lines = (json.dumps(event) + "\n" for event in _ollama_events(pieces))
            return Response(lines, headers={"Content-Type": "application/x-ndjson"})
        events = _STREAMS.get(self.provider, _chat_events)(pieces)
        return Response(map(_server_sent, events), headers={"Content-Type": "text/event-stream"})

    def _answer(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if self.replies else failure(400, "The script has ended")
        if callable(reply):
            reply = reply(self.prompts[-1])
        if isinstance(reply, Response):
            return reply
        text = reply if isinstance(reply, str) else json.dumps(reply)
        is_streamed = json.loads(request.body).get("stream") or ":stream" in request.path
        return self.stream([text]) if is_streamed else self.completion(text)
