"""The built-in planner: a grammar of plain instructions, grounded on the live page."""
