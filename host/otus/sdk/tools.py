"""One method per tool. Written by scripts/generate.py from the registry: do not edit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

R = TypeVar("R")


class Tools(ABC, Generic[R]):
    """`R` is a reply for `Otus`, and a coroutine that gives one for `AsyncOtus`."""

    @abstractmethod
    def call(self, tool: str, /, **arguments: Any) -> R: ...
