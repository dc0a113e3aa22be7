"""JSON-RPC methods, one module to a subject."""
