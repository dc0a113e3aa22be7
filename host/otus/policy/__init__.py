"""Grants, modes, risk and redaction, as pure functions over plain data."""
