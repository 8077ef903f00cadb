#include "models/keys/facts/key_facts.h"

#include "models/base/values/bytes.h"
#include "models/keys/facts/library_evidence.h"
#include "models/keys/patterns/library_formats.h"
#include "models/keys/patterns/queue_layout.h"
#include "models/keys/patterns/recognition.h"

#include <deque>

namespace scoreline::inline keys {
namespace {

constexpr qint64 sampledAtEachEnd = 5;
constexpr qint64 membersSampled = (2 * sampledAtEachEnd) + 1;

/// The timestamps in one set rarely span more than this, but the geohashes of one country often do.
constexpr double maxTimeSpanMicroseconds = 5 * 365 * 86'400e6;

/// The reads for one key, and later their replies.
struct KeyReads {
    KeyReads(const QByteArray& name, const PatternStore& patterns)
        : key(name), described(patterns.lookUp(name)), candidates(patterns.libraryCandidates(name))
    {
    }

    void addTo(ReadBatch& batch, qint64 atEachEnd)
    {
        batch.requestInto(Command("ZCARD", key), count);
        batch.requestInto(
            Command("ZRANGE", key, "(-inf", "(+inf", "BYSCORE", "LIMIT", 0, atEachEnd, "WITHSCORES"), lowest);
        batch.requestInto(
            Command("ZRANGE", key, "(+inf", "(-inf", "BYSCORE", "REV", "LIMIT", 0, atEachEnd, "WITHSCORES"),
            highest);
        batch.requestInto(Command("ZRANGE", key, "(1", "(+inf", "BYSCORE", "LIMIT", 0, 1, "WITHSCORES"),
                          lowestPastSentinels);
        batch.requestInto(QueueKeys(key).readMeta(), queueMeta);
    }

    [[nodiscard]] QList<Member> sample() const
    {
        return membersOf(lowest.value_or(Reply())) + membersOf(highest.value_or(Reply()));
    }

