"""A stand-in for OpenAI's sign-in service and for the API that a ChatGPT plan may use.

It is written from developers.openai.com/siwc and from others' notes on it (docs/models.md says
which), and refuses whatever those forbid. It has never been compared with the real service.
"""

import base64
import hashlib
import html
import json
import re
import secrets
import time
from urllib.parse import parse_qsl, urlencode

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

from tests.rig.model import answer, turn
from tests.rig.site import Response, Site

PLAN_SCOPE = "chatgpt.tokens.use.direct"
SCOPES = {"openid", "profile", "email", "offline_access", "resource.invoke", PLAN_SCOPE}
UNSUPPORTED = {
    *("background", "conversation", "max_output_tokens", "max_tool_calls", "metadata"),
    *("moderation", "multi_agent", "previous_response_id", "prompt", "prompt_cache_retention"),
    *("safety_identifier", "temperature", "top_logprobs", "top_p", "truncation", "user"),
}
MODELS = [
    {"slug": "internal", "display_name": "Internal", "visibility": "hide"},
    {"slug": "plan-large", "display_name": "Plan Large", "visibility": "list"},
    {"slug": "plan-small", "display_name": "Plan Small", "visibility": "list"},
]


def refusal(status, code):
    return answer({"error": {"code": code, "message": code, "param": None}}, status)


def stream(*events):
    lines = (
        f"event: {event['type']}\ndata: {json.dumps({**event, 'sequence_number': number})}\n\n"
        for number, event in enumerate(events)
    )
    return Response("".join(lines), headers={"Content-Type": []})  # as users report of the real one


def _event(kind, **fields):
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": "m", "output": []}
    status = "in_progress" if kind == "created" else kind
    return {"type": f"response.{kind}", "response": {**response, "status": status, **fields}}


def failed_stream(code):
    return stream(_event("created"), _event("failed", error={"code": code, "message": code}))


def reply_stream(text, *, completed=True):
    place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": []}
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    return stream(
        _event("created"),
        {"type": "response.output_item.added", "output_index": 0, "item": item},
        {"type": "response.output_text.delta", "delta": text, "logprobs": [], **place},
        *([_event("completed", usage=usage)] if completed else []),
    )


