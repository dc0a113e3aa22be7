"""Otus does web tasks in the browser that a person already uses."""

__version__ = "0.1.0"

# Found late, so that the relay and quick verbs do not pay for them. __init__.pyi has the types.
_HOMES = {
    "AsyncOtus": "otus.sdk.async_client",
    "Otus": "otus.sdk.client",
    "OtusError": "otus.errors",
    "Reply": "otus.sdk.results",
    "Run": "otus.sdk.results",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'otus' has no attribute {name!r}")
    return getattr(__import__(_HOMES[name], fromlist=[name]), name)
