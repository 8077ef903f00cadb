#include "models/keys/facts/record_reader.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

namespace scoreline::inline keys {
namespace {

constexpr qint64 maxValueBytes = qint64{64} * 1024;
constexpr qint64 maxDocumentBytes = qint64{1024} * 1024;
constexpr int maxFields = 200;
/// The TYPE of a JSON document, in both RedisJSON and Valkey's module.
constexpr const char* documentType = "ReJSON-RL";

RecordSummary summaryOfField(const Result<Reply>& value)
{
    if (!value) {
        return {.unknownReason = value.error().message()};
    }
    if (value->isNil()) {
        return {.presence = Presence::Missing};
    }
    return {.presence = Presence::Present, .type = "field", .bytes = value->bytes.size()};
}

RecordSummary summaryOfKey(const Result<Reply>& type, const Result<Reply>& memory)
{
    if (!type) {
        return {.unknownReason = type.error().message()};
    }
    if (type->bytes == "none") {
        return {.presence = Presence::Missing};
    }
    return {.presence = Presence::Present,
            .type = type->bytes,
            .bytes = memory ? std::optional(memory->integer) : std::nullopt};
}

/// A document can only be read whole, so its size must be known first.
Task<Record> readDocument(Session& session, QByteArray key, Record record)
{
    if (!record.summary.bytes) {
        const Reply size = co_await session.permissions.read(Command("MEMORY", "USAGE", key));
        record.summary.bytes = size.integer;
    }
    record.isCut = *record.summary.bytes >= maxDocumentBytes;
    if (record.isCut) {
        co_return record;
    }
    const Reply reply = co_await session.permissions.read(Command("JSON.GET", key));
    if (reply.isNil()) {
        record.summary = RecordSummary{.presence = Presence::Missing};
    } else {
        record.value = reply.bytes;
    }
    co_return record;
}

Task<Record> readFields(Session& session, QByteArray key, Record record)
{
    MemberSizes& sizes = session.sizes;
    qint64 count = maxFields;
    if (record.summary.bytes > maxBytesPerRead) {
        const QList<Command> reads{Command("HSCAN", key, 0, "COUNT", count)};
        co_await sizes.measureFor(reads);
        if (!sizes.check(key)) {
            record.isCut = true;
            co_return record;
        }
        count = sizes.stepOf(key, count);
    }
    const Reply reply = co_await session.permissions.read(Command("HSCAN", key, 0, "COUNT", count));
    for (qsizetype index = 0; index + 1 < reply.at(1).size(); index += 2) {
        record.fields.append({reply.at(1).at(index).bytes, reply.at(1).at(index + 1).bytes});
    }
    record.isCut = reply.at(0).bytes != "0";
    co_return record;
}

Task<Record> readContent(Session& session, QByteArray key, Record record)
{
    if (record.summary.type == "string") {
        const bool small = record.summary.bytes.value_or(maxValueBytes) < maxValueBytes;
        const Command read = small ? Command("GET", key) : Command("GETRANGE", key, 0, maxValueBytes);
        const Reply reply = co_await session.permissions.read(read);
        record.value = reply.bytes.left(maxValueBytes);
        record.isCut = reply.bytes.size() > maxValueBytes;
    } else if (record.summary.type == documentType) {
        record = co_await readDocument(session, key, record);
    } else if (record.summary.type == "hash") {
        record = co_await readFields(session, key, record);
    }
    co_return record;
}

} // namespace

QString RecordSummary::text() const
{
    if (presence != Presence::Present) {
        return presence == Presence::Missing ? tr("already gone") : tr("unknown: cannot be read");
    }
    const QString name = type == documentType ? tr("JSON document") : previewText(type);
    return bytes ? name + ", " + byteSizeText(*bytes) : name;
}

Task<QList<RecordSummary>> summarizeRecords(Session& session, QList<RecordLocation> places)
{
    QList<Command> reads;
    for (const RecordLocation& place : places) {
        if (place.field) {
            reads.append(Command("HSTRLEN", place.key, *place.field));
        } else {
            reads << Command("TYPE", place.key) << Command("MEMORY", "USAGE", place.key);
        }
    }
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    QList<RecordSummary> summaries;
    // A length of 0 may mean an empty field or a missing one, and HSTRLEN may be denied.
    QList<qsizetype> undecided;
    reads.clear();
    qsizetype next = 0;
    for (const RecordLocation& place : places) {
        const Result<Reply>& reply = replies[next];
        if (!place.field) {
            summaries.append(summaryOfKey(reply, replies[next + 1]));
        } else if (reply && reply->integer > 0) {
            summaries.append({.presence = Presence::Present, .type = "field", .bytes = reply->integer});
        } else {
            undecided.append(summaries.size());
            summaries.emplaceBack();
            reads.append(Command("HGET", place.key, *place.field));
        }
        next += place.field ? 1 : 2;
    }
    const QList<Result<Reply>> values = co_await session.permissions.readEach(reads);
    for (qsizetype index = 0; index < undecided.size(); ++index) {
        summaries[undecided[index]] = summaryOfField(values[index]);
    }
    co_return summaries;
}

Task<Record> readRecord(Session& session, RecordLocation place)
{
    Record record;
    if (place.field) {
        const Result<Reply> length =
            co_await attempt(session.permissions.read(Command("HSTRLEN", place.key, *place.field)));
        if (length && length->integer > maxBytesPerRead) {
            record.summary =
                RecordSummary{.presence = Presence::Present, .type = "field", .bytes = length->integer};
            record.isCut = true;
            co_return record;
        }
        const Result<Reply> value =
            co_await attempt(session.permissions.read(Command("HGET", place.key, *place.field)));
        record.summary = summaryOfField(value);
        if (record.summary.presence == Presence::Present) {
            record.value = value->bytes.left(maxValueBytes);
            record.isCut = value->bytes.size() > maxValueBytes;
        }
        co_return record;
    }
    const QList<RecordLocation> places{place};
    const QList<RecordSummary> summaries = co_await summarizeRecords(session, places);
    record.summary = summaries.first();
    const Result<Record> whole = co_await attempt(readContent(session, place.key, record));
    if (!whole && whole.error().isDenied()) {
        record.summary.unknownReason = whole.error().message();
        co_return record;
    }
    co_return whole;
}

} // namespace scoreline::inline keys
