#!/bin/sh
# Runs tests/windows with a Windows Python under Wine. Arguments go to pytest.
set -eu
CDPATH='' cd -- "$(dirname -- "$0")/.."
. installers/environment.sh
. scripts/packages.sh
for program in wine micromamba x86_64-w64-mingw32-ld; do
  has "$program" || fail "Install $program, then run this again."
done

stage=$PWD/.wine-env
export WINEPREFIX="$stage/prefix" WINEDEBUG=-all LC_ALL=C.UTF-8
python="$stage/Pythön 李"
if [ ! -d "$python" ]; then
  micromamba create -qy -p "$stage/python" --platform win-64 -c conda-forge python=3.11
  mv "$stage/python" "$python"
  wine winecfg -v win10
  python3 -m venv "$stage/tools"
  "$stage/tools/bin/pip" install --quiet uv
fi
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -f "$library" ] ||
  x86_64-w64-mingw32-ld --shared --entry 0 -o "$library" tests/windows/bcryptprimitives.def
"$stage/tools/bin/uv" pip install --quiet --python-platform windows --python-version 3.11 \
  --target "$python/Lib/site-packages" --reinstall-package otus . pytest pytest-timeout

trap 'wineserver --kill' EXIT
wine "$python/python.exe" -m pytest -q -p no:cacheprovider --confcutdir tests/windows \
  tests/windows "$@" </dev/null
