"""A real RQ 2 worker and its scheduler under a healthy load. It takes the same orders as load_bullmq.js.

    python -B load_rq.py REDIS_URL
"""
import sys
import time
from datetime import timedelta

from redis import Redis
from rq import Queue, Retry, Worker, get_current_job

from load_driver import Load, report_finished


def send(fails_once: bool) -> None:
    time.sleep(0.02)
    if fails_once and get_current_job().retries_left:
        raise OSError("upstream 503")
    report_finished()


def main() -> None:
    url = sys.argv[1]
    queue = Queue("mail", connection=Redis.from_url(url))

    def work() -> None:
        Worker(["mail"], connection=Redis.from_url(url)).work(with_scheduler=True, logging_level="CRITICAL")

    def add(delay: int, fails_once: bool) -> None:
        # RQ refuses functions of __main__.
        if delay:
            queue.enqueue_in(timedelta(seconds=delay), "load_rq.send", fails_once, retry=Retry(max=1))
        else:
            queue.enqueue("load_rq.send", fails_once, retry=Retry(max=1))

    Load(work, add).run()


if __name__ == "__main__":
    main()