class ChatGPT(Site):
    """Its attributes decide what it does next. `breaches` lists the rules that were broken."""

    def __init__(self):
        super().__init__()
        self.url = self.origin("127.0.0.1")
        self.env = {"OTUS_CHATGPT_URL": self.url}
        self._published = RSAKey.generate_key(auto_kid=True)
        self._codes, self._clients = {}, {}
        self.access_tokens, self.refresh_tokens = set(), {}
        self.restore()
        routes = {
            "/.well-known/openid-configuration": self._configuration,
            "/.well-known/jwks.json": lambda _: answer(
                KeySet([self._published]).as_dict(private=False)
            ),
            "/api/accounts/authorize": self._authorize,
            "/api/accounts/oauth/token": self._token,
            "/api/accounts/oauth/revoke": self._revoke,
            "/v1/models": lambda it: self._turn_away(it) or answer({"models": MODELS}),
            "/v1/responses": lambda it: self._turn_away(it) or self._respond(it),
        }
        for path, handler in routes.items():
            self.route(handler, "127.0.0.1", path)

    def restore(self):
        self.who, self.scopes, self.lifetime, self.is_down = "ada", SCOPES, 3_600, False
        self.signing_key, self.claims = self._published, {}
        self.replies, self.bodies, self.visits, self.breaches = [], [], [], []
        self.refreshes = 0

    def _breach(self, rules):
        if broken := [rule for rule, is_kept in rules.items() if not is_kept]:
            self.breaches += broken
            return answer({"error": "invalid_request", "error_description": broken[0]}, 400)
        return None

    def _configuration(self, _):
        paths = {
            "authorization_endpoint": "/api/accounts/authorize",
            "token_endpoint": "/api/accounts/oauth/token",
            "revocation_endpoint": "/api/accounts/oauth/revoke",
            "jwks_uri": "/.well-known/jwks.json",
        }
        return answer({"issuer": self.url} | {name: self.url + it for name, it in paths.items()})

    def _authorize(self, request):
        asked = dict(parse_qsl(request.query))
        self.visits.append(asked)
        is_new, address = asked["client_id"] == "dynamic_agent_client", asked["redirect_uri"]
        if breach := self._breach(
            {
                "an issued client id": is_new or asked["client_id"] in self._clients,
                "a name only when registering": ("agent_name_hint" in asked) == is_new,
                "a host id": asked.get("ext_agent_host_id", "").startswith("urn:uuid:"),
                "the callback": re.fullmatch(r"http://127\.0\.0\.1:\d+/auth/callback", address),
                "every scope": set(asked["scope"].split()) == SCOPES,
                "the resource": asked.get("resource") == f"{self.url}/v1",
                "a code": asked["response_type"] == "code",
                "PKCE": asked.get("code_challenge_method") == "S256",
                "a state and a nonce": asked.get("state") and asked.get("nonce"),
            }
        ):
            return breach
        client = f"oaiapp_{secrets.token_hex(4)}" if is_new else asked["client_id"]
        self._clients[client] = self.who
        self._codes[code := secrets.token_hex(8)] = asked | {"client_id": client}
        allowed = {"code": code} | ({"client_id": client} if is_new else {})
        back = f"{address}?{urlencode({'state': asked['state']})}"
        links = (
            f'<a href="{back}&amp;{html.escape(urlencode(result))}">{name}</a>'
            for name, result in (("Allow", allowed), ("Deny", {"error": "access_denied"}))
        )
        return Response("<title>Sign in</title>" + " ".join(links))

    def _token(self, request):
        if self.is_down:
            return answer({"detail": "Unavailable"}, 503)
        form = dict(parse_qsl(request.body.decode()))
        rules = {
            "the resource": form.get("resource") == f"{self.url}/v1",
            "no secret": "client_secret" not in form and "Authorization" not in request.headers,
            "no scope": "scope" not in form,
        }
        if form["grant_type"] == "refresh_token":
            self.refreshes += 1
            if self.refresh_tokens.pop(form["refresh_token"], None) != form["client_id"]:
                return refusal(401, "refresh_token_reused")
            return self._breach(rules) or self._grant(form["client_id"])
        asked = self._codes.pop(form["code"], None)
        if not asked:
            return answer({"error": "invalid_grant"}, 400)
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        rules |= {
            "the verifier": base64.urlsafe_b64encode(digest).decode().rstrip("=")
            == asked["code_challenge"],
            "the issued client id": form["client_id"] == asked["client_id"],
            "the same callback": form["redirect_uri"] == asked["redirect_uri"],
        }
        return self._breach(rules) or self._grant(form["client_id"], nonce=asked["nonce"])

    def _grant(self, client, **claims):
        access, refresh = secrets.token_urlsafe(1_200), secrets.token_urlsafe(100)
        self.access_tokens.add(access)
        self.refresh_tokens[refresh] = client
        claims |= {"iss": self.url, "aud": [client], "exp": int(time.time()) + 3_600}
        claims |= {"sub": self.who, "email": f"{self.who}@example.org", **self.claims}
        identity = jwt.encode(
            {"alg": "RS256", "kid": self._published.kid}, claims, self.signing_key
        )
        tokens = {"access_token": access, "refresh_token": refresh, "id_token": identity}
        terms = {
            "token_type": "Bearer",
            "expires_in": self.lifetime,
            "scope": " ".join(self.scopes),
        }
        return answer(tokens | terms)

    def _revoke(self, request):
        if self.is_down:
            return answer({"detail": "Unavailable"}, 503)
        form = dict(parse_qsl(request.body.decode()))
        is_own = self.refresh_tokens.pop(form["token"], None) == form.get("client_id")
        rules = {"its own token": is_own, "the hint": form["token_type_hint"] == "refresh_token"}
        return self._breach(rules) or Response()

    def _turn_away(self, request):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        return None if token in self.access_tokens else answer({"detail": "Unauthorized"}, 401)

    def _respond(self, request):
        self.bodies.append(body := json.loads(request.body))
        rules = {
            "a stream that is not stored": (body.get("stream"), body.get("store")) == (True, False),
            "no unsupported field": not UNSUPPORTED & body.keys(),
            "no system message": all(each.get("role") != "system" for each in body["input"]),
        }
        reply = self._breach(rules) or (self.replies.pop(0) if self.replies else turn())
        return reply if isinstance(reply, Response) else reply_stream(json.dumps(reply))
