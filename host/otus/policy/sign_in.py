"""Whether an address is a step of signing in. It decides wording and waiting, never access."""

from __future__ import annotations

import re
from urllib.parse import parse_qs, urlsplit

# Query parameters of OAuth and OpenID Connect, SAML, WS-Federation and OpenID 2.
_PROTOCOL_PARAMETERS = {"redirect_uri", "response_type", "samlrequest", "wtrealm", "openid.mode"}
_PROVIDER_HOST = re.compile(r"(accounts?|adfs|auth|id|idp|identity|log[io]n|signin|sso|sts)[.-]")
_SIGN_IN_PATH = re.compile(
    r"\b(log[-_]?[io]n|sign[-_]?[io]n|sso|oauth2?|oidc|saml2?|auth|authori[sz]e|authenticate|mfa|2fa)\b"
)


def is_sign_in_url(url: str) -> bool:
    address = urlsplit(url.lower())
    return bool(
        _PROTOCOL_PARAMETERS & parse_qs(address.query).keys()
        or _PROVIDER_HOST.match(address.hostname or "")
        or _SIGN_IN_PATH.search(address.path)
    )
