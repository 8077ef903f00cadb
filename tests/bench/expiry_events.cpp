// Whether the event loop keeps turning while 100,000 expiry events wait to be read.

#include "models/keys/expiry_events/expiry_feed.h"
#include "tests/bench/bench_kit.h"
#include "tests/bench/stalls.h"
#include "tests/support/test_server.h"

namespace scoreline {
namespace {

constexpr qint64 floodSize = 100'000;
constexpr double maxStallRatio = 0.05;

void expiryEvents(double scale)
{
    const qint64 count = scaled(floodSize, scale);
    TestServer server({"notify-keyspace-events Ex"});
    TestSession session(server.adminLogin());
    ExpiryFeed feed(*session);
    longestStall([&] { feed.start(); }, [&] { return feed.state() == ExpiryFeed::State::Listening; });

    // A blocking client, so that all the events are waiting when the loop runs again.
    BareClient bare(server.adminLogin());
    bare.run({Command("EVAL", "for n = 1, ARGV[1] do redis.call('SET', n, 1, 'PX', 1) end", 0, count),
              Command("EVAL", "for n = 1, ARGV[1] do redis.call('EXISTS', n) end", 0, count)});
    const double start = threadMilliseconds();
    const double stall = longestStall(
        [] {}, [&] { return feed.log().totals().expiries == count || feed.log().totals().gaps > 0; });
    if (feed.log().totals().gaps > 0) {
        qFatal("The server dropped the subscriber.");
    }
    report("Stall in a flood of expiry events / reading them all", stall, threadMilliseconds() - start, "ms",
           maxStallRatio);
}

} // namespace

SCORELINE_BENCH("expiry-events", expiryEvents);

} // namespace scoreline
