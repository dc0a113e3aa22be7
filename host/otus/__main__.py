"""`python -m otus` is the `otus` command."""

from otus.cli.main import main

raise SystemExit(main())
