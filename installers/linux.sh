#!/bin/sh
# Installs or upgrades Otus for the current user. Arguments go to `otus install`.
set -eu
checkout=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$checkout/installers/environment.sh"

install_for_user "$@"
