"""Registering the native host with browsers, and checking the result."""
