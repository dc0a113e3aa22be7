"""Step and Target: what planners, sessions and recipes all speak."""
