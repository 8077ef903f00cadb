#pragma once

// Large sets and files for the tests of bulk changes.

#include "tests/support/checks.h"

namespace scoreline {

/// The members `first` to `last`, each with its number as its score, and followed by `padding` bytes.
inline void addNumbered(TestServer& server, const QByteArray& key, int first, int last, int padding = 0)
{
    const int atOnce = std::max(2'000'000 / (padding + 100), 1);
    for (; first <= last; first += atOnce) {
        server.run("EVAL",
                   "local tail = string.rep('x', ARGV[3]) for n = tonumber(ARGV[1]), tonumber(ARGV[2]) do"
                   " redis.call('ZADD', KEYS[1], n, n .. tail) end",
                   1, key, first, std::min(first + atOnce - 1, last), padding);
    }
}

/// Writes the same members, starting from 1, as a CSV file. Returns the path.
inline QString writeNumbered(const QString& path, int count, int padding = 0)
{
    QByteArray content = "member,score\n";
    for (int number = 1; number <= count; ++number) {
        content +=
            QByteArray::number(number) + QByteArray(padding, 'x') + ',' + QByteArray::number(number) + '\n';
    }
    return writeFile(path, content);
}

/// Lets the server evict any key once it has grown by two megabytes.
inline void evictSoon(TestServer& server)
{
    const QByteArray info = server.run("INFO", "memory").bytes;
    const qsizetype start = info.indexOf("used_memory:") + 12;
    const qint64 used = info.mid(start, info.indexOf('\r', start) - start).toLongLong();
    server.run("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
    // Valkey frees in the background, and refuses writes meanwhile.
    server.run("CONFIG", "SET", "lazyfree-lazy-eviction", "no");
    server.run("CONFIG", "SET", "maxmemory", used + 2'000'000);
}

/// A set whose first members are so large that removing the whole set looks too large for the undo journal.
inline void addSeeminglyHugeSet(TestServer& server, const QByteArray& key)
{
    addNumbered(server, key, 1, 10, 1'000'000);
    addNumbered(server, key, 11, 1200);
}

} // namespace scoreline
