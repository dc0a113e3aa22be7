#!/bin/sh
# Installs what the tests need, then runs every check and every test.
# --quick leaves out the tests that start a browser.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")/.."
checkout=$PWD
. installers/environment.sh
. scripts/packages.sh

case "$*" in
  '') quick=false ;;
  --quick) quick=true ;;
  *) fail "Usage: sh scripts/test.sh [--quick]" ;;
esac

# Each copy records what was installed, so that a second run installs nothing.
if ! cmp -s pyproject.toml .venv/pyproject.installed; then
  install_into .venv --editable '.[dev]'
  cp pyproject.toml .venv/pyproject.installed
fi
PATH=$PWD/.venv/bin:$PATH
# The tests start Otus hundreds of times, and Python may have been told to keep no bytecode.
python -m compileall -q host

programs="npm"
$quick || programs="$programs chromedriver Xvfb xdotool gnome-keyring-daemon dbus-run-session"
set --
$quick || has_browser .venv || set -- chromium
for program in $programs; do has "$program" || set -- "$@" "$program"; done
[ $# = 0 ] || install_programs "$@"

if ! cmp -s package-lock.json node_modules/package-lock.installed; then
  npm ci --no-audit --no-fund --loglevel=error
  cp package-lock.json node_modules/package-lock.installed
fi

failed=
check() {
  printf '\n== %s\n' "$*"
  "$@" || failed="$failed
  $*"
}

check ruff format --check
check ruff check
check mypy
check mypy --platform win32 --cache-dir .mypy_cache/win32
check lint-imports
check npx --no -- biome check --error-on-warnings
check npx --no -- tsc
check sh scripts/scan_secrets.sh
if $quick; then
  check pytest -q -n 2 tests/unit
else
  # A third worker fills the time that the others spend waiting out deadlines.
  check pytest -q -n 3 --dist worksteal --durations 10
  check pytest -q -n 3 --dist worksteal --transport direct tests/browser
fi

[ -z "$failed" ] || fail "
Failed:$failed"
printf '\nAll checks passed.\n'
