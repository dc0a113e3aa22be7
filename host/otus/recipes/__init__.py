"""Recipes: saving a run, its parameters, replay and batches."""
