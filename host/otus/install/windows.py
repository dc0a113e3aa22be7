"""What only Windows needs: the registry, an .exe launcher and an access list."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform != "win32":
    raise ImportError("This module is for Windows.")

import winreg

import win32api
import win32security
from distlib.scripts import ScriptMaker

from otus.errors import StorageFailed


def read_key(key: str) -> str | None:
    with suppress(FileNotFoundError):
        return winreg.QueryValue(winreg.HKEY_CURRENT_USER, key)
    return None


def write_key(key: str, value: str) -> None:
    winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, value)


def delete_key(key: str) -> None:
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)


def write_program(path: Path, script: str) -> None:
    """Make an .exe that runs `script` in this Python as pip does, even over a running one."""
    maker = ScriptMaker(None, str(path.parent))
    maker.variants = {""}
    maker.script_template = script.replace("%", "%%")
    maker.make(f"{path.stem} = unused:unused")


def path_in_batch(program: str, folder: Path) -> str:
    """How a batch file in `folder` names the program, in ASCII, which every code page reads alike.

    A relative path leaves out the user's name, which is the likely trouble.
    """
    ways: list[str] = [win32api.GetShortPathName(program).replace("%", "%%")]
    with suppress(ValueError):  # it is on another drive
        ways.insert(0, "%~dp0" + os.path.relpath(program, folder).replace("%", "%%"))
    for way in ways:
        if way.isascii():
            return way
    raise StorageFailed(
        f"A batch file cannot name {program}. Put Python's environment in a folder whose name "
        "has only English letters, and install again."
    )


def restrict_to_user(folder: Path) -> None:
    """Replace the inherited access list with one for the user and the system, handed down."""
    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
    user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
    rules = f"D:P(A;OICI;FA;;;{win32security.ConvertSidToStringSid(user)})(A;OICI;FA;;;SY)"
    descriptor = win32security.ConvertStringSecurityDescriptorToSecurityDescriptor(
        rules, win32security.SDDL_REVISION_1
    )
    try:
        win32security.SetNamedSecurityInfo(
            str(folder),
            win32security.SE_FILE_OBJECT,
            win32security.DACL_SECURITY_INFORMATION
            | win32security.PROTECTED_DACL_SECURITY_INFORMATION,
            None,
            None,
            descriptor.GetSecurityDescriptorDacl(),
            None,
        )
    except win32security.error as error:
        raise StorageFailed(
            f"Otus cannot keep other users out of {folder}: {error.strerror} "
            "Set OTUS_HOME to a folder of your own on an NTFS drive."
        ) from error
