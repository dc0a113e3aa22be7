"""Planners, the run loop and recipe replay."""
