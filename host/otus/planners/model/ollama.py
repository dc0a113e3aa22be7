"""Ollama's own chat API.

Pydantic AI uses its OpenAI-compatible one. That cannot set the context, drops the start of a long
prompt without saying so, and overrides the temperature that a model's makers chose.
"""

from __future__ import annotations

from dataclasses import dataclass

import httpx2
from pydantic import BaseModel
from pydantic_ai.exceptions import ModelConnectionError, ModelHTTPError, UnexpectedModelBehavior

from otus.planners.model.choice import Choice
from otus.planners.model.completion import Completion, Ending, Json, Listener
from otus.planners.model.prompt import Prompt


class _Message(BaseModel):
    content: str = ""


class _Reply(BaseModel):
    message: _Message
    done_reason: str = ""
    prompt_eval_count: int = 0
    eval_count: int = 0


@dataclass(frozen=True)
class Ollama:
    choice: Choice
    http: httpx2.AsyncClient

    async def complete(
        self, prompt: Prompt, schema: Json, max_tokens: int | None, listener: Listener | None
    ) -> Completion:
        name, url = self.choice.name, self.choice.base_url.removesuffix("/v1") + "/api/chat"
        body = self._body(prompt, schema, max_tokens) | {"stream": bool(listener)}
        text, last = "", None
        try:
            async with self.http.stream("POST", url, json=body) as response:
                if not response.is_success:
                    said = (await response.aread()).decode(errors="replace")
                    raise ModelHTTPError(response.status_code, name, said, headers=response.headers)
                async for line in response.aiter_lines():  # a whole reply is one line
                    last = _Reply.model_validate_json(line)
                    text += last.message.content
                    if listener:
                        listener(text)
        except httpx2.HTTPError as error:
            raise ModelConnectionError(name, str(error)) from error
        if last is None:
            raise UnexpectedModelBehavior("The reply is empty")
        return Completion(text, self._ending(last), last.prompt_eval_count, last.eval_count)

    def _body(self, prompt: Prompt, schema: Json, max_tokens: int | None) -> Json:
        user: Json = {"role": "user", "content": f"{prompt.stable}\n\n{prompt.changing}"}
        if prompt.image:
            user["images"] = [prompt.image.base64]
        limit = {"num_predict": max_tokens} if max_tokens else {}
        return {
            "model": self.choice.name,
            "messages": [{"role": "system", "content": prompt.system}, user],
            "format": schema,
            "truncate": False,  # refuse a prompt that does not fit
            "shift": False,  # stop when the reply fills the context, rather than forget the goal
            "options": {"num_ctx": self.choice.context_tokens, **limit},
        }

    def _ending(self, reply: _Reply) -> Ending:
        context = self.choice.context_tokens
        # A version from before `truncate` cuts the prompt to the context, and answers.
        if reply.prompt_eval_count >= context:
            return "overflow"
        if reply.done_reason != "length":
            return "complete"
        return "overflow" if reply.prompt_eval_count > reply.eval_count else "cut_off"
