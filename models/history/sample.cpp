#include "models/history/sample.h"

namespace scoreline {

Task<QList<Sample>> takeSamples(Session& session, QList<QByteArray> keys, Duration interval)
{
    QList<Command> reads;
    for (const QByteArray& key : keys) {
        reads << Command("ZCARD", key) << Command("MEMORY", "USAGE", key, "SAMPLES", membersSampledForMemory);
    }
    const QList<Result<Reply>> replies = co_await session.client.callEach(reads);
    const Instant time = std::chrono::floor<std::chrono::milliseconds>(session.clock.runningTime());
    QList<Sample> samples;
    for (qsizetype index = 0; index < replies.size(); index += 2) {
        const Reply members = co_await replies[index];
        const Result<Reply>& memory = replies[index + 1];
        samples.append({.time = time,
                        .members = members.integer,
                        .bytes = memory ? std::optional(memory->integer) : std::nullopt,
                        .interval = interval});
    }
    co_return samples;
}

} // namespace scoreline
