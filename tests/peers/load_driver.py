"""What the Python loads share: the worker's process, the pace of the jobs, and the orders of load_bullmq.js."""
import ctypes
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from queue import SimpleQueue

PR_SET_PDEATHSIG = 1

# The worker's processes write one byte for each job that has finished.
finished_reader, finished_writer = os.pipe()


def report_finished() -> None:
    os.write(finished_writer, b".")


def kill_forks_with_their_parents() -> None:
    """Covers the processes that the worker forks too: its pool, its scheduler and its work horses."""
    if sys.platform != "linux":
        return
    prctl = ctypes.CDLL(None).prctl
    parent = 0

    def remember_parent() -> None:
        nonlocal parent
        parent = os.getpid()

    def follow_parent() -> None:
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)

    os.register_at_fork(before=remember_parent, after_in_child=follow_parent)


def start_worker(work: Callable[[], object]) -> int:
    kill_forks_with_their_parents()
    worker = os.fork()
    if worker == 0:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        work()
        sys.exit()
    return worker


def exit_on_error(failure: threading.ExceptHookArgs) -> None:
    traceback.print_exception(failure.exc_value)
    os._exit(1)


class Load:
    """`add` takes a delay in seconds, and whether the job fails once. `work` must end gracefully on SIGTERM."""

    def __init__(self, work: Callable[[], object], add: Callable[[int, bool], object]) -> None:
        self.work = work
        self.add = add
        self.added = 0
        self.finished = 0
        self.orders: SimpleQueue[str] = SimpleQueue()

    def count_finished(self) -> None:
        while os.read(finished_reader, 1):
            self.finished += 1
            if self.finished == 30:
                print("busy", flush=True)

    def read_orders(self) -> None:
        for line in sys.stdin:
            self.orders.put(line.strip())
        os._exit(0)

    def produce(self) -> None:
        while self.orders.empty():
            self.added += 1
            self.add(1 + self.added // 10 % 2 if self.added % 10 == 3 else 0, self.added % 50 == 7)
            time.sleep(0.1)

    def run(self) -> None:
        worker = start_worker(self.work)
        threading.excepthook = exit_on_error
        for task in (self.count_finished, self.read_orders):
            threading.Thread(target=task, daemon=True).start()
        self.produce()
        while True:
            order = self.orders.get()
            if order == "idle":
                while self.finished < self.added:
                    time.sleep(0.05)
                print("idle", flush=True)
            elif order == "abandon":
                os.kill(worker, signal.SIGTERM)
                os.waitpid(worker, 0)
                for _ in range(3):
                    self.add(0, False)
                print("abandoned", flush=True)
