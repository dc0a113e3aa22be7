#!/bin/sh
# Installs Otus into .otus-env and runs the demo. Arguments go to `otus demo`.
set -eu
checkout=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$checkout/installers/environment.sh"
. "$checkout/scripts/packages.sh"

install_into "$checkout/.otus-env" "$checkout"
[ -n "${OTUS_BROWSER:-}" ] || has_browser "$checkout/.otus-env" || install_programs chromium
exec "$checkout/.otus-env/bin/otus" demo "$@"
