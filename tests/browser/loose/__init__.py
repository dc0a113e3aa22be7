"""Pages, and beside each file of them the loosely worded goals for those pages."""
