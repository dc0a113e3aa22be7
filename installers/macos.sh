#!/bin/sh
# Installs or upgrades Otus for the current user. Arguments go to `otus install`.
set -eu
checkout=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
. "$checkout/installers/environment.sh"

# Not in the checkout: macOS keeps a browser from starting programs in Documents or Downloads.
install_for_user "$HOME/Library/Application Support/otus-program" "$checkout" "$@"
