"""One declaration per tool, grouped by subject."""
