#!/usr/bin/env python3
"""A worker for a Scoreline queue, in layout 1. It prints each job's payload until none is due.

    REDIS_URL=redis://… worker.py QUEUE
"""

import os
import secrets
import sys
from pathlib import Path
from typing import Any

import redis

SCRIPTS = Path(__file__).resolve().parent.parent / "lua" / "jobs"
# In the repository, this shared part goes in front of each script. The installed scripts already hold it.
SHARED = (SCRIPTS / "queue.lua").read_text() if (SCRIPTS / "queue.lua").exists() else ""
UNITS = {1: "s", 10**3: "ms", 10**6: "us", 10**9: "ns"}


class Queue:
    def __init__(self, client: redis.Redis, name: str) -> None:
        # A name with a hash tag needs no ending. One with stray braces is left out here.
        ending = "" if "{" in name else f":{{{name}}}"
        parts = ("leases", "done", "dead", "jobs", "queue-meta")
        self.keys = [name] + [f"{name}:{part}{ending}" for part in parts]
        self.client = client
        self.per_second = int(client.zscore(self.keys[5], "units_per_second") or 1000)

    def call(self, transition: str, *arguments: bytes | str | int) -> Any:
        source = SHARED + (SCRIPTS / f"{transition}.lua").read_text()
        use_server_time = ""
        script = self.client.register_script(source)
        return script(self.keys, [UNITS[self.per_second], use_server_time, *arguments])


def work(payload: bytes) -> None:
    print(payload.decode())


def main() -> None:
    queue = Queue(redis.Redis.from_url(os.environ["REDIS_URL"]), sys.argv[1])
    queue.call("recover", 100)
    while claimed := queue.call("claim", 1, 30 * queue.per_second, secrets.token_hex(12), "python"):
        job_id, token, _attempt, payload = claimed[0][:4]
        try:
            work(payload or b"")
        except Exception as error:
            queue.call("fail", job_id, token, str(error)[:200])
        else:
            queue.call("complete", job_id, token)


if __name__ == "__main__":
    main()
