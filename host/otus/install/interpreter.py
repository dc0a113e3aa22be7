"""Which Pythons can run Otus. The installer imports this into any Python that it finds."""

from __future__ import annotations

import sys
import sysconfig
from pathlib import PureWindowsPath

OLDEST = (3, 11)
_CODE_INTEGRITY = r"SYSTEM\CurrentControlSet\Control\CI\Policy"


def why_unsuitable() -> str | None:
    if sys.version_info < OLDEST:
        return f"it is Python {sys.version.split()[0]}"
    if is_from_store(sys.base_prefix):
        return "it is the Microsoft Store's, whose files and registry keys no browser can see"
    if sys.implementation.name != "cpython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "it is not the usual build, for which Otus's libraries are made"
    if sys.maxsize < 2**32:
        return "it is a 32-bit build"
    return None


def is_from_store(prefix: str) -> bool:
    return "windowsapps" in PureWindowsPath(prefix.lower()).parts


def has_smart_app_control() -> bool:
    """True also while Windows only evaluates it, since it may then turn it on at any time."""
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _CODE_INTEGRITY) as key:
                return bool(winreg.QueryValueEx(key, "VerifiedAndReputablePolicyState")[0])
        except OSError:
            pass
    return False
