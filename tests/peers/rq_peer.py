"""A real RQ producer and worker, which takes the same orders as queue_peer.js.

    python3 -B rq_peer.py REDIS_URL QUEUE
"""
import json
import os
import sys
import threading
from datetime import timedelta

from redis import Redis
from rq import Queue, Retry, SimpleWorker, get_current_job
from rq.scheduler import RQScheduler
from rq.suspension import resume, suspend


def handle(data):
    get_current_job().connection.rpush("ran", json.dumps(data, separators=(",", ":"), ensure_ascii=False))
    if data.get("fail"):
        raise OSError(data.get("error", "upstream 503"))
    if data.get("hang"):
        threading.Event().wait()


def take_orders(queue, start_working):
    def add(order):
        options = {"depends_on": order.get("after"), "ttl": order.get("ttl"), "at_front": order.get("front", False)}
        if "retry" in order:
            options.update(retry=Retry(max=order["retry"], interval=60), meta={"tenant": 7})
        if order["delay"]:
            return queue.enqueue_in(timedelta(milliseconds=order["delay"]), "rq_peer.handle", order["data"], **options).id
        return queue.enqueue("rq_peer.handle", order["data"], **options).id

    def promote(order):
        # What the scheduler does with a job that is due.
        job = queue.fetch_job(order["id"])
        queue.enqueue_job(job, at_front=bool(job.enqueue_at_front))
        queue.scheduled_job_registry.remove(job)

    orders = {
        "add": add,
        "cancel": lambda order: queue.fetch_job(order["id"]).cancel(),
        "retry": lambda order: queue.fetch_job(order["id"]).requeue().id,
        "promote": promote,
        "remove": lambda order: queue.fetch_job(order["id"]).delete(),
        "work": lambda order: start_working.set(),
        "schedule": lambda order: RQScheduler([queue], queue.connection).acquire_locks(),
        "pause": lambda order: suspend(queue.connection),
        "resume": lambda order: resume(queue.connection),
    }
    try:
        for line in sys.stdin.buffer:
            order = json.loads(line)
            print(orders[order["do"]](order), flush=True)
    finally:
        os._exit(0)


def main():
    queue = Queue(sys.argv[2], connection=Redis.from_url(sys.argv[1]))
    start_working = threading.Event()
    threading.Thread(target=take_orders, args=(queue, start_working), daemon=True).start()
    start_working.wait()
    # This worker does not fork, so no child outlives a test.
    SimpleWorker([queue], connection=queue.connection).work(logging_level="CRITICAL")


if __name__ == "__main__":
    main()
