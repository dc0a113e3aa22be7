"""The built-in planner: English in, steps out. It sees no page."""
