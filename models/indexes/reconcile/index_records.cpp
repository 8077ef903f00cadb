#include "models/indexes/reconcile/index_records.h"

#include "models/base/values/glob.h"
#include "models/indexes/key_versions.h"

#include <cmath>

namespace scoreline::indexes {
namespace {

/// A longer JSON string is not read, and so has no score.
constexpr qint64 maxDocumentBytes = qint64{256} * 1024;

QByteArray baseKeyOf(const QByteArray& key)
{
    const QByteArray original = originalOf(key);
    return original == key ? key : baseKeyOf(original);
}

/// A busy server, or a hash key of the wrong type, fails the whole read and not just one record.
bool failsWholeRead(const Result<Reply>& reply, const RecordLocation& place)
{
    return !reply && (reply.error().kind == ErrorKind::Unreachable ||
                      (place.field && reply.error().kind == ErrorKind::WrongType));
}

void takeSource(RecordState& state, const IndexRecords& records, const QByteArray& source, bool isJson)
{
    if (!records.scoreField() || source.size() > maxDocumentBytes) {
        return;
    }
    state.source = source;
    state.fieldText = isJson ? jsonField(source, *records.scoreField()) : source;
    state.score = state.fieldText ? records.scoreIn(*state.fieldText) : std::nullopt;
}

RecordState stateOf(const Result<Reply>& reply, const RecordLocation& place, const IndexRecords& records)
{
    if (!reply) {
        return {.unknownReason = reply.error().message()};
    }
    if (place.field ? reply->isNil() : reply->bytes == "none") {
        return {.presence = Presence::Missing};
    }
    RecordState state{.presence = Presence::Present, .isString = !place.field && reply->bytes == "string"};
    if (place.field) {
        takeSource(state, records, reply->bytes, true);
    }
    return state;
}

/// Whole records can be large, and are read in pages. Types and single fields take one round trip.
Task<QList<Result<Reply>>> readEach(Session& session, QList<Command> reads, bool areWhole)
{
    constexpr qint64 firstRecords = 8;
    if (!areWhole) {
        co_return co_await session.client.callEach(reads);
    }
    QList<Result<Reply>> replies;
    AdaptiveCount page(firstRecords, std::max<qint64>(reads.size(), 1));
    while (replies.size() < reads.size()) {
        const QList<Result<Reply>> more =
            co_await session.client.callEach(reads.mid(replies.size(), page.count()));
        qint64 bytes = 0;
        for (const Result<Reply>& reply : more) {
            bytes += reply ? reply->byteCount() : 0;
        }
        page.adaptTo(bytes / more.size());
        replies += more;
    }
    co_return replies;
}

/// GETRANGE bounds the reply, but a read-only user often has permission only for GET.
Task<QList<Result<Reply>>> readValues(Session& session, QList<Command> reads)
{
    const bool hasStrings =
        std::ranges::any_of(reads, [](const Command& read) { return read.name() == "GETRANGE"; });
    QList<Result<Reply>> replies = co_await readEach(session, reads, hasStrings);
    QList<qsizetype> denied;
    QList<Command> again;
    for (qsizetype index = 0; index < reads.size(); ++index) {
        if (!replies[index] && replies[index].error().kind == ErrorKind::CommandDenied &&
            reads[index].name() == "GETRANGE") {
            denied.append(index);
            again.append(Command("GET", reads[index].arguments()[1]));
        }
    }
    const QList<Result<Reply>> whole = co_await readEach(session, again, true);
    for (qsizetype index = 0; index < denied.size(); ++index) {
        replies[denied[index]] = whole[index];
    }
    co_return replies;
}

/// A record deleted between the two reads returns nil, like one without the field, so check TYPE again.
Task<QList<RecordState>> withoutVanished(Session& session, QList<RecordState> states,
                                         QList<RecordLocation> places, QList<qsizetype> opened)
{
    opened.removeIf([&](qsizetype index) { return !states[index].source.value_or(QByteArray()).isEmpty(); });
    const QList<Command> reads =
        mapped(opened, [&](qsizetype index) { return Command("TYPE", places[index].key); });
    const QList<Result<Reply>> types = co_await session.client.callEach(reads);
    for (qsizetype index = 0; index < opened.size(); ++index) {
        if (types[index] && types[index]->bytes == "none") {
            states[opened[index]] = RecordState{.presence = Presence::Missing};
        }
    }
    co_return states;
}

} // namespace

Result<IndexRecords> IndexRecords::make(const KeyFacts& facts, const std::optional<QByteArray>& scoreField)
{
    if (!facts.pattern.records) {
        return fail(ErrorKind::BadInput, tr("No record key pattern is set for this index."),
                    tr("Enter a record key pattern, such as shop:order:*."));
    }
    return IndexRecords(facts, *facts.pattern.records, scoreField);
}

IndexRecords::IndexRecords(KeyFacts facts, RecordMapping mapping, std::optional<QByteArray> scoreField)
    : m_facts(std::move(facts)), m_mapping(std::move(mapping)), m_scoreField(std::move(scoreField)),
      m_baseKey(baseKeyOf(m_facts.key))
{
    m_facts.pattern.records = m_mapping;
}

std::optional<RecordLocation> IndexRecords::recordOf(const QByteArray& member) const
{
    std::optional<RecordLocation> place = m_facts.recordOf(member);
    return place && !place->field && isIndexOrCopy(place->key) ? std::nullopt : place;
}

std::optional<QByteArray> IndexRecords::memberOf(const QByteArray& recordName) const
{
    const std::optional<RecordLocation> back =
        RecordMapping::make(m_mapping.recordPattern(), m_mapping.memberPattern())->recordOf(recordName);
    return back && recordOf(back->key) ? std::optional(back->key) : std::nullopt;
}

FullScan IndexRecords::walk() const
{
    const std::optional<QByteArray>& hash = mapping().hash();
    return hash ? FullScan::overFields(*hash, recordGlob()) : FullScan::overKeys(recordGlob());
}

QByteArray IndexRecords::recordGlob() const
{
    const QList<QByteArray> parts = m_mapping.recordPattern().split('*');
    return globForLiteral(parts.first()) + '*' + globForLiteral(parts.last());
}

std::optional<FieldScore> IndexRecords::scoreIn(const QByteArray& fieldText) const
{
    const ScoreRange ends = m_facts.finiteRange.value_or(ScoreRange{0, 0});
    return readFieldScore(fieldText, m_facts.codec,
                          ends.from == std::floor(ends.from) && ends.to == std::floor(ends.to));
}

bool IndexRecords::isIndexOrCopy(const QByteArray& key) const
{
    return key.startsWith(m_baseKey) && baseKeyOf(key) == m_baseKey;
}

Task<QList<RecordState>> readRecordStates(Session& session, IndexRecords records,
                                          QList<RecordLocation> places)
{
    QList<Command> reads = mapped(places, [](const RecordLocation& place) {
        return place.field ? Command("HGET", place.key, *place.field) : Command("TYPE", place.key);
    });
    const QList<Result<Reply>> replies =
        co_await readEach(session, reads, records.mapping().hash().has_value());
    reads.clear();
    QList<RecordState> states;
    QList<qsizetype> withValue;
    for (qsizetype index = 0; index < places.size(); ++index) {
        const RecordLocation& place = places[index];
        if (failsWholeRead(replies[index], place)) {
            co_return fail(replies[index].error());
        }
        states.append(stateOf(replies[index], place, records));
        const bool isHash = !place.field && replies[index] && replies[index]->bytes == "hash";
        if (records.scoreField() && (isHash || states.last().isString)) {
            withValue.append(index);
            reads.append(isHash ? Command("HGET", place.key, *records.scoreField())
                                : Command("GETRANGE", place.key, 0, maxDocumentBytes));
        }
    }
    const QList<Result<Reply>> values = co_await readValues(session, reads);
    for (qsizetype index = 0; index < values.size(); ++index) {
        RecordState& state = states[withValue[index]];
        if (!values[index]) {
            state = RecordState{.unknownReason = values[index].error().message()};
        } else if (!values[index]->isNil()) {
            takeSource(state, records, values[index]->bytes, state.isString);
        }
    }
    co_return co_await withoutVanished(session, states, places, withValue);
}

Task<QList<std::optional<double>>> readScores(Session& session, QByteArray key, QList<QByteArray> names)
{
    QList<Command> reads =
        mapped(names, [&](const QByteArray& name) { return Command("ZSCORE", key, name); });
    const QList<Reply> replies = co_await session.client.callAll(std::move(reads));
    co_return mapped(replies, &Reply::score);
}

} // namespace scoreline::indexes
