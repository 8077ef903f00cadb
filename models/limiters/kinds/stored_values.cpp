#include "models/limiters/kinds/stored_values.h"

#include "models/keys/patterns/unit_guess.h"
#include "models/limiters/sliding_log/request_units.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

constexpr int fieldsRead = 16;

std::optional<double> finiteNumberIn(const QByteArray& text)
{
    const std::optional<double> number = parseScore(text);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

bool holdsLimiterState(const QByteArray& type)
{
    return type == "string" || type == "hash" || type == "list";
}

/// Scans read 100,000s of keys, so the words that are always the same are not copied.
void addValueReads(QList<Command>& reads, const QByteArray& key, const QByteArray& type)
{
    static const QByteArray getRange = "GETRANGE";
    static const QByteArray pttl = "PTTL";
    static const QByteArray firstByte = "0";
    static const QByteArray lastByte = "63";
    if (type == "string") {
        reads.emplaceBack(QList<QByteArray>{getRange, key, firstByte, lastByte});
    } else if (type == "hash") {
        reads.emplaceBack("HSCAN", key, 0, "COUNT", fieldsRead);
    } else {
        reads.emplaceBack("LRANGE", key, 0, 0);
    }
    reads.emplaceBack(QList<QByteArray>{pttl, key});
}

Result<StoredValue> storedValueIn(const Result<Reply>& content, const Result<Reply>& ttl,
                                  const QByteArray& type, double now)
{
    if (!content || !ttl) {
        return fail(content ? ttl.error() : content.error());
    }
    if (ttl->integer == -2) {
        return StoredValue();
    }
    StoredValue value{.type = type,
                      .number = finiteNumberIn(content->size() > 0 ? content->at(0).bytes : content->bytes)};
    if (ttl->integer >= 0) {
        value.expiresAt = now + static_cast<double>(ttl->integer);
    }
    const Reply& pairs = content->at(1);
    for (qsizetype index = 0; index + 1 < pairs.size(); index += 2) {
        if (const std::optional<double> number = finiteNumberIn(pairs.at(index + 1).bytes)) {
            value.fields.emplaceBack(pairs.at(index).bytes, *number);
        }
    }
    return value;
}

/// Replaces each value that has a type with its content.
Task<QList<Result<StoredValue>>> readContents(Session& session, QList<QByteArray> keys,
                                              QList<Result<StoredValue>> values)
{
    QList<Command> reads;
    reads.reserve(2 * keys.size());
    bool areAllStrings = true;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        if (values[index] && holdsLimiterState(values[index]->type)) {
            addValueReads(reads, keys.at(index), values[index]->type);
            areAllStrings = areAllStrings && values[index]->type == "string";
        }
    }
    if (reads.isEmpty()) {
        co_return values;
    }
    Task<QList<Result<Reply>>> reading = areAllStrings ? session.permissions.readEach(std::move(reads))
                                                       : session.sizes.readEach(std::move(reads));
    const QList<Result<Reply>> replies = co_await std::move(reading);
    const auto now = static_cast<double>(session.clock.runningMilliseconds());
    qsizetype next = 0;
    for (Result<StoredValue>& value : values) {
        if (value && holdsLimiterState(value->type)) {
            value = storedValueIn(replies[next], replies[next + 1], value->type, now);
            next += 2;
        }
    }
    co_return values;
}

Task<QList<Result<StoredValue>>> readAnyType(Session& session, QList<QByteArray> keys)
{
    const QList<Command> reads = mapped(keys, [](const QByteArray& key) { return Command("TYPE", key); });
    const QList<Result<Reply>> types = co_await session.permissions.readEach(reads);
    const QList<Result<StoredValue>> values = mapped(types, [](const Result<Reply>& reply) {
        return reply.map(
            [](const Reply& type) { return StoredValue{type.bytes == "none" ? QByteArray() : type.bytes}; });
    });
    co_return co_await readContents(session, keys, values);
}

} // namespace

std::optional<double> StoredValue::field(const QByteArray& name) const
{
    const auto found = std::ranges::find(fields, name, &std::pair<QByteArray, double>::first);
    return found != fields.end() ? std::optional(found->second) : std::nullopt;
}

Task<QList<Result<StoredValue>>> readStoredValues(Session& session, QList<QByteArray> keys,
                                                  QByteArray expectedType)
{
    if (keys.isEmpty()) {
        co_return QList<Result<StoredValue>>();
    }
    if (!holdsLimiterState(expectedType)) {
        co_return co_await readAnyType(session, keys);
    }
    QList<Result<StoredValue>> expected(keys.size(), StoredValue{expectedType});
    QList<Result<StoredValue>> values = co_await readContents(session, keys, std::move(expected));
    QList<qsizetype> places;
    QList<QByteArray> others;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        if (!values[index] && values[index].error().kind == ErrorKind::WrongType) {
            places.append(index);
            others.append(keys[index]);
        }
    }
    if (!others.isEmpty()) {
        const QList<Result<StoredValue>> reread = co_await readAnyType(session, others);
        for (qsizetype index = 0; index < places.size(); ++index) {
            values[places[index]] = reread[index];
        }
    }
    co_return values;
}

std::optional<double> millisecondsOf(std::optional<double> time)
{
    const ScoreCodec codec(time ? unitBySize(*time) : Unit::Plain);
    return codec.isTime() ? std::optional(convertScore(*time, codec, ScoreCodec())) : std::nullopt;
}

} // namespace scoreline::limiters
