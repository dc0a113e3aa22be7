# shellcheck shell=sh
# System packages for the demo and the tests. Needs installers/environment.sh.

# The package that holds a program, by package manager.
package_of() {
  case "$manager:$1" in
    apt-get:chromedriver) echo chromium-driver ;;
    pacman:chromedriver) echo chromium ;;
    apt-get:Xvfb) echo xvfb ;;
    dnf:Xvfb) echo xorg-x11-server-Xvfb ;;
    pacman:Xvfb) echo xorg-server-xvfb ;;
    dnf:dbus-run-session) echo dbus-daemon ;;
    *:dbus-run-session) echo dbus ;;
    *:gnome-keyring-daemon) echo gnome-keyring ;;
    *) echo "$1" ;;
  esac
}

# install_programs PROGRAM...: asks first on a terminal, and names the command where it cannot act.
install_programs() {
  for manager in apt-get dnf pacman none; do has "$manager" && break; done
  packages=$(for program in "$@"; do printf ' %s' "$(package_of "$program")"; done)
  case "$manager" in
    apt-get)
      line="apt-get update -qq && DEBIAN_FRONTEND=noninteractive"
      line="$line apt-get install -qq --no-install-recommends$packages"
      ;;
    dnf) line="dnf install -y$packages" ;;
    pacman) line="pacman -S --needed --noconfirm$packages" ;;
    *) fail "Install these, then run this again: $*. Chrome or Edge can stand in for chromium." ;;
  esac
  if [ "$1" = chromium ] && grep -qs '^ID=ubuntu' /etc/os-release; then
    fail "Ubuntu's Chromium is a Snap, which cannot start Otus. Install the .deb package of" \
      "Google Chrome or Microsoft Edge, then run this again."
  fi
  by_hand="Run this as root, then try again: $line"
  if [ -t 0 ]; then
    printf 'Install%s with %s? [y/N] ' "$packages" "$manager" >&2
    read -r answer
    case "$answer" in [yY]*) ;; *) fail "$by_hand" ;; esac
  else
    echo "Installing$packages with $manager" >&2
  fi
  if [ "$(id -u)" = 0 ]; then
    sh -c "$line" >/dev/null
  elif [ -t 0 ]; then
    sudo sh -c "$line" >/dev/null
  else
    sudo -n sh -c "$line" >/dev/null
  fi || fail "$by_hand"
}

# has_browser ENVIRONMENT: whether Otus finds a browser that it can start.
has_browser() {
  "$1/bin/python" -c 'from otus.cdp.launch import find_browser; find_browser()' 2>/dev/null
}
