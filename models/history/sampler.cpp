#include "models/history/sampler.h"

#include <cmath>

namespace scoreline::history {
namespace {

/// Pipelines are kept short so that other clients are served in between.
constexpr qsizetype keysPerPipeline = 250;
/// Each round reads one key in this many in detail, subject to the minimum below.
constexpr qsizetype keysPerDetailedRead = 20;
constexpr qsizetype minDetailedReads = 20;
/// Up to this size, measuring a set's memory costs no more than counting it.
constexpr qint64 maxSmallSetMembers = 128;
constexpr qint64 membersInAReply = 100;
constexpr qint64 maxBytesInAReply = qint64{256} * 1024;
constexpr Duration retryDelayAfterDenial = 1min;

/// A command's index in a pipeline, or `nullopt` if it was not sent.
using ReplyIndex = std::optional<qsizetype>;

ReplyIndex add(QList<Command>& reads, Command command)
{
    reads.append(std::move(command));
    return reads.size() - 1;
}

const Reply* replyAt(const QList<Result<Reply>>& replies, ReplyIndex place)
{
    return place && replies[*place] ? &*replies[*place] : nullptr;
}

} // namespace

bool hasDeadlines(const KeyFacts& facts)
{
    const std::optional<Meaning> meaning =
        facts.meaning() || !facts.role ? facts.meaning() : usualMeaningOf(*facts.role);
    return facts.codec.isTime() && (meaning == Meaning::Due || meaning == Meaning::Expiry ||
                                    meaning == Meaning::LeaseDeadline || meaning == Meaning::Purge);
}

/// One key's state during one round.
struct Sampler::KeyRead {
    std::shared_ptr<Tracked> tracked;
    Reading reading;
    bool isDetailed = false;
    bool hasChanged = false;
    ReplyIndex members;
    ReplyIndex memory;
    ReplyIndex memoryOfLowest;
    ReplyIndex overdue;
    ReplyIndex oldest;
    ReplyIndex encoding;
    ReplyIndex page;
    ReplyIndex lowest;
    ReplyIndex highest;
};

Sampler::Sampler(Session& session, Options options) : m_session(session), m_options(options), m_probe(session)
{
    connect(&session.patterns, &PatternStore::changed, this, [this] {
        for (const std::shared_ptr<Tracked>& tracked : std::as_const(m_tracked)) {
            tracked->needsDescribing = true;
        }
    });
}

Task<Round> Sampler::takeRound(QList<QByteArray> keys)
{
    Round round;
    QList<KeyRead> keyReads = plan(keys, round);
    if (keyReads.isEmpty()) {
        co_return round;
    }
    co_await measureNodes(keyReads);
    round.server = m_probe.fingerprint();
    if (isAnotherServer(std::exchange(m_server, round.server), round.server)) {
        for (const std::shared_ptr<Tracked>& tracked : std::as_const(m_tracked)) {
            *tracked = Tracked();
        }
    }
    round.readings.reserve(keyReads.size());
    for (qsizetype first = 0; first < keyReads.size(); first += keysPerPipeline) {
        QList<KeyRead> part = keyReads.mid(first, keysPerPipeline);
        co_await describe(part);
        co_await count(part);
        part.removeIf([&round](const KeyRead& keyRead) {
            if (keyRead.tracked->problem) {
                round.problems.emplaceBack(keyRead.reading.key, *keyRead.tracked->problem);
            }
            return keyRead.tracked->problem.has_value();
        });
        co_await readDetails(part);
        co_await countShapes(part);
        for (KeyRead& keyRead : part) {
            round.readings.append(std::move(keyRead.reading));
        }
    }
    round.serverRun = m_probe.takeNewRun();
    co_return round;
}

QList<Sampler::KeyRead> Sampler::plan(const QList<QByteArray>& keys, Round& round)
{
    const Instant now = localNow();
    QHash<QByteArray, std::shared_ptr<Tracked>> kept;
    kept.reserve(keys.size());
    QList<KeyRead> keyReads;
    keyReads.reserve(keys.size());
    QList<qsizetype> due;
    for (const QByteArray& key : keys) {
        std::shared_ptr<Tracked> tracked = m_tracked.value(key);
        tracked = tracked ? tracked : std::make_shared<Tracked>();
        kept.insert(key, tracked);
        if (tracked->problem && now < tracked->retryAt) {
            round.problems.emplaceBack(key, *tracked->problem);
            continue;
        }
        if (std::chrono::abs(now - tracked->lastDetailAt) >= m_options.detailInterval) {
            due.append(keyReads.size());
        }
        const bool isDetailed = m_options.readsNewKeysInDetail && tracked->members < 0;
        keyReads.append({.tracked = std::move(tracked), .reading = {.key = key}, .isDetailed = isDetailed});
    }
    m_tracked = kept;
    const qsizetype turns =
        std::min(due.size(), std::max(minDetailedReads, keys.size() / keysPerDetailedRead));
    std::partial_sort(due.begin(), due.begin() + turns, due.end(), [&](qsizetype a, qsizetype b) {
        return keyReads.at(a).tracked->lastDetailAt < keyReads.at(b).tracked->lastDetailAt;
    });
    for (const qsizetype index : due.first(turns)) {
        keyReads[index].isDetailed = true;
    }
    return keyReads;
}

Task<Done> Sampler::measureNodes(QList<KeyRead>& keyReads)
{
    const QList<QByteArray> keys = mapped(keyReads, [](const KeyRead& read) { return read.reading.key; });
    const QList<Sample> samples = co_await m_probe.measure(keys);
    for (qsizetype index = 0; index < keyReads.size(); ++index) {
        keyReads[index].reading.sample = samples[index];
    }
    co_return Done{};
}

Task<Done> Sampler::describe(QList<KeyRead>& keyReads)
{
    QList<QByteArray> keys;
    QList<Tracked*> undescribed;
    for (const KeyRead& keyRead : std::as_const(keyReads)) {
        if (keyRead.tracked->needsDescribing && m_probe.allows("ZRANGE")) {
            keys.append(keyRead.reading.key);
            undescribed.append(keyRead.tracked.get());
        }
    }
    if (keys.isEmpty()) {
        co_return Done{};
    }
    co_await m_probe.prepare();
    const QList<Result<KeyFacts>> described = co_await describeKeys(m_session, keys);
    for (qsizetype index = 0; index < keys.size(); ++index) {
        const Result<KeyFacts>& facts = described[index];
        Tracked& tracked = *undescribed[index];
        tracked.needsDescribing = !facts && !facts.error().isDenied();
        // An empty set says nothing about its unit, so keep the known one.
        if (facts && !facts->isTooLargeToSample && (facts->members > 0 || !tracked.codec)) {
            tracked.codec = facts->codec;
            tracked.hasDeadlines = hasDeadlines(*facts);
        }
    }
    co_return Done{};
}

Task<Done> Sampler::count(QList<KeyRead>& keyReads)
{
    const Instant now = std::chrono::floor<std::chrono::milliseconds>(m_session.clock.runningTime());
    QList<Command> reads;
    reads.reserve(4 * keyReads.size());
    for (KeyRead& keyRead : keyReads) {
        addCounts(keyRead, reads, now);
    }
    const QList<Result<Reply>> replies = co_await m_probe.ask(std::move(reads));
    for (KeyRead& keyRead : keyReads) {
        takeCounts(keyRead, replies);
    }
    co_return Done{};
}

void Sampler::addCounts(KeyRead& keyRead, QList<Command>& reads, Instant now) const
{
    const Tracked& tracked = *keyRead.tracked;
    const QByteArray& key = keyRead.reading.key;
    keyRead.reading.sample.time = now;
    keyRead.members = add(reads, Command("ZCARD", key));
    const bool isLarge = std::min(tracked.members, tracked.measuredMembers) > maxSmallSetMembers;
    if (m_probe.allows("MEMORY USAGE") &&
        (!isLarge || keyRead.isDetailed || m_options.measuresMemoryEachRound)) {
        keyRead.memory = add(reads, Command("MEMORY", "USAGE", key, "SAMPLES", membersSampledForMemory));
    }
    if (tracked.hasDeadlines) {
        const QByteArray deadline = scoreText(tracked.codec->maxScoreAtSameTime(tracked.codec->scoreOf(now)));
        if (m_probe.allows("ZCOUNT")) {
            keyRead.overdue = add(reads, Command("ZCOUNT", key, "-inf", deadline));
        }
        if (m_probe.allows("ZRANGE")) {
            keyRead.oldest = add(
                reads, Command("ZRANGE", key, "(1", deadline, "BYSCORE", "LIMIT", "0", "1", "WITHSCORES"));
        }
    }
}

void Sampler::takeCounts(KeyRead& keyRead, const QList<Result<Reply>>& replies)
{
    Tracked& tracked = *keyRead.tracked;
    Sample& sample = keyRead.reading.sample;
    const Result<Reply>& members = replies[*keyRead.members];
    if (!members) {
        tracked.problem = members.error();
        tracked.retryAt = members.error().isDenied() ? localNow() + retryDelayAfterDenial : Instant();
        return;
    }
    tracked.problem.reset();
    sample.members = members->integer;
    tracked.needsDescribing = tracked.needsDescribing || (tracked.members == 0 && sample.members > 0);
    keyRead.hasChanged = std::exchange(tracked.members, sample.members) != sample.members;
    if (const Reply* memory = replyAt(replies, keyRead.memory)) {
        sample.bytes = memory->integer;
    }
    if (const Reply* overdue = replyAt(replies, keyRead.overdue)) {
        sample.overdue = overdue->integer;
    }
    if (const Reply* oldest = replyAt(replies, keyRead.oldest)) {
        const std::optional<double> score = oldest->at(1).score();
        const Instant deadline =
            (score ? tracked.codec->instantOf(*score) : std::nullopt).value_or(sample.time);
        sample.latenessMilliseconds = std::max<qint64>((sample.time - deadline) / 1ms, 0);
    }
}

Task<Done> Sampler::readDetails(QList<KeyRead>& keyReads)
{
    QList<Command> reads;
    for (KeyRead& keyRead : keyReads) {
        addDetailReads(keyRead, reads);
    }
    const QList<Result<Reply>> replies = co_await m_probe.ask(std::move(reads));
    for (KeyRead& keyRead : keyReads) {
        takeDetailReads(keyRead, replies);
    }
    co_return Done{};
}

void Sampler::addDetailReads(KeyRead& keyRead, QList<Command>& reads) const
{
    const QByteArray& key = keyRead.reading.key;
    const Sample& sample = keyRead.reading.sample;
    const Tracked& tracked = *keyRead.tracked;
    // If the member count has halved or doubled, scaling the last measurement is too inaccurate.
    const bool isFarOff =
        sample.members * 2 < tracked.measuredMembers || sample.members > tracked.measuredMembers * 2;
    const bool remeasures = !keyRead.memory && isFarOff && m_probe.allows("MEMORY USAGE");
    keyRead.memory = remeasures
                         ? add(reads, Command("MEMORY", "USAGE", key, "SAMPLES", membersSampledForMemory))
                         : std::nullopt;
    if ((sample.bytes || remeasures) && sample.members > membersSampledForMemory) {
        keyRead.memoryOfLowest = add(reads, Command("MEMORY", "USAGE", key, "SAMPLES", lowestMembersSampled));
    }
    if ((keyRead.hasChanged || keyRead.isDetailed) && m_probe.allows("OBJECT ENCODING")) {
        keyRead.encoding = add(reads, Command("OBJECT", "ENCODING", key));
    }
    if (keyRead.isDetailed && tracked.codec && m_probe.allows("ZRANGE")) {
        const qint64 bytesEach = sample.bytes ? *sample.bytes / (sample.members + 1)
                                              : tracked.measuredBytes / (tracked.measuredMembers + 1);
        if (bytesEach * std::min(sample.members, membersInAReply) <= maxBytesInAReply) {
            keyRead.page = add(reads, Command("ZRANGE", key, 0, membersInAReply - 1, "WITHSCORES"));
        }
        if (m_probe.allows("ZCOUNT")) {
            const QList<Command> ends = shapeEndReads(key, *tracked.codec);
            keyRead.lowest = add(reads, ends[0]);
            keyRead.highest = add(reads, ends[1]);
        }
    }
}

void Sampler::takeDetailReads(KeyRead& keyRead, const QList<Result<Reply>>& replies)
{
    Tracked& tracked = *keyRead.tracked;
    Sample& sample = keyRead.reading.sample;
    if (const Reply* memory = replyAt(replies, keyRead.memory)) {
        sample.bytes = memory->integer;
    }
    if (const Reply* narrow = replyAt(replies, keyRead.memoryOfLowest); narrow != nullptr && sample.bytes) {
        sample.bytes = unskewedBytes(sample.members, *sample.bytes, narrow->integer);
    }
    if (sample.bytes) {
        tracked.measuredBytes = *sample.bytes;
        tracked.measuredMembers = sample.members;
    } else if (keyRead.isDetailed) {
        tracked.measuredMembers = 0;
    } else if (tracked.measuredMembers > 0) {
        sample.bytes =
            std::llround(static_cast<double>(tracked.measuredBytes) * static_cast<double>(sample.members) /
                         static_cast<double>(tracked.measuredMembers));
        sample.bytesAreScaled = true;
    }
    const Reply* encoding = replyAt(replies, keyRead.encoding);
    if (encoding != nullptr && std::exchange(tracked.encoding, encoding->bytes) != encoding->bytes) {
        keyRead.reading.encoding = encoding->bytes;
    }
    if (keyRead.isDetailed) {
        const Reply* page = replyAt(replies, keyRead.page);
        tracked.replyBytes = page != nullptr ? std::optional(page->byteCount()) : std::nullopt;
        tracked.lastDetailAt = localNow();
    }
    sample.replyBytes = tracked.replyBytes;
    const Reply* lowest = replyAt(replies, keyRead.lowest);
    const Reply* highest = replyAt(replies, keyRead.highest);
    if (lowest != nullptr && highest != nullptr) {
        keyRead.reading.shape = emptyShape(sample.time, *tracked.codec, *lowest, *highest);
    }
}

Task<Done> Sampler::countShapes(QList<KeyRead>& keyReads)
{
    QList<Command> reads;
    QList<qsizetype> starts;
    for (const KeyRead& keyRead : std::as_const(keyReads)) {
        starts.append(reads.size());
        if (keyRead.reading.shape) {
            reads += shapeCountReads(keyRead.reading.key, *keyRead.reading.shape);
        }
    }
    starts.append(reads.size());
    const QList<Result<Reply>> replies = co_await m_probe.ask(std::move(reads));
    for (qsizetype index = 0; index < keyReads.size(); ++index) {
        if (std::optional<Shape>& shape = keyReads[index].reading.shape) {
            shape =
                valueOf(countedShape(*shape, replies.mid(starts[index], starts[index + 1] - starts[index])));
        }
    }
    co_return Done{};
}

} // namespace scoreline::history
