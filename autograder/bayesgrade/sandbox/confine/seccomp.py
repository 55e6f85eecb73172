"""System calls that a worker gives up: those that reach past its user id or its file list."""

import errno
import os
import struct
from collections.abc import Iterable
from functools import cache

from bayesgrade.sandbox.confine.kernel import address, syscall

# Each call's number on x86_64, then on aarch64, which lacks those marked "-".
_TABLE = """
    socket 41 198  socketpair 53 199  connect 42 203  bind 49 200
    setsid 112 157  setpgid 109 154  clone 56 220  clone3 435 435  unshare 272 97  setns 308 268
    ptrace 101 117  process_vm_readv 310 270  process_vm_writev 311 271  pidfd_getfd 438 438
    process_madvise 440 440  perf_event_open 298 241  bpf 321 280  userfaultfd 323 282
    io_uring_setup 425 425  io_uring_enter 426 426  io_uring_register 427 427
    memfd_create 319 279  memfd_secret 447 447  fallocate 285 47  truncate 76 45
    shmget 29 194  shmat 30 196  shmctl 31 195  semget 64 190  semop 65 193  semctl 66 191
    semtimedop 220 192  msgget 68 186  msgsnd 69 189  msgrcv 70 188  msgctl 71 187
    mq_open 240 180  mq_unlink 241 181  add_key 248 217  request_key 249 218  keyctl 250 219
    inotify_add_watch 254 27  fanotify_init 300 262  open_by_handle_at 304 265  syslog 103 116
    prlimit64 302 261  setpriority 141 140  ioprio_set 251 30  sched_setaffinity 203 122
    sched_setscheduler 144 119  sched_setparam 142 118  sched_setattr 314 274
    kill 62 129  tkill 200 130  tgkill 234 131  rt_sigqueueinfo 129 138
    rt_tgsigqueueinfo 297 240  pidfd_send_signal 424 424  fcntl 72 25  ioctl 16 29
    chmod 90 -  fchmod 91 52  fchmodat 268 53  fchmodat2 452 452
    chown 92 -  fchown 93 55  lchown 94 -  fchownat 260 54
    utime 132 -  utimes 235 -  futimesat 261 -  utimensat 280 88
    setxattr 188 5  lsetxattr 189 6  fsetxattr 190 7  setxattrat 463 463  file_setattr 469 469
    removexattr 197 14  lremovexattr 198 15  fremovexattr 199 16  removexattrat 466 466
    seccomp 317 277  prctl 157 167  mmap 9 222
"""
_MACHINES = {"x86_64": (1, 0xC000003E), "aarch64": (2, 0xC00000B7)}
_COLUMN, _ARCHITECTURE = _MACHINES.get(os.uname().machine, (0, 0))
_WORDS = _TABLE.split()
_NUMBERS = {
    name: int(number)
    for name, number in zip(_WORDS[::3], _WORDS[_COLUMN::3], strict=True)
    if number.isdigit()
}
SUPPORTED = bool(_COLUMN) and struct.calcsize("P") == 8

_DENIED = """
    socket connect bind setsid setpgid unshare setns ptrace process_vm_readv process_vm_writev
    pidfd_getfd process_madvise perf_event_open bpf userfaultfd io_uring_setup io_uring_enter
    io_uring_register shmget shmat shmctl semget semop semctl semtimedop msgget msgsnd msgrcv msgctl
    mq_open mq_unlink add_key request_key keyctl inotify_add_watch fanotify_init open_by_handle_at
    syslog setpriority ioprio_set truncate
"""
_ON_ITSELF_ONLY = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
_METADATA = """
    chown fchown lchown fchownat utime utimes futimesat utimensat setxattr lsetxattr fsetxattr
    setxattrat file_setattr removexattr lremovexattr fremovexattr removexattrat
"""
_CHMODS = "chmod fchmod fchmodat fchmodat2"

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x45, 0x06
_ALLOW, _NOTIFY, _PRETEND = 0x7FFF0000, 0x7FC00000, 0x00050000
_DENY, _UNKNOWN = _PRETEND | errno.EPERM, _PRETEND | errno.ENOSYS

Rule = tuple[str, list[bytes]]
"""Names of system calls, and the instructions that decide them."""


