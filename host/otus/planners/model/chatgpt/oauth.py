"""OpenAI's OAuth service for open-source clients, through Authlib. These calls block.

The flow is at https://developers.openai.com/siwc/token-sharing-open-source.
"""

from __future__ import annotations

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.httpx_client import OAuth2Client
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from pydantic import BaseModel, Field

from otus import __version__
from otus.errors import ModelFailed
from otus.planners.model.choice import CHATGPT_STAND_IN, PROVIDERS

ISSUER = CHATGPT_STAND_IN or "https://auth.openai.com"
RESOURCE = PROVIDERS["chatgpt"].base_url
REGISTERING = "dynamic_agent_client"  # in place of a client id, it has OpenAI issue one
PLAN_SCOPE = "chatgpt.tokens.use.direct"
SCOPE = f"openid profile email offline_access resource.invoke {PLAN_SCOPE}"
REQUEST_SECONDS = 20
CLOCK_SKEW_SECONDS = 300

_SPENT_GRANT = {
    *("invalid_grant", "invalid_refresh_token", "token_expired"),
    *("refresh_token_expired", "refresh_token_invalidated", "refresh_token_reused"),
}


class GrantRefused(Exception):
    """The code or refresh token is no good, and only a new sign-in helps."""


class Tokens(BaseModel):
    access_token: str = Field(min_length=1, repr=False)
    refresh_token: str = Field("", repr=False)
    expires_at: float = Field(default_factory=lambda: time.time() + 3_600)


class Grant(Tokens):
    scope: str = ""
    id_token: str = Field("", repr=False)


class _Endpoints(BaseModel):
    authorization_endpoint: str
    token_endpoint: str
    revocation_endpoint: str
    jwks_uri: str


class Attempt:
    """One visit to the sign-in page, and the secrets that tie its answer to this process."""

    def __init__(self, redirect_uri: str, client_id: str, **parameters: str) -> None:
        self._redirect_uri = redirect_uri
        self._verifier, self._nonce = secrets.token_urlsafe(48), secrets.token_urlsafe(24)
        if not client_id:
            parameters["agent_name_hint"] = "Otus"
        with _service(client_id or REGISTERING) as (client, endpoints):
            self.url, self.state = client.create_authorization_url(
                endpoints.authorization_endpoint,
                code_verifier=self._verifier,
                redirect_uri=redirect_uri,
                scope=SCOPE,
                resource=RESOURCE,
                nonce=self._nonce,
                **parameters,
            )

    def exchange(self, code: str, client_id: str) -> tuple[Grant, dict[str, Any]]:
        """The tokens, and the verified claims about whose they are."""
        with _service(client_id) as (client, endpoints):
            answer = client.fetch_token(
                endpoints.token_endpoint,
                grant_type="authorization_code",
                code=code,
                code_verifier=self._verifier,
                redirect_uri=self._redirect_uri,
                resource=RESOURCE,
            )
            grant = Grant.model_validate(dict(answer))
            keys = KeySet.import_key_set(_get(client, endpoints.jwks_uri))
            claims = jwt.decode(grant.id_token, keys, algorithms=["RS256"]).claims
            jwt.JWTClaimsRegistry(
                leeway=CLOCK_SKEW_SECONDS,
                iss={"essential": True, "value": ISSUER},
                aud={"essential": True, "value": client_id},
                nonce={"essential": True, "value": self._nonce},
                sub={"essential": True},
                exp={"essential": True},
            ).validate(claims)
        return grant, claims


def refresh(client_id: str, refresh_token: str) -> Tokens:
    with _service(client_id) as (client, endpoints):
        answer = client.refresh_token(endpoints.token_endpoint, refresh_token, resource=RESOURCE)
        return Tokens.model_validate(dict(answer))


def revoke(client_id: str, refresh_token: str) -> None:
    with _service(client_id) as (client, endpoints):
        url = endpoints.revocation_endpoint
        client.revoke_token(url, refresh_token, "refresh_token").raise_for_status()


def _get(client: OAuth2Client, url: str) -> Any:
    return client.request("GET", url, withhold_token=True).raise_for_status().json()


@contextmanager
def _service(client_id: str) -> Iterator[tuple[OAuth2Client, _Endpoints]]:
    try:
        with OAuth2Client(
            client_id,
            token_endpoint_auth_method="none",
            revocation_endpoint_auth_method="none",
            code_challenge_method="S256",
            headers={"user-agent": f"Otus/{__version__}"},
            verify=httpx2.create_ssl_context(),
            timeout=REQUEST_SECONDS,
            trust_env=not CHATGPT_STAND_IN,
        ) as client:
            listed = _get(client, f"{ISSUER}/.well-known/openid-configuration")
            yield client, _Endpoints.model_validate(listed)
    except AuthlibBaseError as error:
        said: Any = error.error  # OpenAI's errors come both as a code and as an object
        code = said.get("code") if isinstance(said, dict) else said
        if code in _SPENT_GRANT:
            raise GrantRefused from None
        raise _failed(f"refused ({str(code)[:80]})", "request") from None
    except httpx2.HTTPStatusError as error:
        raise _failed(f"answered {error.response.status_code}", "busy") from None
    except httpx2.HTTPError as error:
        why = str(error) or type(error).__name__
        raise _failed(f"could not be reached ({why})", "unreachable") from None
    except (JoseError, ValueError, KeyError):  # their text may quote a token
        raise _failed("gave an answer that Otus could not verify", "malformed") from None


def _failed(how: str, reason: str) -> ModelFailed:
    return ModelFailed(f"OpenAI's sign-in service {how}. Try again later.", reason=reason)
