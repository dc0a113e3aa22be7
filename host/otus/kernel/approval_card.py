"""What the owner is shown of an intent. Every text is the page's or Otus's own, and redacted."""

from __future__ import annotations

from typing import Any

from otus.kernel.scope import Scope
from otus.policy.bodies import shown_body, shown_fields
from otus.policy.intent import Deed, Intent
from otus.policy.outgoing import Outgoing
from otus.policy.redaction import Redactor
from otus.policy.typed_text import is_named_key
from otus.policy.writes import kind_of

MAX_SHOWN_VALUES = 60
MAX_SHOWN_CHARS = 2_000
MAX_SHOWN_REQUESTS = 10


def card_for(intent: Intent, scope: Scope | None, redactor: Redactor) -> dict[str, Any]:
    def shown(text: str) -> str:
        text = redactor.text(text)
        extra = len(text) - MAX_SHOWN_CHARS
        return f"{text[:MAX_SHOWN_CHARS]}… ({extra:,} more characters)" if extra > 0 else text

    fields = list(intent.values.items())
    values = {shown(name): shown(value) for name, value in fields[:MAX_SHOWN_VALUES]}
    if len(fields) > MAX_SHOWN_VALUES:
        values["…"] = f"{len(fields) - MAX_SHOWN_VALUES} more fields"
    requests = [
        {
            "method": request.method,
            "url": shown(request.url.partition("?")[0]),
            "operation": shown(kind_of(request).operation),
            "content": shown(_content(request, redactor)),
        }
        for request in intent.requests
    ]
    return {
        "control": shown(describe_control(intent)),
        "context": shown(intent.control.context if intent.control else ""),
        "selected": shown(intent.around.records) if intent.around.selected else "",
        "values": values,
        "detail": "" if intent.deed is Deed.ENTER_SECRET else shown(intent.detail),
        "after": intent.after and intent.after.value,
        "requests": requests,
        "scope": scope and {"title": shown(scope.title), "lines": list(map(shown, scope.lines))},
    }


def describe_control(intent: Intent) -> str:
    """Such as `button "Pay"`, or `Enter in textbox "Amount"`."""
    if (control := intent.control) is None:
        return ""
    name = control.name or control.text
    named = f'{control.role or "element"} "{name[:200]}"' if name else control.role or "element"
    if not control.key:
        return named
    return f"{control.key if is_named_key(control.key) else 'a key'} in {named}"


def _content(request: Outgoing, redactor: Redactor) -> str:
    parts = (shown_fields(request.query, redactor), shown_body(request, redactor))
    return "\n".join(filter(None, parts))
