"""Where this platform keeps a user's caches, and whether anyone else can write to a folder."""

import os
import sys


def default() -> str:
    """Return gridpath's folder among the user's caches. It may not exist yet."""
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Caches")
    else:
        base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(base, "gridpath")


def is_private(directory: str) -> bool:
    """Return whether this user owns it and no other can write it. Raise OSError if it is absent."""
    if sys.platform == "win32":
        return _admits_only(_descriptor(directory), _user())
    status = os.stat(directory)
    return status.st_uid == os.geteuid() and not status.st_mode & 0o022


# These Windows accounts may write to a private folder. The first two can take over any file anyway,
# as root can, and the last two stand for the folder's owner.
_TRUSTED = (
    bytes.fromhex("0101 000000000005 12000000"),  # SYSTEM
    bytes.fromhex("0102 000000000005 20000000 20020000"),  # Administrators
    bytes.fromhex("0101 000000000003 00000000"),  # CREATOR OWNER
    bytes.fromhex("0101 000000000003 04000000"),  # OWNER RIGHTS
)
# These rights let an account change a folder. In order, they are to write, append, delete a child,
# delete, change the access list and change the owner, and then GENERIC_ALL and GENERIC_WRITE.
_WRITING = 0x2 | 0x4 | 0x40 | 0x10000 | 0x40000 | 0x80000 | 0x10000000 | 0x40000000
_DENIES = 1  # An access entry of this type denies its rights.


def _admits_only(descriptor: bytes, user: bytes) -> bool:
    """Return whether a self-relative SECURITY_DESCRIPTOR lets only trusted accounts write.

    Rights that apply only to the files inside the folder count too.
    """

    def number(at: int, size: int) -> int:
        return int.from_bytes(descriptor[at : at + size], "little")

    def is_trusted(at: int) -> bool:
        return descriptor.startswith((user, *_TRUSTED), at)

    owner, access_list = number(4, 4), number(16, 4)
    if not (owner and is_trusted(owner) and access_list):  # With no list, anyone may write.
        return False
    entry = access_list + 8
    for _ in range(number(access_list + 4, 2)):
        may_write = descriptor[entry] != _DENIES and number(entry + 4, 4) & _WRITING
        if may_write and not is_trusted(entry + 8):
            return False
        entry += number(entry + 2, 2)
    return True


if sys.platform == "win32":
    import ctypes

    _OWNER_AND_LIST, _OWN_TOKEN, _TOKEN_USER = 0x1 | 0x4, ctypes.c_void_p(-4), 1
    _ROOM = 1 << 17  # An access list takes at most 64 KiB, so any answer fits in this.
    _security = ctypes.WinDLL("advapi32", use_last_error=True)

    def _ask(function: str, *arguments: object) -> ctypes.Array[ctypes.c_char]:
        answer, size = ctypes.create_string_buffer(_ROOM), ctypes.c_ulong()
        if not _security[function](*arguments, answer, _ROOM, ctypes.byref(size)):
            raise ctypes.WinError(ctypes.get_last_error())
        return answer

    def _descriptor(directory: str) -> bytes:
        # A link has its own access list, so follow it to the real folder.
        return _ask("GetFileSecurityW", os.path.realpath(directory), _OWNER_AND_LIST).raw

    def _user() -> bytes:
        answer = _ask("GetTokenInformation", _OWN_TOKEN, _TOKEN_USER)
        identifier = ctypes.c_void_p.from_buffer(answer)
        return ctypes.string_at(identifier, _security.GetLengthSid(identifier))
