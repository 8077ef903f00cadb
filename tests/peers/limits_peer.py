"""Sends requests through the library limits, as limiter_peer.js does for its libraries.

    python limits_peer.py URL fixed-window|moving-window|sliding-window-counter LIMIT WINDOW_SECONDS
"""
import sys
import time

from limits import RateLimitItemPerSecond, storage, strategies

url, kind, limit, seconds = sys.argv[1:]
# The limiter holds its storage only weakly.
store = storage.storage_from_string(url)
limiter = strategies.STRATEGIES[kind](store)
rule = RateLimitItemPerSecond(int(limit), int(seconds))
for line in sys.stdin:
    subject, at = line.split()
    time.sleep(max(float(at) / 1000 - time.time(), 0))
    print("allowed" if limiter.hit(rule, subject, "login") else "denied", int(time.time() * 1000), flush=True)
