#include "models/keys/key_facts.h"

#include "models/access/permissions.h"
#include "models/core/bytes.h"
#include "models/jobs/queue_layout.h"
#include "models/patterns/library_forms.h"
#include "models/patterns/recognition.h"

namespace scoreline {
namespace {

constexpr int sampledAtEachEnd = 5;

enum Read { Count, Lowest, Highest, LowestPastSentinels, QueueMeta, FirstEvidence };

/// The questions about one key, and later their answers.
struct Inquiry {
    Inquiry(const QByteArray& name, const PatternBook& patterns)
        : key(name), described(patterns.lookUp(name)), candidates(patterns.libraryCandidates(name))
    {
        for (const Pattern& candidate : std::as_const(candidates)) {
            for (const QByteArray& evidence : candidate.library->ifKeys) {
                if (!evidenceKeys.contains(evidence)) {
                    evidenceKeys.append(evidence);
                }
            }
        }
    }

    [[nodiscard]] QList<Command> reads() const
    {
        QList<Command> commands{
            Command("ZCARD", key),
            Command("ZRANGE", key, "(-inf", "(+inf", "BYSCORE", "LIMIT", 0, sampledAtEachEnd, "WITHSCORES"),
            Command("ZRANGE", key, "(+inf", "(-inf", "BYSCORE", "REV", "LIMIT", 0, sampledAtEachEnd,
                    "WITHSCORES"),
            Command("ZRANGE", key, "(1", "(+inf", "BYSCORE", "LIMIT", 0, 1, "WITHSCORES"),
            QueueKeys(key).readMeta()};
        for (const QByteArray& evidence : evidenceKeys) {
            commands.append(Command("TYPE", evidence));
        }
        return commands;
    }

