"""Planners turn a goal into steps. They may read the page, and never give it input."""
