"""A model server that plays back a script, in either provider's wire format."""

import json

from tests.rig.site import Response


def step(action, label="", value="", **more):
    return {"action": action, "label": label, "value": value, **more}


def turn(*steps, then="done", memo=""):
    return {"memo": memo, "steps": list(steps), "then": then}


def failure(status, message, **headers):
    body = json.dumps({"type": "error", "error": {"type": "error", "message": message}})
    return Response(body, status, {name.replace("_", "-"): text for name, text in headers.items()})


class ScriptedModel:
    """A reply is JSON data, text, a `Response`, or a function from the prompt to one of those."""

    def __init__(self, site, provider="compatible"):
        self.provider = provider
        self.replies = []
        self.requests = []
        path = "/v1/messages" if provider == "anthropic" else "/v1/chat/completions"
        site.route(self._answer, "127.0.0.1", path)
        self.base_url = site.origin("127.0.0.1") + "/v1"

    @property
    def bodies(self):
        return [json.loads(request.body) for request in self.requests]

    @property
    def prompts(self):
        contents = (body["messages"][-1]["content"] for body in self.bodies)
        return [
            content if isinstance(content, str) else "\n\n".join(part["text"] for part in content)
            for content in contents
        ]

    def will(self, *replies):
        self.replies += replies

    def completion(self, text, ending="complete"):
        if self.provider == "anthropic":
            reason = {"complete": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}[ending]
            usage = {"input_tokens": 40, "cache_read_input_tokens": 60, "output_tokens": 10}
            content = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]
            return Response(json.dumps({"content": content, "stop_reason": reason, "usage": usage}))
        message = {"content": None, "refusal": text} if ending == "refused" else {"content": text}
        choice = {"message": message, "finish_reason": "length" if ending == "cut_off" else "stop"}
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        return Response(json.dumps({"choices": [choice], "usage": usage}))

    def _answer(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if self.replies else failure(400, "The script has ended")
        if callable(reply):
            reply = reply(self.prompts[-1])
        if isinstance(reply, Response):
            return reply
        return self.completion(reply if isinstance(reply, str) else json.dumps(reply))
