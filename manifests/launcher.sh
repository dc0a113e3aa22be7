#!/bin/sh
# Written by `otus install`. Browsers start this with a bare PATH, so every path is absolute.
export OTUS_HOME=$home
exec $python -P -c 'import sys; from otus.daemon.relay import main; sys.exit(main())' "$$@"
