"""Where a palace is, who owns it, and where its owner listens. Standard library only."""

from __future__ import annotations

import os
import stat
import sys

from mempalace.core.errors import PalaceError

_LONGEST_ADDRESS = 100
"""macOS allows a socket's path 103 bytes."""


def palace_path(given: str | os.PathLike[str] | None) -> str:
    named = given or os.environ.get("MEMPALACE_PALACE_PATH") or "~/.mempalace/palace"
    return os.path.realpath(os.path.expanduser(named))


def inaccessible(palace: str, error: OSError) -> PalaceError:
    is_full = "No space left" in str(error)
    return PalaceError(
        "disk_full" if is_full else "palace_unavailable",
        f"The palace {palace} cannot be opened: {'the disk is full' if is_full else error}.",
        "Make it a folder that you can write to, or name another with --palace or MEMPALACE_PALACE_PATH.",
    )


class Lock:
    """Whoever holds this file's lock owns the palace. The file holds the address of the owner's socket."""

    def __init__(self, palace: str, descriptor: int | None = None) -> None:
        self.palace = palace
        self.path = os.path.join(palace, "keeper.lock")
        if descriptor is None:
            os.makedirs(palace, mode=0o700, exist_ok=True)
            if not os.path.exists(self.path) and set(os.listdir(palace)) <= {"palace.yaml", "keeper.lock"}:
                os.chmod(palace, 0o700)
            descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600)
        self.descriptor = descriptor

    def try_take(self) -> bool:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(self.descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(self.descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            return False
        return True

    def close(self) -> None:
        os.close(self.descriptor)

    def is_in_place(self) -> bool:
        """False once the palace has been deleted or replaced."""
        try:
            return os.path.samestat(os.stat(self.path), os.fstat(self.descriptor))
        except OSError:
            return False

    def recorded_address(self) -> str | None:
        """None also for the address in a copied palace, which leads to the keeper of the original."""
        address = os.fsdecode(os.pread(self.descriptor, 512, 0)).partition("\n")[0]
        return address if os.path.basename(address) == self._socket_name() else None

    def new_address(self) -> str:
        """Chooses one and records it. Only the holder of the lock may."""
        for base in (os.environ.get("XDG_RUNTIME_DIR"), "/tmp", os.environ.get("TMPDIR"), self.palace):
            folder = os.path.join(base or "", f"mempalace-{os.getuid()}")
            address = os.path.join(folder, self._socket_name())
            if os.path.isabs(address) and len(os.fsencode(address)) <= _LONGEST_ADDRESS and _make_private(folder):
                if address != self.recorded_address():
                    os.pwrite(self.descriptor, os.fsencode(address) + b"\n", 0)
                return address
        raise PermissionError("no private folder for a socket")

    def _socket_name(self) -> str:
        identity = os.fstat(self.descriptor)
        return f"{identity.st_dev:x}-{identity.st_ino:x}.sock"


def _make_private(folder: str) -> bool:
    try:
        if not os.path.lexists(folder):
            os.mkdir(folder, 0o700)
    except FileExistsError:
        pass
    except OSError:
        return False
    found = os.lstat(folder)
    is_ours = stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077
    return is_ours and os.access(folder, os.W_OK)
