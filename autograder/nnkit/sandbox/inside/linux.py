"""Linux's walls. The server shuts itself away from the files once; each child then loses the rest."""

import contextlib
import errno
import os
import shutil
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nnkit.sandbox.inside.readable import UNUSED

# No account has this id, so it owns nothing.
_UNPRIVILEGED_ID = 65533
_CLONE_THREAD = 0x10000
_DEVICES = ["/dev/null", "/dev/urandom"]

# Left out on purpose: anything that makes a process, socket or link, sends a signal,
# or changes a file's mode, owner, times or attributes. Landlock does not cover several of these.
_SYSCALLS = """
    read write readv writev pread64 pwrite64 sendto recvfrom close lseek ftruncate fsync fdatasync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir unlink unlinkat rmdir rename renameat dup dup2 dup3 poll ppoll select pselect6
    mmap munmap mremap mprotect madvise brk futex set_robust_list rseq sched_yield
    sched_getaffinity rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    alarm setitimer clock_gettime clock_getres clock_nanosleep gettimeofday time times getrusage
    getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
"""


def raise_wall(
    name: str, home: Path, readable: list[Path], listed: list[Path]
) -> tuple[str, Callable[[], None]]:
    """Gives the scratch folder, and what a child must call. Without seccomp the network stays open."""
    import landlockpy
    import seccompy

    if not seccompy.supported():
        raise OSError("the kernel has no seccomp")
    scratch, syscall_filter = home / "scratch", _syscall_filter()
    if name.startswith("landlock"):
        if not landlockpy.supported():
            raise OSError("the kernel has no Landlock")
        _landlock(scratch, readable, listed)
        return str(scratch), syscall_filter.load
    if os.geteuid():
        raise OSError("the grader has to be root")
    _copy_into(home, readable)
    os.chown(scratch, _UNPRIVILEGED_ID, _UNPRIVILEGED_ID)
    os.chroot(home)
    os.setgroups([])
    os.setgid(_UNPRIVILEGED_ID)
    os.setuid(_UNPRIVILEGED_ID)
    return "/scratch", syscall_filter.load


def _landlock(scratch: Path, readable: list[Path], listed: list[Path]) -> None:
    from landlockpy import AccessFS, Ruleset

    reading = AccessFS.READ_FILE | AccessFS.READ_DIR
    writing = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    with Ruleset() as rules:
        for path in readable:
            rules.allow_path(path, reading if path.is_dir() else AccessFS.READ_FILE)
        # Importing has to list these folders. What is in them stays unreadable.
        for folder in [Path(os.__file__).parent, *listed]:
            rules.allow_path(folder, AccessFS.READ_DIR)
        for device in _DEVICES:
            rules.allow_path(device, AccessFS.READ_FILE)
        rules.allow_path(os.devnull, writing)
        making = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REFER
        removing = AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
        rules.allow_path(scratch, reading | writing | making | removing)
        rules.restrict()


def _copy_into(home: Path, readable: list[Path]) -> None:
    """Make `home` a root folder for an unprivileged user, holding copies of `readable` alone.

    Another user id is not enough by itself: a checkout or an installed package is world-readable.
    """
    unused = shutil.ignore_patterns(*UNUSED)
    for path in readable:
        copy = home / path.relative_to("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(
                path, copy, ignore=unused, ignore_dangling_symlinks=True, dirs_exist_ok=True
            )
        else:
            shutil.copy2(path, copy)
    (home / "dev").mkdir(exist_ok=True)
    for device in _DEVICES:
        with contextlib.suppress(OSError):
            os.mknod(f"{home}{device}", stat.S_IFCHR, os.stat(device).st_rdev)
            os.chmod(f"{home}{device}", 0o666 if device == os.devnull else 0o444)
    # Root's umask may have left the originals unreadable to anyone else.
    for folder, _, files in os.walk(home):
        os.chmod(folder, 0o755)
        for file in files if Path(folder).parent != home else ():
            os.chmod(Path(folder, file), 0o644)


def _syscall_filter() -> Any:
    import fcntl
    import termios

    from seccompy import Action, ArgCmp, CmpOp, Filter

    rules = Filter(default=Action.ERRNO | errno.EPERM)
    for name in _SYSCALLS.split():
        # Newer architectures lack the older calls.
        with contextlib.suppress(ValueError):
            rules.allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        with contextlib.suppress(ValueError):
            # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only to read.
            rules.allow(name, args=[ArgCmp(flags, CmpOp.MASKED_EQ, 0, os.O_TRUNC)])
            for mode in (os.O_WRONLY, os.O_RDWR):
                rules.allow(name, args=[ArgCmp(flags, CmpOp.MASKED_EQ, mode, os.O_ACCMODE)])
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        with contextlib.suppress(ValueError):
            # The grader has to be able to look inside a folder, and to empty it.
            rules.allow(name, args=[ArgCmp(mode, CmpOp.MASKED_EQ, stat.S_IRWXU, stat.S_IRWXU)])
    # Other commands, such as F_SETOWN, can signal another process.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        rules.allow("fcntl", args={1: command})
    # SQLite locks its files.
    for command in (fcntl.F_GETLK, fcntl.F_SETLK):
        rules.allow("fcntl", args={1: command})
    rules.allow("ioctl", args={1: termios.FIOCLEX})
    rules.errno("ioctl", errno.ENOTTY)
    rules.allow("prlimit64", args={0: 0, 2: 0})
    rules.allow("clone", args=[ArgCmp(0, CmpOp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)])
    # A filter cannot see clone3's flags. ENOSYS makes the C library use clone instead.
    rules.errno("clone3", errno.ENOSYS)
    assert rules.program, "compiled here once, not in every child"
    return rules
