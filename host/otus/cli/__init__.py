"""The `otus` command."""
