from otus.errors import OtusError
from otus.sdk.async_client import AsyncOtus
from otus.sdk.client import Otus
from otus.sdk.results import Reply, Run

__all__ = ["AsyncOtus", "Otus", "OtusError", "Reply", "Run"]
__version__: str
