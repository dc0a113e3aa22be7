# shellcheck shell=sh
# Shared by the installers and the scripts: a private Python environment for Otus.

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

find_python() {
  for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$python"
      return
    fi
  done
  fail "Otus needs Python 3.11 or newer. Install it from python.org or with your package" \
    "manager, then run this again."
}

# install_into FOLDER PIP_ARGUMENT...
install_into() {
  environment=$1
  shift
  if ! "$environment/bin/python" -m pip --version >/dev/null 2>&1; then
    python=$(find_python)
    "$python" -m venv --clear "$environment" ||
      fail "Python could not make $environment. On Debian and Ubuntu, install python3-venv."
  fi
  echo "Installing Otus into $environment" >&2
  "$environment/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2
}

# install_for_user FOLDER CHECKOUT OTUS_INSTALL_ARGUMENT...
install_for_user() {
  install_into "$1" "$2"
  otus=$1/bin/otus
  shift 2
  mkdir -p "$HOME/.local/bin"
  ln -sf "$otus" "$HOME/.local/bin/otus"
  case ":$PATH:" in
    *":$HOME/.local/bin:"*) ;;
    *) echo "To use the otus command, add $HOME/.local/bin to your PATH." >&2 ;;
  esac
  "$otus" install "$@"
}
