#include "models/keys/key_facts.h"

#include "models/core/bytes.h"
#include "models/jobs/queue_layout.h"

#include <QRegularExpression>

namespace scoreline {
namespace {

constexpr int sampledAtEachEnd = 5;

enum Read { Count, Lowest, Highest, QueueMeta, ReadsPerKey };

QList<Command> readsFor(const QByteArray& key)
{
    return {Command("ZCARD", key),
            Command("ZRANGE", key, "(-inf", "(+inf", "BYSCORE", "LIMIT", 0, sampledAtEachEnd, "WITHSCORES"),
            Command("ZRANGE", key, "(+inf", "(-inf", "BYSCORE", "REV", "LIMIT", 0, sampledAtEachEnd,
                    "WITHSCORES"),
            QueueKeys(key).readMeta()};
}

std::optional<ScoreRange> rangeOf(const QList<double>& scores)
{
    if (scores.isEmpty()) {
        return std::nullopt;
    }
    const auto [lowest, highest] = std::minmax_element(scores.begin(), scores.end());
    return ScoreRange{*lowest, *highest};
}

void decideUnit(KeyFacts& facts, std::optional<Unit> queueUnit, Unit unitIfEmpty)
{
    facts.codec = ScoreCodec(
        facts.pattern.unit.value_or(queueUnit.value_or(facts.guess ? facts.guess->unit : unitIfEmpty)));
    if (facts.pattern.unit) {
        facts.unitReason = tr("The unit was set for this key.");
    } else if (queueUnit) {
        facts.unitReason = tr("The queue stores its unit.");
    } else {
        facts.unitReason = facts.guess ? facts.guess->reason : tr("There are no scores to judge by.");
    }
}

Result<KeyFacts> factsFrom(const QByteArray& key, const QList<Result<Reply>>& replies,
                           const PatternBook& patterns, Unit unitIfEmpty)
{
    for (const Read needed : {Count, Lowest, Highest}) {
        if (!replies[needed]) {
            return fail(replies[needed].error());
        }
    }
    KeyFacts facts{.key = key, .members = replies[Count]->integer, .pattern = patterns.lookUp(key)};
    QList<double> scores;
    for (const Member& member : membersOf(*replies[Lowest]) + membersOf(*replies[Highest])) {
        scores.append(member.score);
    }
    facts.guess = guessUnit(scores);
    facts.finiteRange = rangeOf(scores);

    const std::optional<Unit> queueUnit =
        replies[QueueMeta] ? unitInQueueMeta(*replies[QueueMeta]) : std::nullopt;
    facts.hasQueueLayout = queueUnit.has_value();
    decideUnit(facts, queueUnit, unitIfEmpty);
    scores.removeIf([&](double score) { return facts.codec.isTime() && !facts.timeOf(score); });
    facts.extent = rangeOf(scores);

    facts.role = facts.hasQueueLayout ? facts.pattern.role.value_or(Role::Queue) : facts.pattern.role;
    if (!facts.role) {
        facts.role = guessRole(key);
        facts.roleIsGuess = true;
    }
    return facts;
}

Task<Error> nameActualType(Session& session, QByteArray key, Error wrongType)
{
    const Result<Reply> type = co_await attempt(session.client.call(Command("TYPE", key)));
    if (type) {
        wrongType.cause =
            tr("%1 holds a %2, not a sorted set.").arg(previewText(key), previewText(type->bytes));
        wrongType.remedy = tr("Choose a sorted set.");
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
    return pattern.records ? pattern.records->recordOf(member) : std::nullopt;
}

Task<KeyFacts> describeKey(Session& session, QByteArray key, Unit unitIfEmpty)
{
    const QList<Result<Reply>> replies = co_await session.client.callEach(readsFor(key));
    Result<KeyFacts> facts = factsFrom(key, replies, session.patterns, unitIfEmpty);
    if (!facts && facts.error().kind == ErrorKind::WrongType) {
        co_return fail(co_await nameActualType(session, key, facts.error()));
    }
    co_return facts;
}

Task<QList<Result<KeyFacts>>> describeKeys(Session& session, QList<QByteArray> keys)
{
    QList<Command> reads;
    for (const QByteArray& key : keys) {
        reads += readsFor(key);
    }
    const QList<Result<Reply>> replies = co_await session.client.callEach(reads);
    QList<Result<KeyFacts>> described;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        described.append(factsFrom(keys[index], replies.mid(index * ReadsPerKey, ReadsPerKey),
                                   session.patterns, Unit::Milliseconds));
    }
    co_return described;
}

std::optional<Role> guessRole(const QByteArray& key)
{
    const auto words = [](const char* pattern) {
        return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
    };
    static const QList<std::pair<QRegularExpression, Role>> hints = {
        {words("rate.?limit|throttl|(^|[^a-z])(limit|window)([^a-z]|$)"), Role::Window},
        {words("expir"), Role::Expiry},
        {words("(^|[^a-z])(scheduler?|scheduled|delayed|queue|due|jobs)$"), Role::Queue},
        {words("by.?(time|date)"), Role::Index}};
    const QString name = QString::fromLatin1(key);
    for (const auto& [hint, role] : hints) {
        if (name.contains(hint)) {
            return role;
        }
    }
    return std::nullopt;
}

} // namespace scoreline
