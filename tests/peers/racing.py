"""Small applications that race, each beside a twin that does the same safely.

Usage: racing.py PORT USER PROGRAM, with the password in REDISCLI_AUTH. Their keys start with app:.
"""
import os
import sys
import threading
import time
import uuid

import redis

LIMITED = "app:api:ann"
DUE = "app:mail"
INDEX = "app:orders"
LIMIT = 5


def connect(name):
    return redis.Redis(port=int(sys.argv[1]), username=sys.argv[2], password=os.environ["REDISCLI_AUTH"],
                       client_name=name)


def now():
    return int(time.time() * 1000)


def together(name, count, work):
    """Runs `work` on several connections. They meet wherever it calls its second argument."""
    barrier = threading.Barrier(count, timeout=20)
    failures = []

    def run(number):
        try:
            work(connect(f"{name}-{number + 1}"), barrier.wait, number)
        except Exception as failure:
            failures.append(failure)

    threads = [threading.Thread(target=run, args=(number,)) for number in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if failures:
        raise failures[0]


def racy_limiter():
    def serve(client, meet, _):
        for _ in range(6):
            client.zremrangebyscore(LIMITED, "-inf", now() - 60000)
            count = client.zcard(LIMITED)
            meet()
            if count < LIMIT:
                client.zadd(LIMITED, {uuid.uuid4().hex: now()})
            meet()
    together("api", 2, serve)


def one_connection_limiter():
    """As a Node.js server does it: two requests share a connection."""
    client = connect("api")
    counts = [client.zcard(LIMITED) for _ in range(2)]
    for count in counts:
        if count < LIMIT:
            client.zadd(LIMITED, {uuid.uuid4().hex: now()})


def racy_counter():
    def serve(client, meet, _):
        count = int(client.get("app:ratelimit:ann") or 0)
        meet()
        if count < LIMIT:
            client.incr("app:ratelimit:ann")
    together("api", 2, serve)


def overwriting_counter():
    def serve(client, meet, _):
        count = int(client.get("app:ratelimit:ann") or 0)
        meet()
        client.set("app:ratelimit:ann", count + 1)
    together("api", 2, serve)


def late_pruning_limiter(watches=False):
    def serve(client, meet, _):
        for _ in range(3):
            with client.pipeline() as pipe:
                if watches:
                    pipe.watch(LIMITED)
                (pipe if watches else client).zcount(LIMITED, now() - 60000, "+inf")
                meet()
                pipe.multi()
                pipe.zremrangebyscore(LIMITED, "-inf", now() - 60000).zadd(LIMITED, {uuid.uuid4().hex: now()})
                try:
                    pipe.execute()
                except redis.WatchError:
                    pass
            meet()
    together("api", 2, serve)


def ordinary_code():
    """Each of these resembles a fault, and is none."""
    first, second = connect("first"), connect("second")
    first.zadd("app:board", {"ann": 1, "bob": 2, "cy": 3})
    first.zadd("app:log", {"a": now() - 9000000, "b": now() - 8000000})
    for client in first, second:
        client.zrange("app:board", 0, -1)
        client.get("app:views")
    for client in second, first:
        client.zincrby("app:board", 1, "ann")
        client.zadd("app:board", {"bob": now() % 1000 + len(client.client_getname())})
        client.incr("app:views")
    first.zadd("app:feed", {"a": 1, "b": 2, "c": 3})
    first.zrevrange("app:feed", 0, 0)
    first.zremrangebyrank("app:feed", -1000, -2)
    first.zrangebyscore("app:log", "-inf", now() - 3600000, 0, 1)
    first.zremrangebyscore("app:log", "-inf", now() - 3600000)
    first.zadd("app:ids", {"7": 1})
    first.set("app:cache:7", "x")


def presence_with_a_slow_clock():
    def beat(client, meet, number):
        for _ in range(5):
            client.zadd("app:online", {f"user{number}": time.time() - 90 * number})
    together("web", 2, beat)


def script_limiter():
    script = """
        local t = redis.call('TIME')
        local now = t[1] * 1000 + math.floor(t[2] / 1000)
        redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - 20)
        if redis.call('ZCARD', KEYS[1]) >= 5 then return redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES') end
        redis.call('ZADD', KEYS[1], now, ARGV[1])
        return redis.call('PEXPIRE', KEYS[1], 60000)"""

    def serve(client, meet, _):
        for _ in range(60):
            meet()
            # A look at the count, for a header, decides nothing.
            client.zcard(LIMITED)
            client.eval(script, 1, LIMITED, uuid.uuid4().hex)
            time.sleep(0.001)
    together("api", 3, serve)


def transaction_limiter():
    def serve(client, meet, number):
        for _ in range(30):
            meet()
            pipe = client.pipeline().zremrangebyscore(LIMITED, "-inf", now() - 10)
            if number == 0:
                pipe.zcard(LIMITED).zadd(LIMITED, {uuid.uuid4().hex: now()})
            else:
                pipe.zadd(LIMITED, {uuid.uuid4().hex: now()}).zcard(LIMITED).zrange(LIMITED, 0, -1)
            pipe.pexpire(LIMITED, 60000).execute()
    together("api", 3, serve)


def watching_limiter():
    def serve(client, meet, _):
        for _ in range(6):
            with client.pipeline() as pipe:
                pipe.watch(LIMITED)
                count = pipe.zcard(LIMITED)
                meet()
                pipe.multi()
                if count < LIMIT:
                    pipe.zadd(LIMITED, {uuid.uuid4().hex: now()})
                try:
                    pipe.execute()
                except redis.WatchError:
                    pass
            meet()
    together("api", 3, serve)


def add_first_limiter():
    def serve(client, meet, _):
        for _ in range(8):
            request = uuid.uuid4().hex
            client.zadd(LIMITED, {request: now()})
            meet()
            if client.zcard(LIMITED) > LIMIT:
                client.zrem(LIMITED, request)
            meet()
    together("api", 2, serve)


def schedule(count):
    connect("producer").zadd(DUE, {f"job:{number}": now() - 1000 - number for number in range(count)})


def racy_worker():
    def work(client, meet, _):
        for _ in range(4):
            jobs = client.zrangebyscore(DUE, "-inf", now(), 0, 1)
            meet()
            client.zrem(DUE, *jobs)
            meet()
    schedule(4)
    together("worker", 2, work)


def script_worker():
    script = """
        local jobs = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 1)
        if jobs[1] then redis.call('ZREM', KEYS[1], jobs[1]) end
        return jobs"""

    def work(client, meet, number):
        for _ in range(6):
            # The third connection is a dashboard, which only looks.
            client.zrangebyscore(DUE, "-inf", now(), 0, 5)
            meet()
            if number < 2:
                client.eval(script, 1, DUE, now())
    schedule(10)
    together("worker", 3, work)


def cured_worker():
    """With the script that a double claim's finding shows."""
    with open(os.path.join(os.path.dirname(__file__), "../../lua/trace/take_due.lua")) as file:
        script = file.read()
    taken = []
    schedule(10)
    together("worker", 3, lambda client, *_: taken.extend(client.eval(script, 2, DUE, DUE + ":leases", 4, 5000)))
    assert len(taken) == len(set(taken)) == connect("check").zcard(DUE + ":leases") == 10


def popping_worker():
    schedule(10)
    together("worker", 3, lambda client, meet, _: [client.bzpopmin(DUE, 0.05) for _ in range(4)])


def range_deleting_worker():
    schedule(10)
    client, cutoff = connect("worker"), now()
    client.zrangebyscore(DUE, "-inf", cutoff, 0, 3)
    client.zremrangebyscore(DUE, "-inf", cutoff)


def limited_read_in_a_transaction():
    schedule(3)
    cutoff = now()
    connect("worker").pipeline().zrangebyscore(DUE, "-inf", cutoff, 0, 1).zremrangebyscore(DUE, "-inf", cutoff).execute()


def exact_deleting_worker():
    schedule(10)
    client, cutoff = connect("worker"), now()
    client.zrem(DUE, *client.zrangebyscore(DUE, "-inf", cutoff, 0, 3))
    client.pipeline().zrangebyscore(DUE, "-inf", cutoff).zremrangebyscore(DUE, "-inf", cutoff).execute()


def limiter_with_clocks(error_ms):
    def serve(client, meet, number):
        for _ in range(5):
            own = now() + (error_ms if number == 1 else 0)
            client.pipeline().zremrangebyscore(LIMITED, "-inf", own - 60000).zcard(LIMITED).zadd(
                LIMITED, {uuid.uuid4().hex: own}).execute()
    together("api", 2, serve)


def delaying_producer():
    """Scores in the future are no wrong clock if they are due times."""
    soon, later = connect("soon"), connect("later")
    for number in range(5):
        soon.zadd(DUE, {f"job:{number}": now()})
        later.zadd(DUE, {f"later:{number}": now() + 30000})
    soon.zrangebyscore(DUE, "-inf", now(), 0, 1)


def write_orders(in_transaction):
    client = connect("checkout")
    for number in range(3):
        pipe = client.pipeline(transaction=in_transaction)
        pipe.hset(f"app:order:{number}", "total", 10).zadd(INDEX, {f"order:{number}": now()}).execute()
        client.hset(f"app:order:{number}", "state", "paid")
    client.pipeline(transaction=in_transaction).zrem(INDEX, "order:0").delete("app:order:0").execute()


PROGRAMS = {
    "late_pruning_with_watch": lambda: late_pruning_limiter(True),
    "wrong_clock": lambda: limiter_with_clocks(30000),
    "right_clock": lambda: limiter_with_clocks(0),
    "separate_writes": lambda: write_orders(False),
    "paired_writes": lambda: write_orders(True),
}
(PROGRAMS.get(sys.argv[3]) or globals()[sys.argv[3]])()
