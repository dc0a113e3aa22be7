"""A list of listeners, for events inside one process."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")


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
