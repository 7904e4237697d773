"""Running jobs in worker processes, where one that dies takes only its own job with it.

The standard pools fail every waiting job, or hang, when a worker is killed.
"""

import multiprocessing
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, NamedTuple, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


class Died(NamedTuple):
    """Stands for the result of a job whose process ended. A negative `exit_code` is a signal."""

    exit_code: int | None


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], most: int
) -> Iterator[tuple[int, Result | Died]]:
    """Yields each job's index and result as it ends. `work`, the jobs and the results must pickle."""
    with closing(Crew(work, most)) as crew:
        yield from crew.run(jobs)


class Crew(Generic[Job, Result]):
    """Up to `most` workers that stay between batches of jobs, until `close`."""

    def __init__(self, work: Callable[[Job], Result], most: int) -> None:
        self._work, self._most = work, most
        self._busy: dict[Connection, tuple[_Worker, int]] = {}
        self._idle: list[_Worker] = []

    def run(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Result | Died]]:
        """As `run_all`. Take every result before starting another batch."""
        waiting, busy, idle = deque(enumerate(jobs)), self._busy, self._idle
        while waiting or busy:
            while waiting and len(busy) < self._most:
                index, job = waiting.popleft()
                worker = idle.pop() if idle else _Worker(self._work)
                busy[worker.pipe] = worker, index
                with suppress(OSError):  # If it has died, reading will say so.
                    worker.pipe.send(job)
            ready = wait(list(busy))
            for pipe in [pipe for pipe in busy if pipe in ready]:
                worker, index = busy.pop(pipe)
                try:
                    result = pipe.recv()
                    idle.append(worker)
                except (EOFError, OSError):
                    result = Died(worker.wait())
                yield index, result

    def close(self) -> None:
        workers = self._idle + [worker for worker, _ in self._busy.values()]
        self._idle, self._busy = [], {}
        for worker in workers:
            worker.process.terminate()
        for worker in workers:
            worker.wait()


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        # A forked worker starts with everything imported, but forking is safe only here and with no threads.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(work, theirs, self.pipe), daemon=True)
        self.process.start()
        theirs.close()

    def wait(self) -> int | None:
        self.process.join()
        self.pipe.close()
        code: int | None = self.process.exitcode
        return code


def _serve(work: Callable[[Any], Any], pipe: Connection, parents_end: Connection) -> None:
    # With this copy closed, the pipe ends when the parent does.
    parents_end.close()
    # The parent answers Ctrl-C by terminating us, and an exit lets a job remove its temporary files.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    with suppress(EOFError, OSError):
        while True:
            pipe.send(work(pipe.recv()))
