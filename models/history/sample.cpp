#include "models/history/sample.h"

#include "models/history/memory_skew.h"

namespace scoreline::history {

qint64 unskewedBytes(qint64 members, qint64 wide, qint64 narrow)
{
    return withoutSkew(members, {membersSampledForMemory, wide}, {lowestMembersSampled, narrow});
}

Task<QList<Sample>> takeSamples(Session& session, QList<QByteArray> keys, Duration interval, bool withMemory)
{
    QList<Command> reads;
    for (const QByteArray& key : keys) {
        reads << Command("ZCARD", key);
        if (withMemory) {
            reads << Command("MEMORY", "USAGE", key, "SAMPLES", membersSampledForMemory);
        }
    }
    const QList<Result<Reply>> replies = co_await session.client.callEach(reads);
    const Instant time = std::chrono::floor<std::chrono::milliseconds>(session.clock.runningTime());
    QList<Sample> samples;
    QList<qsizetype> large;
    reads.clear();
    for (qsizetype index = 0; index < replies.size(); index += withMemory ? 2 : 1) {
        const Reply members = co_await replies[index];
        Sample sample{.time = time, .members = members.integer, .interval = interval};
        if (withMemory && replies[index + 1]) {
            sample.bytes = replies[index + 1]->integer;
        }
        if (sample.bytes && sample.bytesAreEstimate()) {
            large << samples.size();
            reads << Command("MEMORY", "USAGE", keys[samples.size()], "SAMPLES", lowestMembersSampled);
        }
        samples.append(sample);
    }
    const QList<Result<Reply>> narrow = co_await session.client.callEach(reads);
    for (qsizetype index = 0; index < narrow.size(); ++index) {
        Sample& sample = samples[large[index]];
        sample.bytes = unskewedBytes(sample.members, *sample.bytes, narrow[index].value_or(Reply()).integer);
    }
    co_return samples;
}

} // namespace scoreline::history
