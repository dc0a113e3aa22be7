"""Otus does web tasks in the browser that a person already uses."""

__version__ = "0.1.0"
