"""A system keychain of the test's own."""

import os
import signal
import subprocess
from contextlib import contextmanager


@contextmanager
def real_keychain(folder):
    """The environment of a session bus whose gnome-keyring is unlocked."""
    (folder / "run").mkdir(mode=0o700)
    folders = {"XDG_RUNTIME_DIR": str(folder / "run"), "XDG_DATA_HOME": str(folder / "data")}
    script = (
        "printf test | gnome-keyring-daemon --foreground --unlock --components=secrets >&2 & "
        "until dbus-send --session --print-reply --dest=org.freedesktop.DBus / "
        "org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets >/dev/null 2>&1; "
        'do sleep 0.05; done; echo "$DBUS_SESSION_BUS_ADDRESS"; cat'
    )
    with subprocess.Popen(
        ["dbus-run-session", "--", "sh", "-c", script],
        env=os.environ | folders | {"HOME": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as bus:
        address = bus.stdout.readline().strip()
        try:
            yield {"DBUS_SESSION_BUS_ADDRESS": address, "PYTHON_KEYRING_BACKEND": None}
        finally:
            os.killpg(bus.pid, signal.SIGKILL)