    QByteArray key;
    Pattern described;
    QList<Pattern> candidates;
    Result<Reply> count;
    Result<Reply> lowest;
    Result<Reply> highest;
    Result<Reply> lowestPastSentinels;
    Result<Reply> queueMeta;
    bool isTooLarge = false;
};

std::optional<ScoreRange> rangeOf(const QList<double>& scores)
{
    if (scores.isEmpty()) {
        return std::nullopt;
    }
    const auto [lowest, highest] = std::minmax_element(scores.begin(), scores.end());
    return ScoreRange{*lowest, *highest};
}

bool spansYears(const KeyFacts& facts)
{
    return facts.finiteRange && facts.finiteRange->width() > maxTimeSpanMicroseconds;
}

std::pair<Unit, QString> decideUnit(const KeyFacts& facts, std::optional<Unit> queueUnit, Unit unitIfEmpty)
{
    if (facts.pattern.unit) {
        return {*facts.pattern.unit, tr("The unit was set for this key.")};
    }
    if (queueUnit) {
        return {*queueUnit, tr("The queue stores its unit.")};
    }
    if (!facts.guess) {
        return {unitIfEmpty, tr("There are no scores to detect the unit from.")};
    }
    if (facts.guess->unit != Unit::Plain && !facts.pattern.role && nameSuggestsRanking(facts.key)) {
        return {Unit::Plain, tr("The scores could be %1, but the key's name suggests a ranking.")
                                 .arg(unitText(facts.guess->unit))};
    }
    if (!facts.mayBeGeohashes()) {
        return {facts.guess->unit, facts.guess->reason};
    }
    if (nameSuggestsGeoSet(facts.key) || spansYears(facts)) {
        return {Unit::Plain, tr("The scores may be geohashes, as GEOADD stores them. If they are "
                                "microseconds, set that unit.")};
    }
    return {facts.guess->unit, facts.guess->reason + u' ' + tr("They may be geohashes instead.")};
}

std::optional<QByteArray> owningQueueOf(const QByteArray& key, const LibraryEvidence& evidence)
{
    const std::optional<QByteArray> queue = possibleOwnerQueue(key);
    return queue && evidence.typeOf(QueueKeys(*queue).meta) == "zset" ? queue : ownerQueue(key);
}

FactSource sourceOf(bool isDeclared, bool isRecognised)
{
    if (isDeclared) {
        return FactSource::Declared;
    }
    return isRecognised ? FactSource::Recognised : FactSource::Guessed;
}

Result<KeyFacts> factsFrom(const KeyReads& keyReads, const LibraryEvidence& libraries, Unit unitIfEmpty)
{
    for (const Result<Reply>* needed :
         {&keyReads.count, &keyReads.lowest, &keyReads.highest, &keyReads.lowestPastSentinels}) {
        if (!*needed) {
            return fail(needed->error());
        }
    }
    KeyFacts facts{.key = keyReads.key, .members = keyReads.count->integer, .pattern = keyReads.described};
    const QList<Member> sample = keyReads.sample();
    QList<double> scores = mapped(sample, &Member::score);
    facts.guess = guessUnit(scores);
    facts.finiteRange = rangeOf(scores);

    const std::optional<Unit> queueUnit =
        keyReads.queueMeta ? unitInQueueMeta(*keyReads.queueMeta) : std::nullopt;
    facts.hasQueueLayout = queueUnit.has_value();
    facts.owningQueue = owningQueueOf(facts.key, libraries);
    const QString evidence = libraries.recognize(facts, keyReads.candidates, sample, queueUnit);
    const Pattern& declared = keyReads.described;
    facts.unitSource = sourceOf(declared.unit.has_value(), facts.pattern.unit || queueUnit);
    facts.roleSource = sourceOf(declared.role.has_value(), facts.pattern.library || queueUnit);
    facts.recordsSource = sourceOf(declared.records || !facts.pattern.records, true);
    const auto [unit, reason] = decideUnit(facts, queueUnit, unitIfEmpty);
    facts.codec = ScoreCodec(unit);
    const bool isUnitFromLibrary = facts.pattern.unit && !declared.unit;
    facts.unitReason = isUnitFromLibrary ? evidence : (reason + u' ' + evidence).trimmed();
    facts.isTooLargeToSample = keyReads.isTooLarge;
    if (keyReads.isTooLarge && facts.unitSource == FactSource::Guessed) {
        facts.unitReason = (tooLargeToSample().cause + u' ' + evidence).trimmed();
    }
    // The lowest few may all be sentinels, which hide where the real times start.
    for (const Member& member : membersOf(*keyReads.lowestPastSentinels)) {
        scores.append(member.score);
    }
    scores.removeIf([&](double score) { return facts.codec.hasDates() && !facts.timeOf(score); });
    facts.extent = rangeOf(scores);

    facts.role = facts.hasQueueLayout ? facts.pattern.role.value_or(Role::Queue) : facts.pattern.role;
    if (!facts.role && !facts.pattern.library) {
        facts.role = guessRole(facts.key);
    }
    return facts;
}

/// Collects the replies about related keys in `evidence`.
Task<QList<Result<KeyFacts>>> describeByPatterns(Session& session, QList<QByteArray> keys, Unit unitIfEmpty,
                                                 LibraryEvidence& evidence)
{
    MemberSizes& sizes = session.sizes;
    co_await sizes.measure(keys);
    // The batch refers to these, so they must not move.
    std::deque<KeyReads> allKeyReads;
    ReadBatch batch;
    for (const QByteArray& key : std::as_const(keys)) {
        KeyReads& keyReads = allKeyReads.emplace_back(key, session.patterns);
        keyReads.addTo(batch, std::max<qint64>(sizes.fitting(key, membersSampled) / 2, 1));
        evidence.askAbout(keyReads.candidates);
        if (const std::optional<QByteArray> queue =
                key.endsWith('}') ? std::nullopt : possibleOwnerQueue(key)) {
            evidence.askTypeOf(QueueKeys(*queue).meta);
        }
    }
    evidence.moveReadsTo(batch);
    const ReadBatch::Sender sender = std::bind_front(&MemberSizes::readEachMeasured, &sizes);
    co_await batch.send(sender);

    for (KeyReads& keyReads : allKeyReads) {
        keyReads.isTooLarge = !sizes.check(keyReads.key);
        if (keyReads.isTooLarge) {
            keyReads.lowest = keyReads.highest = keyReads.lowestPastSentinels = Reply();
        }
        if (!keyReads.candidates.isEmpty()) {
            evidence.askAboutRecords(keyReads.candidates, keyReads.sample());
        }
    }
    evidence.moveReadsTo(batch);
    co_await batch.send(sender);
    co_return mapped(allKeyReads,
                     [&](const KeyReads& keyReads) { return factsFrom(keyReads, evidence, unitIfEmpty); });
}

void addNamespace(KeyFacts& facts, const QString& library, const QByteArray& prefix)
{
    facts.pattern.library = Library{.name = library, .isNamespaceOnly = true};
    facts.unitReason +=
        u' ' + tr("It belongs to %1, as part of the queue %2.").arg(library, previewText(prefix));
    if (facts.roleSource == FactSource::Guessed) {
        facts.role.reset();
        facts.roleSource = FactSource::Recognised;
    }
}

/// The library that has a queue under this prefix, recognised from the queue's sorted sets.
Task<std::optional<QString>> libraryUnder(Session& session, QByteArray prefix, LibraryEvidence& evidence)
{
    const QList<QByteArray> sets{prefix + ":delayed", prefix + ":completed", prefix + ":failed"};
    const QList<Result<KeyFacts>> described =
        co_await describeByPatterns(session, sets, Unit::Milliseconds, evidence);
    for (const Result<KeyFacts>& set : described) {
        // A job counter alone, without any of the three sets, is not enough evidence.
        if (set && set->pattern.library &&
            (set->members > 0 || evidence.typeOf(prefix + ":meta") == "hash")) {
            co_return std::optional(set->pattern.library->name);
        }
    }
    co_return std::optional<QString>();
}

Task<QList<Result<KeyFacts>>> describeAll(Session& session, QList<QByteArray> keys, Unit unitIfEmpty)
{
    LibraryEvidence evidence;
    for (const QByteArray& key : std::as_const(keys)) {
        for (const QByteArray& prefix : queuePrefixesOf(key)) {
            evidence.askTypeOf(prefix + ":id");
        }
    }
    QList<Result<KeyFacts>> described = co_await describeByPatterns(session, keys, unitIfEmpty, evidence);
    QHash<QByteArray, std::optional<QString>> owners;
    for (Result<KeyFacts>& facts : described) {
        const QList<QByteArray> prefixes = facts ? queuePrefixesOf(facts->key) : QList<QByteArray>();
        for (const QByteArray& prefix : prefixes) {
            if (facts->pattern.library || facts->hasQueueLayout ||
                evidence.typeOf(prefix + ":id") != "string") {
                continue;
            }
            if (!owners.contains(prefix)) {
                const std::optional<QString> owner = co_await libraryUnder(session, prefix, evidence);
                owners.insert(prefix, owner);
            }
            if (const std::optional<QString> owner = owners.value(prefix)) {
                addNamespace(*facts, *owner, prefix);
            }
        }
    }
    co_return described;
}

Task<Error> nameActualType(Session& session, QByteArray key, Error wrongType)
{
    const Result<Reply> type = co_await attempt(session.permissions.read(Command("TYPE", key)));
    if (type) {
        wrongType.cause =
            tr("%1 holds a %2, not a sorted set.").arg(previewText(key), previewText(type->bytes));
        wrongType.remedy = tr("Choose a sorted set.");
    }
    co_return wrongType;
}

} // namespace

QString factSourceName(FactSource source)
{
    return QStringList{"guessed", "recognised", "declared"}.at(static_cast<qsizetype>(source));
}

bool KeyFacts::mayBeGeohashes() const
{
    if (!guess || !guess->mayBeGeohashes || unitSource != FactSource::Guessed || pattern.role ||
        pattern.library) {
        return false;
    }
    // "jobs" in a name may just as well mean a geo set of job locations.
    const std::optional<Role> named = guessRole(key);
    return !named || nameSuggestsGeoSet(key) || (named == Role::Queue && spansYears(*this));
}

std::optional<Instant> KeyFacts::timeOf(double score) const
{
    return isSentinel(score) ? std::nullopt : codec.instantOf(score);
}

std::optional<RecordLocation> KeyFacts::recordOf(const QByteArray& member) const
{
    return pattern.records ? pattern.records->recordOf(recordIdIn(member, pattern)) : std::nullopt;
}

std::optional<Meaning> KeyFacts::meaning() const
{
    return pattern.meaning || !role || roleIsGuess() ? pattern.meaning : usualMeaningOf(*role);
}

ScoreCodec KeyFacts::codecWith(const QList<double>& newScores) const
{
    if (guess || hasQueueLayout) {
        return codec;
    }
    KeyFacts filled = *this;
    filled.guess = guessUnit(newScores);
    return ScoreCodec(decideUnit(filled, std::nullopt, codec.unit()).first);
}

Task<KeyFacts> describeKey(Session& session, QByteArray key, Unit unitIfEmpty)
{
    const QList<QByteArray> alone{key};
    const Result<KeyFacts> facts = (co_await describeAll(session, alone, unitIfEmpty)).first();
    if (!facts && facts.error().kind == ErrorKind::WrongType) {
        co_return fail(co_await nameActualType(session, key, facts.error()));
    }
    co_return facts;
}

Task<QList<Result<KeyFacts>>> describeKeys(Session& session, QList<QByteArray> keys)
{
    co_await session.sizes.measure(keys);
    const QList<QList<QByteArray>> groups = session.sizes.groups(keys, membersSampled);
    QList<Result<KeyFacts>> described;
    for (const QList<QByteArray>& group : groups) {
        const QList<Result<KeyFacts>> ofGroup = co_await describeAll(session, group, Unit::Milliseconds);
        described += ofGroup;
    }
    co_return described;
}

} // namespace scoreline::inline keys
