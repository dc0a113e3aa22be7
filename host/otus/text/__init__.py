"""The one reader each of dates, numbers, and yes and no, and the one way to compare names."""
