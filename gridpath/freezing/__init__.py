"""The hook that PyInstaller finds through the entry point `pyinstaller40`."""

import os


def hook_folders() -> list[str]:
    return [os.path.dirname(__file__)]
