#!/bin/sh
# Installs what the tests need, then runs the checks and the tests.
# --quick leaves out the tests that start a browser. --thorough adds the slowest tests.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")/.."
checkout=$PWD
. installers/environment.sh
. scripts/packages.sh

quick=false thorough=false
case "$*" in
  '') ;;
  --thorough) thorough=true ;;
  --quick) quick=true ;;
  *) fail "Usage: sh scripts/test.sh [--quick | --thorough]" ;;
esac

# The system's packages come while pip works, unless there is a question to ask.
programs="npm"
$quick || programs="$programs chromedriver Xvfb xdotool gnome-keyring-daemon dbus-run-session"
set --
for program in $programs; do has "$program" || set -- "$@" "$program"; done
installing=
if [ $# != 0 ] && [ -t 0 ]; then
  install_programs "$@"
elif [ $# != 0 ]; then
  install_programs "$@" &
  installing=$!
fi

# Each copy records what was installed, so that a second run installs nothing.
if ! cmp -s pyproject.toml .venv/pyproject.installed; then
  install_into .venv --editable '.[dev]'
  cp pyproject.toml .venv/pyproject.installed
fi
PATH=$PWD/.venv/bin:$PATH
# The tests start Otus hundreds of times, and Python may have been told to keep no bytecode.
python -m compileall -q host

[ -z "$installing" ] || wait $installing
$quick || has_browser .venv || install_programs chromium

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

# The slowest check goes on beside the others.
mypy --platform win32 --cache-dir .mypy_cache/win32 >.venv/mypy-win32.log 2>&1 &
windows_types=$!
types_for_windows() { wait $windows_types || ! cat .venv/mypy-win32.log; }

check ruff format --check
check ruff check
check mypy
check lint-imports
check npx --no -- biome check --error-on-warnings
check npx --no -- tsc
check sh scripts/scan_secrets.sh
check types_for_windows
if $quick; then
  check pytest -q -n 2 tests/unit
elif $thorough; then
  check pytest -q -n 4 --dist worksteal
  check pytest -q -n 3 --dist worksteal --transport direct tests/browser
else
  # Further workers fill the time that the others spend waiting out deadlines.
  check pytest -q -n 4 --dist worksteal -m 'not thorough' --durations 10
  # The transports differ in frames, workers, popups, downloads and how requests are paused.
  check pytest -q -n 3 --dist worksteal --transport direct tests/browser/test_fence.py \
    tests/browser/engine/test_frames.py tests/browser/engine/test_workers.py \
    tests/browser/engine/test_pdfs.py
fi

[ -z "$failed" ] || fail "
Failed:$failed"
printf '\nAll checks passed.\n'