@cache
def general(*, shared_uid: bool, chmod: bool) -> bytes:
    """Landlock does not guard a file's mode, owner or times, which a worker could change if it
    shares the marker's user id. Those calls then only seem to succeed, so copying still works.
    """
    pretended = f"{_METADATA} {'' if chmod else _CHMODS}" if shared_uid else ""
    new_user_namespace, clone_parent = 0x10000000, 0x8000
    stream, sequenced = 1, 5
    type_into_terminal = (0x5412, 0x541C)
    set_owner, set_file_flags = (0x8901, 0x8902), (0x40086602, 0x401C5820, 0x40087602)
    preallocate = (0x40305828, 0x4030582A, 0x40305839)
    bad_ioctls = (*type_into_terminal, *set_owner, *set_file_flags, *preallocate)
    clone = [_argument(0), _op(_IF_ANY_BIT, new_user_namespace | clone_parent, 0, 1)]
    shared_and_anonymous = 0x01 | 0x20
    mmap = [_argument(3), _op(_AND, shared_and_anonymous)]
    return _program(
        # Such memory counts towards no limit, and can be kept without being resident.
        ("mmap", [*mmap, *_among((shared_and_anonymous,), _PRETEND | errno.ENOMEM, _ALLOW)]),
        (_DENIED, [_op(_RETURN, _DENY)]),
        (pretended, [_op(_RETURN, _PRETEND)]),
        # Libraries fall back to older calls when these seem not to exist.
        ("clone3 memfd_create memfd_secret", [_op(_RETURN, _UNKNOWN)]),
        ("fallocate", [_op(_RETURN, _PRETEND | errno.EOPNOTSUPP)]),
        ("clone", [*clone, _op(_RETURN, _DENY), _op(_RETURN, _ALLOW)]),
        # A pair of datagram sockets could send to any address.
        ("socketpair", [_argument(1), _op(_AND, 0xF), *_among((stream, sequenced), _ALLOW, _DENY)]),
        (_ON_ITSELF_ONLY, [_argument(0), *_among((0,), _ALLOW, _DENY)]),
        ("ioctl", [_argument(1), *_among(bad_ioctls, _DENY, _ALLOW)]),
        # A process that is not dumpable hides its open files from the watchdog.
        ("prctl", [_argument(0), *_among((4,), _DENY, _ALLOW)]),
    )


def chmods(*, notify: bool) -> bytes:
    return _program(
        (_CHMODS, [_op(_RETURN, _NOTIFY if notify else _PRETEND)]),
        # A listener of the program's own could let the calls through.
        ("seccomp", [_op(_RETURN, _DENY)]),
    )


def signals(leader: int) -> bytes:
    """For a worker that nothing else keeps from signalling the marker."""
    set_owner = (8, 15)
    return _program(
        ("kill", [_argument(0), *_among((0, leader, -leader), _ALLOW, _DENY)]),
        ("tgkill", [_argument(0), *_among((leader,), _ALLOW, _DENY)]),
        ("tkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal", [_op(_RETURN, _DENY)]),
        ("fcntl", [_argument(1), *_among(set_owner, _DENY, _ALLOW)]),
    )


def install(program: bytes, *, listen: bool = False) -> int:
    """Filter this thread and all that it starts. With `listen`, give the listener's descriptor."""
    header = struct.pack("HP", len(program) // 8, address(program))
    return syscall(_NUMBERS["seccomp"], 1, 8 if listen else 0, header)


def _program(*rules: Rule) -> bytes:
    # Another architecture's calls, and x32's, have other numbers, and would slip through.
    code = [_op(_LOAD, 4), _op(_IF_EQUAL, _ARCHITECTURE, 1, 0), _op(_RETURN, _UNKNOWN)]
    code += [_op(_LOAD, 0), _op(_IF_AT_LEAST, 0x40000000, 0, 1), _op(_RETURN, _UNKNOWN)]
    for names, decision in rules:
        numbers = [_NUMBERS[name] for name in names.split() if name in _NUMBERS]
        code += [*_jumps(numbers, len(decision)), *decision] if numbers else []
    return b"".join([*code, _op(_RETURN, _ALLOW)])


def _among(values: Iterable[int], then: int, otherwise: int) -> list[bytes]:
    return [*_jumps(list(values), 1), _op(_RETURN, then), _op(_RETURN, otherwise)]


def _jumps(values: list[int], past: int) -> list[bytes]:
    """Go on if the loaded word is one of `values`; if not, skip `past` instructions."""
    last = len(values) - 1
    return [_op(_IF_EQUAL, v, last - at, past if at == last else 0) for at, v in enumerate(values)]


def _argument(place: int) -> bytes:
    """Load an argument's low word, which is all that the kernel reads of an `int`."""
    return _op(_LOAD, 16 + 8 * place)


def _op(code: int, operand: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_true, if_false, operand & 0xFFFFFFFF)
