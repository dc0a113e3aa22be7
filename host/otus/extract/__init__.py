"""Rows and text out of HTML, with no model. The browser tools and the static ones share it."""
