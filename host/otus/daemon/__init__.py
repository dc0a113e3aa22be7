"""The composition root, the loopback servers and the relay."""
