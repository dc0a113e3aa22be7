"""Framing and message shapes. No I/O."""
