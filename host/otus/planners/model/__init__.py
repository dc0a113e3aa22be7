"""The model planner: one turn gives many steps, and the page decides whether they worked."""
