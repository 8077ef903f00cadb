"""A real Celery worker under a healthy load. It takes the same orders as load_bullmq.js.

    python -B load_celery.py REDIS_URL
"""
import sys
import time

from celery import Celery, Task

from load_driver import Load, report_finished

app = Celery("shop", broker=sys.argv[1])


@app.task(bind=True)
def send(task: Task, fails_once: bool) -> None:
    time.sleep(0.02)
    if fails_once and task.request.retries == 0:
        # The default would wait three minutes.
        raise task.retry(exc=OSError("upstream 503"), countdown=1)
    report_finished()


def work() -> None:
    # The default pool has a process for each core.
    app.worker_main(["--quiet", "worker", "--queues", "mail", "--concurrency", "2"])


def add(delay: int, fails_once: bool) -> None:
    send.apply_async([fails_once], queue="mail", countdown=delay or None)


if __name__ == "__main__":
    Load(work, add).run()
