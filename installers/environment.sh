# shellcheck shell=sh
# Shared by the installers and the scripts: a Python for Otus. Needs $checkout.

fetched=${XDG_DATA_HOME:-$HOME/.local/share}/otus-python

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

# Sets $python to the first one that will do, and $reasons to why the others will not.
find_python() {
  reasons=
  for python in python3 python3.15 python3.14 python3.13 python3.12 python3.11 python \
    /opt/homebrew/bin/python3 "$fetched"/cpython-*/bin/python3; do
    has "$python" || continue
    # shellcheck disable=SC2154
    reason=$("$python" -I "$checkout/installers/install.py" --check 2>&1) && return
    case "$reason" in *"will not do"*) reasons="$reasons$reason
" ;; esac
  done
  return 1
}

fetch_python() {
  uv=uv
  if ! has uv; then
    scratch=$(mktemp -d)
    uv=$scratch/uv
    curl --fail --silent --show-error --location --output "$scratch/get-uv.sh" \
      https://astral.sh/uv/install.sh || return
    UV_UNMANAGED_INSTALL=$scratch sh "$scratch/get-uv.sh" >&2 || return
  fi
  "$uv" python install --no-bin --install-dir "$fetched" 3.13 >&2 || return
  [ "$uv" = uv ] || rm -r "$scratch"
}

# Sets $python, and offers to download one if none will do.
choose_python() {
  find_python && return
  printf '%sOtus needs Python 3.11 or newer.\n' "$reasons" >&2
  by_hand="Install Python from python.org or with your package manager, then run this again."
  answer=${OTUS_GET_PYTHON:-}
  if [ -z "$answer" ] && [ -t 0 ]; then
    printf 'Download one into %s with uv, from astral.sh? [y/N] ' "$fetched" >&2
    read -r answer
  fi
  case "$answer" in
    [yY]*) ;;
    *) fail "$by_hand Or set OTUS_GET_PYTHON=yes to have one downloaded." ;;
  esac
  if ! fetch_python || ! find_python; then fail "The download failed. $by_hand"; fi
}

# install_into FOLDER PIP_ARGUMENT...
install_into() {
  choose_python
  "$python" -I "$checkout/installers/install.py" --into "$@"
}

# install_for_user OTUS_INSTALL_ARGUMENT...
install_for_user() {
  choose_python
  exec "$python" -I "$checkout/installers/install.py" "$@"
}
