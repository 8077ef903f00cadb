#pragma once

#include "models/history/sample_store.h"
#include "tests/support/checks.h"

namespace scoreline::capacity {

using namespace history;

/// Adds the members PREFIX`from` to PREFIX`to`. The score of number n is `base + n * step`.
inline void fill(TestServer& server, const QByteArray& key, qint64 from, qint64 to, double base = 0,
                 double step = 1, const QByteArray& prefix = "m:")
{
    server.run("EVAL",
               "for n = ARGV[1], ARGV[2] do redis.call('ZADD', KEYS[1], "
               "string.format('%.0f', ARGV[3] + n * ARGV[4]), ARGV[5] .. n) end",
               1, key, from, to, base, step, prefix);
}

/// Stores an hour of history in which the key rose steadily to `members`.
inline void recordGrowth(const Login& login, const QByteArray& key, qint64 members, qint64 perSecond)
{
    using namespace std::chrono_literals;
    SampleStore store(SampleStore::defaultPath(), login.endpoint.address());
    const Instant now = localNow();
    for (std::chrono::seconds age = 1h; age > 0s; age -= 3min) {
        const qint64 count = members - (perSecond * age.count());
        must(
            store.append(key, {.time = now - age, .members = count, .bytes = count * 100, .interval = 3min}));
    }
}

} // namespace scoreline::capacity
