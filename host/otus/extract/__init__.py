"""Structured data from HTML, with no browser and no model."""
