#include "models/indexes/retention/record_scripts.h"

#include "models/base/values/bytes.h"
#include "models/server/redis/cross_slot.h"

namespace scoreline::indexes {
namespace {

constexpr qint64 throttledBatchesPerSecond = 4;
/// 140,000 years. A longer TTL could overflow as a date.
constexpr qint64 maxTtl = qint64{1} << 52;

Command readCommand(const RecordLocation& place, qint64 maxBytes)
{
    static const Script script("retention/read", "retention/record");
    return recordCommand(script, place, std::nullopt, {QByteArray::number(maxBytes)});
}

RecordCopy copyOfContent(const Reply& reply, qint64 now)
{
    const auto expiry = [now](qint64 ttl) {
        return ttl < 0 ? std::nullopt : std::optional(now + std::min(ttl, maxTtl));
    };
    RecordContent content{.type = reply.at(0).bytes, .keyExpiry = expiry(reply.at(4).integer)};
    if (content.type == "field") {
        content.fieldExpiry = expiry(reply.at(3).integer);
    }
    for (const Reply& value : reply.at(1).items) {
        content.values.append(value.bytes);
    }
    RecordCopy copy{.state = RecordCopy::State::Copied,
                    .content = content,
                    .fingerprint = reply.at(2).bytes,
                    .size = reply.at(1).byteCount(),
                    .ttl = reply.at(3).integer};
    copy.age.start();
    return copy;
}

Result<RecordCopy> copyOf(const Result<Reply>& reply, qint64 now)
{
    using State = RecordCopy::State;
    if (isKeyDenied(reply)) {
        return RecordCopy{.unknownReason = reply.error().message()};
    }
    if (!reply) {
        return fail(reply.error());
    }
    const QByteArray& kind = reply->at(0).bytes;
    if (canArchiveType(kind)) {
        return copyOfContent(*reply, now);
    }
    if (kind == "none") {
        return RecordCopy{.state = State::Absent, .fingerprint = kind};
    }
    if (kind == "large") {
        return RecordCopy{.state = State::TooLarge, .size = reply->at(1).integer};
    }
    const QString detail = previewText(reply->at(1).bytes);
    return kind == "other" ? RecordCopy{.state = State::Unsupported, .unknownReason = detail}
                           : RecordCopy{.unknownReason = tr("Ask for the ACL rule +%1.").arg(detail)};
}

Task<QList<RecordCopy>> copyEach(Session& session, QList<Command> reads)
{
    const QList<Result<Reply>> replies = co_await session.client.callEach(reads);
    const qint64 now = millisecondsNow(session);
    QList<RecordCopy> copies;
    for (const Result<Reply>& reply : replies) {
        copies.append(co_await copyOf(reply, now));
    }
    co_return copies;
}

} // namespace

qint64 throttledSize(qint64 maximum, const ProgressControl& control)
{
    const qint64 limit = control.maxPerSecond ? control.maxPerSecond() : 0;
    return limit > 0 ? std::min(maximum, std::max<qint64>(limit / throttledBatchesPerSecond, 1)) : maximum;
}

bool areInDifferentSlots(const Session& session, const QByteArray& one, const QByteArray& other)
{
    return areInDifferentSlots(session.client, one, other);
}

bool isServerError(const Result<Reply>& reply)
{
    return !reply && reply.error().kind == ErrorKind::ServerRefused;
}

bool isKeyDenied(const Result<Reply>& reply)
{
    return !reply &&
           (reply.error().kind == ErrorKind::KeyDenied || reply.error().kind == ErrorKind::OutOfScope);
}

qint64 millisecondsNow(const Session& session)
{
    return unixMilliseconds(session.clock.runningTime());
}

Command recordCommand(const Script& script, const std::optional<RecordLocation>& place,
                      const std::optional<QByteArray>& index, const QList<QByteArray>& arguments)
{
    QList<QByteArray> keys;
    QList<QByteArray> leading{"none", ""};
    if (place) {
        keys.append(place->key);
        leading = {place->field ? "field" : "key", place->field.value_or(QByteArray())};
    }
    if (index) {
        keys.append(*index);
    }
    return {script, keys, leading + arguments};
}

QByteArray ttlArgument(std::optional<qint64> expiry, qint64 now)
{
    return expiry ? QByteArray::number(std::max<qint64>(*expiry - now, 0)) : QByteArray();
}

qint64 RecordCopy::ttlByNow() const
{
    return ttl < 0 ? -1 : std::max<qint64>(ttl - age.elapsed(), 0);
}

Task<QList<RecordCopy>> copyRecords(Session& session, QList<RecordLocation> places)
{
    // Each record gets an equal share of the batch's bytes. Larger ones report their size and are reread.
    QList<Command> reads = mapped(places, [&](const RecordLocation& place) {
        return readCommand(place, maxBatchBytes / places.size());
    });
    QList<RecordCopy> copies = co_await copyEach(session, reads);
    reads.clear();
    QList<qsizetype> large;
    qint64 bytes = 0;
    for (qsizetype at = 0; at < copies.size(); ++at) {
        bytes += copies[at].size;
        if (bytes > maxBatchBytes && at > 0) {
            copies.resize(at);
        } else if (copies[at].state == RecordCopy::State::TooLarge) {
            large.append(at);
            reads.append(readCommand(places[at], maxArchivedRecordBytes));
        }
    }
    const QList<RecordCopy> whole = co_await copyEach(session, reads);
    for (qsizetype at = 0; at < large.size(); ++at) {
        copies[large[at]] = whole[at];
    }
    co_return copies;
}

} // namespace scoreline::indexes