    [[nodiscard]] std::optional<QByteArray> existingEvidence(const Library& library) const
    {
        for (const QByteArray& name : library.ifKeys) {
            const Result<Reply>& type = replies[FirstEvidence + evidenceKeys.indexOf(name)];
            if (type && type->bytes != "none" && type->bytes == library.ifType.value_or(type->bytes)) {
                return name;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] bool isEvidenceHidden(const Library& library) const
    {
        return std::any_of(library.ifKeys.begin(), library.ifKeys.end(), [this](const QByteArray& name) {
            return !replies[FirstEvidence + evidenceKeys.indexOf(name)];
        });
    }

    QByteArray key;
    Pattern described;
    QList<Pattern> candidates;
    QList<QByteArray> evidenceKeys;
    QList<Result<Reply>> replies;
};

std::optional<ScoreRange> rangeOf(const QList<double>& scores)
{
    if (scores.isEmpty()) {
        return std::nullopt;
    }
    const auto [lowest, highest] = std::minmax_element(scores.begin(), scores.end());
    return ScoreRange{*lowest, *highest};
}

/// Adds the first library whose evidence holds to the key's pattern, and returns that evidence.
QString recognizeLibrary(KeyFacts& facts, const Inquiry& inquiry, const QList<Member>& sample,
                         std::optional<Unit> queueUnit)
{
    for (const Pattern& candidate : inquiry.candidates) {
        // A forced write does not make a library's key Scoreline's, but a mere likeness yields to the layout.
        if (queueUnit && (candidate.unit != queueUnit || candidate.library->ifMember == QString())) {
            continue;
        }
        if (const std::optional<QString> evidence =
                evidenceFor(candidate, sample, inquiry.existingEvidence(*candidate.library))) {
            facts.pattern.fillFrom(candidate);
            return *evidence;
        }
        const bool couldBe = !sample.isEmpty() && inquiry.isEvidenceHidden(*candidate.library) &&
                             evidenceFor(candidate, sample, QByteArray());
        if (couldBe && facts.suspectedLibrary.isEmpty()) {
            facts.suspectedLibrary = candidate.library->name;
        }
    }
    return {};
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
        return {unitIfEmpty, tr("There are no scores to judge by.")};
    }
    if (facts.guess->unit != Unit::Plain && !facts.pattern.role && namesARanking(facts.key)) {
        return {Unit::Plain, tr("The scores could be %1, but the key's name speaks of a ranking.")
                                 .arg(unitWords(facts.guess->unit))};
    }
    return {facts.guess->unit, facts.guess->reason};
}

Result<KeyFacts> factsFrom(const Inquiry& inquiry, Unit unitIfEmpty)
{
    const QList<Result<Reply>>& replies = inquiry.replies;
    for (const Read needed : {Count, Lowest, Highest, LowestPastSentinels}) {
        if (!replies[needed]) {
            return fail(replies[needed].error());
        }
    }
    KeyFacts facts{.key = inquiry.key, .members = replies[Count]->integer, .pattern = inquiry.described};
    const QList<Member> sample = membersOf(*replies[Lowest]) + membersOf(*replies[Highest]);
    QList<double> scores;
    for (const Member& member : sample) {
        scores.append(member.score);
    }
    facts.guess = guessUnit(scores);
    facts.finiteRange = rangeOf(scores);

    const std::optional<Unit> queueUnit =
        replies[QueueMeta] ? unitInQueueMeta(*replies[QueueMeta]) : std::nullopt;
    facts.hasQueueLayout = queueUnit.has_value();
    const QString evidence = recognizeLibrary(facts, inquiry, sample, queueUnit);
    const auto [unit, reason] = decideUnit(facts, queueUnit, unitIfEmpty);
    facts.codec = ScoreCodec(unit);
    facts.unitReason =
        evidence.isEmpty() || inquiry.described.unit ? (reason + u' ' + evidence).trimmed() : evidence;
    // The lowest few may all be sentinels, which hide where the real times start.
    for (const Member& member : membersOf(*replies[LowestPastSentinels])) {
        scores.append(member.score);
    }
    scores.removeIf([&](double score) { return facts.codec.hasDates() && !facts.timeOf(score); });
    facts.extent = rangeOf(scores);

    facts.role = facts.hasQueueLayout ? facts.pattern.role.value_or(Role::Queue) : facts.pattern.role;
    if (!facts.role && !facts.pattern.library) {
        facts.role = guessRole(facts.key);
        facts.roleIsGuess = true;
    }
    return facts;
}

Task<Error> nameActualType(Session& session, QByteArray key, Error wrongType)
{
    const Result<Reply> type = co_await attempt(permissionsOf(session).look(Command("TYPE", key)));
    if (type) {
        wrongType.cause =
            tr("%1 holds a %2, not a sorted set.").arg(previewText(key), previewText(type->bytes));
        wrongType.remedy = tr("Choose a sorted set.");
    }
    if (const std::optional<QByteArray> set = queueSetBeside(key); set && type && type->bytes == "list") {
        const QList<QByteArray> alone{*set};
        const Result<QList<Result<KeyFacts>>> beside = co_await attempt(describeKeys(session, alone));
        if (beside && beside->first() && beside->first()->pattern.library) {
            wrongType.remedy = tr("It is part of a %1 queue. The sorted set %2 opens the whole queue, even "
                                  "while it is empty.")
                                   .arg(beside->first()->pattern.library->name, previewText(*set));
        }
    }
    co_return wrongType;
}

} // namespace

std::optional<Instant> KeyFacts::timeOf(double score) const
{
    return isSentinel(score) ? std::nullopt : codec.instantOf(score);
}

std::optional<RecordPlace> KeyFacts::recordOf(const QByteArray& member) const
{
    return pattern.records ? pattern.records->recordOf(recordIdIn(member, pattern)) : std::nullopt;
}

std::optional<Meaning> KeyFacts::meaning() const
{
    return pattern.meaning || !role || roleIsGuess ? pattern.meaning : usualMeaningOf(*role);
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
    Inquiry inquiry(key, session.patterns);
    inquiry.replies = co_await permissionsOf(session).lookEach(inquiry.reads());
    Result<KeyFacts> facts = factsFrom(inquiry, unitIfEmpty);
    if (!facts && facts.error().kind == ErrorKind::WrongType) {
        co_return fail(co_await nameActualType(session, key, facts.error()));
    }
    co_return facts;
}

Task<QList<Result<KeyFacts>>> describeKeys(Session& session, QList<QByteArray> keys)
{
    QList<Inquiry> inquiries;
    QList<Command> reads;
    for (const QByteArray& key : keys) {
        reads += inquiries.emplaceBack(key, session.patterns).reads();
    }
    const QList<Result<Reply>> replies = co_await permissionsOf(session).lookEach(reads);
    QList<Result<KeyFacts>> described;
    qsizetype next = 0;
    for (Inquiry& inquiry : inquiries) {
        inquiry.replies = replies.mid(next, FirstEvidence + inquiry.evidenceKeys.size());
        next += inquiry.replies.size();
        described.append(factsFrom(inquiry, Unit::Milliseconds));
    }
    co_return described;
}

} // namespace scoreline
