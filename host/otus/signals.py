"""Events inside one process: a list of listeners, and the latest of a kind."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")
_moments = itertools.count(1)


class Signal(Generic[T]):
    def __init__(self) -> None:
        self._listeners: list[Callable[[T], object]] = []

    def __len__(self) -> int:
        return len(self._listeners)

    def connect(self, listener: Callable[[T], object]) -> Callable[[], None]:
        """Add a listener, and return the function that removes it."""
        self._listeners.append(listener)
        return lambda: self.disconnect(listener)

    def disconnect(self, listener: Callable[[T], object]) -> None:
        self._listeners.remove(listener)

    @contextmanager
    def connected(self, listener: Callable[[T], object]) -> Iterator[None]:
        disconnect = self.connect(listener)
        try:
            yield
        finally:
            disconnect()

    def emit(self, value: T) -> None:
        for listener in tuple(self._listeners):
            listener(value)


class Latest(Generic[T]):
    """The latest event of one kind. Whoever began at some moment asks what came since."""

    def __init__(self) -> None:
        self._value: T | None = None
        self._at = 0

    def note(self, value: T) -> None:
        self._value, self._at = value, moment()

    def since(self, began: int) -> T | None:
        return self._value if self._at > began else None


def moment() -> int:
    """A point in the order of events. Unlike a clock, it never gives the same one twice."""
    return next(_moments)
