"""One module to a verb: a docstring, `configure(parser)` and `run(args)`."""
