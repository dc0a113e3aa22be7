"""A recipe by demonstration: what a person does in a tab, heard as events and folded into steps."""
