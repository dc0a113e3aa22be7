"""The Browser port and its two transports."""
