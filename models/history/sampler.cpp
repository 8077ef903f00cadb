#include "models/history/sampler.h"

#include <cmath>

namespace scoreline::history {
namespace {

using namespace std::chrono_literals;

/// Other clients get their turn between two pipelines.
constexpr qsizetype keysPerPipeline = 250;
/// A round looks closely at one key in this many, or at the fewest.
constexpr qsizetype keysPerCloseLook = 20;
constexpr qsizetype fewestCloseLooks = 20;
/// Up to this size, measuring a set's memory costs no more than counting it.
constexpr qint64 mostMembersOfASmallSet = 128;
constexpr qint64 membersInAReply = 100;
constexpr qint64 mostBytesInAReply = qint64{256} * 1024;
constexpr Duration restAfterRefusal = 1min;

/// A command's place in a pipeline, if it was asked.
using Place = std::optional<qsizetype>;

Place add(QList<Command>& reads, Command command)
{
    reads.append(std::move(command));
    return reads.size() - 1;
}

const Reply* answer(const QList<Result<Reply>>& replies, Place place)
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

/// One key's part in one round.
struct Sampler::Look {
    std::shared_ptr<Tracked> tracked;
    Reading reading;
    bool isClose = false;
    bool hasChanged = false;
    Place members;
    Place memory;
    Place memoryOfLowest;
    Place overdue;
    Place oldest;
    Place encoding;
    Place page;
    Place lowest;
    Place highest;
};

Sampler::Sampler(Session& session, Manner manner) : m_session(session), m_manner(manner), m_probe(session)
{
    connect(&session.patterns, &PatternBook::changed, this, [this] {
        for (const std::shared_ptr<Tracked>& tracked : std::as_const(m_tracked)) {
            tracked->needsDescribing = true;
        }
    });
}

Task<Round> Sampler::takeRound(QList<QByteArray> keys)
{
    Round round;
    QList<Look> looks = plan(keys, round);
    if (looks.isEmpty()) {
        co_return round;
    }
    co_await measureNodes(looks);
    round.server = m_probe.fingerprint();
    if (isAnotherServer(std::exchange(m_server, round.server), round.server)) {
        for (const std::shared_ptr<Tracked>& tracked : std::as_const(m_tracked)) {
            *tracked = Tracked();
        }
    }
    round.readings.reserve(looks.size());
    for (qsizetype first = 0; first < looks.size(); first += keysPerPipeline) {
        QList<Look> part = looks.mid(first, keysPerPipeline);
        co_await describe(part);
        co_await count(part);
        part.removeIf([&round](const Look& look) {
            if (look.tracked->problem) {
                round.problems.emplaceBack(look.reading.key, *look.tracked->problem);
            }
            return look.tracked->problem.has_value();
        });
        co_await lookCloser(part);
        co_await countShapes(part);
        for (Look& look : part) {
            round.readings.append(std::move(look.reading));
        }
    }
    round.serverRun = m_probe.takeNewRun();
    co_return round;
}

QList<Sampler::Look> Sampler::plan(const QList<QByteArray>& keys, Round& round)
{
    const Instant now = localNow();
    QHash<QByteArray, std::shared_ptr<Tracked>> kept;
    kept.reserve(keys.size());
    QList<Look> looks;
    looks.reserve(keys.size());
    QList<qsizetype> due;
    for (const QByteArray& key : keys) {
        std::shared_ptr<Tracked> tracked = m_tracked.value(key);
        tracked = tracked ? tracked : std::make_shared<Tracked>();
        kept.insert(key, tracked);
        if (tracked->problem && now < tracked->restsUntil) {
            round.problems.emplaceBack(key, *tracked->problem);
            continue;
        }
        if (std::chrono::abs(now - tracked->closeLookAt) >= m_manner.closeLookEvery) {
            due.append(looks.size());
        }
        const bool isClose = m_manner.looksCloselyAtNewKeys && tracked->members < 0;
        looks.append({.tracked = std::move(tracked), .reading = {.key = key}, .isClose = isClose});
    }
    m_tracked = kept;
    const qsizetype turns = std::min(due.size(), std::max(fewestCloseLooks, keys.size() / keysPerCloseLook));
    std::partial_sort(due.begin(), due.begin() + turns, due.end(), [&](qsizetype a, qsizetype b) {
        return looks.at(a).tracked->closeLookAt < looks.at(b).tracked->closeLookAt;
    });
    for (const qsizetype index : due.first(turns)) {
        looks[index].isClose = true;
    }
    return looks;
}

Task<Done> Sampler::measureNodes(QList<Look>& looks)
{
    QList<QByteArray> keys;
    keys.reserve(looks.size());
    for (const Look& look : std::as_const(looks)) {
        keys.append(look.reading.key);
    }
    const QList<Sample> samples = co_await m_probe.measure(keys);
    for (qsizetype index = 0; index < looks.size(); ++index) {
        looks[index].reading.sample = samples[index];
    }
    co_return Done{};
}

Task<Done> Sampler::describe(QList<Look>& looks)
{
    QList<QByteArray> keys;
    QList<Tracked*> undescribed;
    for (const Look& look : std::as_const(looks)) {
        if (look.tracked->needsDescribing && m_probe.allows("ZRANGE")) {
            keys.append(look.reading.key);
            undescribed.append(look.tracked.get());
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
        tracked.needsDescribing = !facts && !facts.error().isForbidden();
        // An empty set tells nothing about its unit, so what was known holds.
        if (facts && !facts->isTooLargeToSample && (facts->members > 0 || !tracked.codec)) {
            tracked.codec = facts->codec;
            tracked.hasDeadlines = hasDeadlines(*facts);
        }
    }
    co_return Done{};
}

Task<Done> Sampler::count(QList<Look>& looks)
{
    const Instant now = std::chrono::floor<std::chrono::milliseconds>(m_session.clock.runningTime());
    QList<Command> reads;
    reads.reserve(4 * looks.size());
    for (Look& look : looks) {
        addCounts(look, reads, now);
    }
    const QList<Result<Reply>> replies = co_await m_probe.ask(std::move(reads));
    for (Look& look : looks) {
        takeCounts(look, replies);
    }
    co_return Done{};
}

void Sampler::addCounts(Look& look, QList<Command>& reads, Instant now) const
{
    const Tracked& tracked = *look.tracked;
    const QByteArray& key = look.reading.key;
    look.reading.sample.time = now;
    look.members = add(reads, Command("ZCARD", key));
    const bool isLarge = std::min(tracked.members, tracked.measuredMembers) > mostMembersOfASmallSet;
    if (m_probe.allows("MEMORY USAGE") && (!isLarge || look.isClose || m_manner.measuresMemoryEachRound)) {
        look.memory = add(reads, Command("MEMORY", "USAGE", key, "SAMPLES", membersSampledForMemory));
    }
    if (tracked.hasDeadlines) {
        const QByteArray deadline = scoreText(tracked.codec->lastScoreLike(tracked.codec->scoreOf(now)));
        if (m_probe.allows("ZCOUNT")) {
            look.overdue = add(reads, Command("ZCOUNT", key, "-inf", deadline));
        }
        if (m_probe.allows("ZRANGE")) {
            look.oldest = add(
                reads, Command("ZRANGE", key, "(1", deadline, "BYSCORE", "LIMIT", "0", "1", "WITHSCORES"));
        }
    }
}

void Sampler::takeCounts(Look& look, const QList<Result<Reply>>& replies)
{
    Tracked& tracked = *look.tracked;
    Sample& sample = look.reading.sample;
    const Result<Reply>& members = replies[*look.members];
    if (!members) {
        tracked.problem = members.error();
        tracked.restsUntil = members.error().isForbidden() ? localNow() + restAfterRefusal : Instant();
        return;
    }
    tracked.problem.reset();
    sample.members = members->integer;
    tracked.needsDescribing = tracked.needsDescribing || (tracked.members == 0 && sample.members > 0);
    look.hasChanged = std::exchange(tracked.members, sample.members) != sample.members;
    if (const Reply* memory = answer(replies, look.memory)) {
        sample.bytes = memory->integer;
    }
    if (const Reply* overdue = answer(replies, look.overdue)) {
        sample.overdue = overdue->integer;
    }
    if (const Reply* oldest = answer(replies, look.oldest)) {
        const std::optional<double> score = oldest->at(1).score();
        const Instant deadline =
            (score ? tracked.codec->instantOf(*score) : std::nullopt).value_or(sample.time);
        sample.latenessMilliseconds = std::max<qint64>((sample.time - deadline) / 1ms, 0);
    }
}

Task<Done> Sampler::lookCloser(QList<Look>& looks)
{
    QList<Command> reads;
    for (Look& look : looks) {
        addCloserReads(look, reads);
    }
    const QList<Result<Reply>> replies = co_await m_probe.ask(std::move(reads));
    for (Look& look : looks) {
        takeCloserReads(look, replies);
    }
    co_return Done{};
}

void Sampler::addCloserReads(Look& look, QList<Command>& reads) const
{
    const QByteArray& key = look.reading.key;
    const Sample& sample = look.reading.sample;
    const Tracked& tracked = *look.tracked;
    // A size that has halved or doubled says too little about the memory.
    const bool isFarOff =
        sample.members * 2 < tracked.measuredMembers || sample.members > tracked.measuredMembers * 2;
    const bool remeasures = !look.memory && isFarOff && m_probe.allows("MEMORY USAGE");
    look.memory = remeasures ? add(reads, Command("MEMORY", "USAGE", key, "SAMPLES", membersSampledForMemory))
                             : std::nullopt;
    if ((sample.bytes || remeasures) && sample.members > membersSampledForMemory) {
        look.memoryOfLowest = add(reads, Command("MEMORY", "USAGE", key, "SAMPLES", lowestMembersSampled));
    }
    if ((look.hasChanged || look.isClose) && m_probe.allows("OBJECT ENCODING")) {
        look.encoding = add(reads, Command("OBJECT", "ENCODING", key));
    }
    if (look.isClose && tracked.codec && m_probe.allows("ZRANGE")) {
        const qint64 bytesEach = sample.bytes ? *sample.bytes / (sample.members + 1)
                                              : tracked.measuredBytes / (tracked.measuredMembers + 1);
        if (bytesEach * std::min(sample.members, membersInAReply) <= mostBytesInAReply) {
            look.page = add(reads, Command("ZRANGE", key, 0, membersInAReply - 1, "WITHSCORES"));
        }
        if (m_probe.allows("ZCOUNT")) {
            const QList<Command> ends = shapeEndReads(key, *tracked.codec);
            look.lowest = add(reads, ends[0]);
            look.highest = add(reads, ends[1]);
        }
    }
}

void Sampler::takeCloserReads(Look& look, const QList<Result<Reply>>& replies)
{
    Tracked& tracked = *look.tracked;
    Sample& sample = look.reading.sample;
    if (const Reply* memory = answer(replies, look.memory)) {
        sample.bytes = memory->integer;
    }
    if (const Reply* narrow = answer(replies, look.memoryOfLowest); narrow != nullptr && sample.bytes) {
        sample.bytes = unskewedBytes(sample.members, *sample.bytes, narrow->integer);
    }
    if (sample.bytes) {
        tracked.measuredBytes = *sample.bytes;
        tracked.measuredMembers = sample.members;
    } else if (look.isClose) {
        tracked.measuredMembers = 0;
    } else if (tracked.measuredMembers > 0) {
        sample.bytes =
            std::llround(static_cast<double>(tracked.measuredBytes) * static_cast<double>(sample.members) /
                         static_cast<double>(tracked.measuredMembers));
        sample.bytesAreScaled = true;
    }
    const Reply* encoding = answer(replies, look.encoding);
    if (encoding != nullptr && std::exchange(tracked.encoding, encoding->bytes) != encoding->bytes) {
        look.reading.encoding = encoding->bytes;
    }
    if (look.isClose) {
        const Reply* page = answer(replies, look.page);
        tracked.replyBytes = page != nullptr ? std::optional(page->byteCount()) : std::nullopt;
        tracked.closeLookAt = localNow();
    }
    sample.replyBytes = tracked.replyBytes;
    const Reply* lowest = answer(replies, look.lowest);
    const Reply* highest = answer(replies, look.highest);
    if (lowest != nullptr && highest != nullptr) {
        look.reading.shape = emptyShape(sample.time, *tracked.codec, *lowest, *highest);
    }
}

Task<Done> Sampler::countShapes(QList<Look>& looks)
{
    QList<Command> reads;
    QList<qsizetype> starts;
    for (const Look& look : std::as_const(looks)) {
        starts.append(reads.size());
        if (look.reading.shape) {
            reads += shapeCountReads(look.reading.key, *look.reading.shape);
        }
    }
    starts.append(reads.size());
    const QList<Result<Reply>> replies = co_await m_probe.ask(std::move(reads));
    for (qsizetype index = 0; index < looks.size(); ++index) {
        if (std::optional<Shape>& shape = looks[index].reading.shape) {
            shape =
                valueOf(countedShape(*shape, replies.mid(starts[index], starts[index + 1] - starts[index])));
        }
    }
    co_return Done{};
}

} // namespace scoreline::history
