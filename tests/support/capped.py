"""Running a function in a child process, under a cap on time and memory. POSIX only."""

import os
import pickle
import resource
import signal
import traceback
import warnings
from dataclasses import dataclass
from pathlib import Path

_BLOCKED_FOR = 20  # Times the cap on CPU, for a child that waits for ever.


@dataclass
class Run:
    value: object
    fault: str | None
    seconds: float
    megabytes: float


def capped(function, seconds, memory):
    """`seconds` is CPU time, and `memory` is bytes over what this process holds. A warning is a fault."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            _cap(seconds, memory)
            with os.fdopen(writer, "wb") as pipe:
                pickle.dump(_tried(function), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        said = pipe.read()
    _, status, usage = os.wait4(child, 0)
    value, fault = pickle.loads(said) if said else (None, f"ended by {os.waitstatus_to_exitcode(status)}")
    return Run(value, fault, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def _cap(seconds, memory):
    def late(*_):
        raise KeyboardInterrupt(f"over {seconds} s")  # No `except Exception` takes it.

    for each in (signal.SIGXCPU, signal.SIGALRM):
        signal.signal(each, late)
    signal.alarm(seconds * _BLOCKED_FOR)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 2))
    if "ASAN_OPTIONS" not in os.environ:  # The sanitizer reserves terabytes of addresses.
        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (held + memory, held + memory))
    warnings.simplefilter("error", RuntimeWarning)


def _tried(function):
    try:
        return function(), None
    except BaseException as error:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if "bonesmith/" in each.filename]
        where = " < ".join(
            f"{each.filename.rpartition('bonesmith/')[2]}:{each.lineno}" for each in frames[:-4:-1]
        )
        return None, f"{type(error).__name__}: {str(error)[:100]} at {where}"
