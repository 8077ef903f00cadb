"""A real arq worker under a healthy load. It takes the same orders as load_bullmq.js.

    python -B load_arq.py REDIS_URL
"""
import asyncio
import sys
from typing import Any

from arq import Retry, Worker, create_pool
from arq.connections import ArqRedis, RedisSettings

from load_driver import Load, report_finished


async def send(context: dict[str, Any], fails_once: bool) -> None:
    await asyncio.sleep(0.02)
    if fails_once and context["job_try"] == 1:
        raise Retry(defer=1)
    report_finished()


def main() -> None:
    settings = RedisSettings.from_dsn(sys.argv[1])
    # It creates its event loop on first use, so the worker does not inherit it.
    runner = asyncio.Runner()
    pool: ArqRedis | None = None

    def work() -> None:
        asyncio.set_event_loop(asyncio.new_event_loop())
        Worker([send], queue_name="mail", redis_settings=settings).run()

    def add(delay: int, fails_once: bool) -> None:
        nonlocal pool
        if pool is None:
            pool = runner.run(create_pool(settings, default_queue_name="mail"))
        runner.run(pool.enqueue_job("send", fails_once, _defer_by=delay or None))

    Load(work, add).run()


if __name__ == "__main__":
    main()
