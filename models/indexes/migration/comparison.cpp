#include "models/indexes/migration/comparison.h"

#include "models/base/values/number_text.h"
#include "models/indexes/reconcile/field_score.h"
#include "models/indexes/reconcile/index_records.h"
#include "models/keys/session/full_scan.h"

#include <cmath>

namespace scoreline::indexes {
namespace {

constexpr qint64 examplesOfAKind = 100;
constexpr qint64 newestSampled = 100;

/// In the first key's unit.
double toleranceOf(const Comparison& comparison)
{
    const ScoreCodec first = comparison.first.codec;
    const ScoreCodec second = comparison.second.codec;
    return comparison.comparesAsTimes()
               ? std::max(stepOf(first),
                          std::abs(stepOf(second) / second.unitsPerSecond() * first.unitsPerSecond()))
               : 0;
}

bool isSame(const Comparison& comparison, const ScorePair& pair)
{
    if (!pair.first || !pair.second) {
        return false;
    }
    const std::optional<Instant> time = comparison.second.timeOf(*pair.second);
    if (!comparison.comparesAsTimes() || !time) {
        return *pair.first == *pair.second;
    }
    return std::abs(comparison.first.codec.scoreOf(*time) - *pair.first) < toleranceOf(comparison);
}

void count(Comparison& comparison, const ScorePair& pair)
{
    if (isSame(comparison, pair)) {
        ++comparison.same;
    } else if (pair.first || pair.second) {
        qint64& tally = pair.first ? (pair.second ? comparison.differentScore : comparison.onlyFirst)
                                   : comparison.onlySecond;
        if (++tally <= examplesOfAKind) {
            comparison.examples.append(pair);
        }
    }
}

/// Rereads both scores, since a read can fall between the two halves of a dual-write.
Task<QList<ScorePair>> readPairs(Session& session, Comparison keys, QList<QByteArray> names)
{
    QList<Command> reads;
    for (const QByteArray& name : std::as_const(names)) {
        reads << Command("ZSCORE", keys.first.key, name) << Command("ZSCORE", keys.second.key, name);
    }
    const QList<Reply> replies = co_await session.client.callAll(reads);
    QList<ScorePair> pairs;
    for (qsizetype index = 0; index < names.size(); ++index) {
        pairs.append({names[index], replies[2 * index].score(), replies[2 * index + 1].score()});
    }
    co_return pairs;
}

Task<Done> takeFromFirst(Session& session, Comparison& comparison, QList<Member> members)
{
    const QList<std::optional<double>> others =
        co_await readScores(session, comparison.second.key, namesOf(members));
    QList<QByteArray> suspects;
    for (qsizetype index = 0; index < members.size(); ++index) {
        if (isSame(comparison, {{}, members[index].score, others[index]})) {
            ++comparison.same;
        } else {
            suspects.append(members[index].name);
        }
    }
    const QList<ScorePair> pairs = co_await readPairs(session, comparison, suspects);
    for (const ScorePair& pair : pairs) {
        if (pair.first) {
            count(comparison, pair);
        }
    }
    co_return Done{};
}

/// Members that are in both keys were already counted from the first.
Task<Done> takeFromSecond(Session& session, Comparison& comparison, QList<Member> members)
{
    const QList<std::optional<double>> others =
        co_await readScores(session, comparison.first.key, namesOf(members));
    QList<QByteArray> suspects;
    for (qsizetype index = 0; index < members.size(); ++index) {
        if (!others[index]) {
            suspects.append(members[index].name);
        }
    }
    const QList<ScorePair> pairs = co_await readPairs(session, comparison, suspects);
    for (const ScorePair& pair : pairs) {
        if (!pair.first) {
            count(comparison, pair);
        }
    }
    co_return Done{};
}

Task<Batch> compareStep(Session& session, Comparison& comparison, FullScan& first, FullScan& second)
{
    const bool isInFirst = !first.isFinished();
    FullScan& walk = isInFirst ? first : second;
    const QList<Member> members = co_await walk.step(session);
    const auto take = isInFirst ? takeFromFirst : takeFromSecond;
    co_await take(session, comparison, members);
    co_return Batch{.handled = members.size(), .isLast = second.isFinished()};
}

} // namespace

bool Comparison::comparesAsTimes() const
{
    return first.codec != second.codec && first.codec.hasDates() && second.codec.hasDates() &&
           first.members > 0 && second.members > 0;
}

QString Comparison::summary(const QString& firstName, const QString& secondName) const
{
    QStringList parts{tr("%1 the same").arg(countText(same))};
    if (onlyFirst > 0) {
        parts.append(tr("%1 only in %2").arg(countText(onlyFirst), firstName));
    }
    if (onlySecond > 0) {
        parts.append(tr("%1 only in %2").arg(countText(onlySecond), secondName));
    }
    if (differentScore > 0) {
        parts.append(tr("%1 with a different score").arg(countText(differentScore)));
    }
    return parts.join(", ") + u'.';
}

QString Comparison::rule() const
{
    if (!comparesAsTimes()) {
        return tr("Scores were compared exactly.");
    }
    return tr("The scores are %1 and %2, and were compared as times, %3.")
        .arg(unitText(first.codec.unit()), unitText(second.codec.unit()),
             toleranceText(toleranceOf(*this), first.codec));
}

Task<Comparison> compareKeys(Session& session, KeyFacts first, KeyFacts second, ProgressControl control)
{
    Comparison comparison{first, second};
    FullScan firstWalk = FullScan::overMembers(first.key, first.members);
    FullScan secondWalk = FullScan::overMembers(second.key, second.members);
    const NextBatch next = [&] { return compareStep(session, comparison, firstWalk, secondWalk); };
    comparison.ending =
        co_await runBatches(first.members + second.members, withEstimatedTotal(control), next);
    co_return comparison;
}

Task<Comparison> sampleDrift(Session& session, KeyFacts first, KeyFacts second)
{
    MemberSizes& sizes = session.sizes;
    const qint64 newest =
        sizes.fitting(first.key, sizes.fitting(second.key, newestSampled, maxBatchBytes), maxBatchBytes);
    const QList<Command> reads{Command("ZCARD", first.key), Command("ZCARD", second.key),
                               Command("ZRANGE", first.key, -newest, -1, "WITHSCORES"),
                               Command("ZRANGE", second.key, -newest, -1, "WITHSCORES")};
    const QList<Reply> replies = co_await sizes.readAll(reads);
    Comparison comparison{first, second};
    comparison.first.members = replies[0].integer;
    comparison.second.members = replies[1].integer;
    co_await takeFromFirst(session, comparison, membersOf(replies[2]));
    co_await takeFromSecond(session, comparison, membersOf(replies[3]));
    co_return comparison;
}

Task<Done> saveComparison(MigrationStore& store, Comparison comparison)
{
    return store.update(
        comparison.second.key,
        [key = comparison.first.key, differences = comparison.differences()](Migration& migration) {
            migration.key = key;
            migration.comparedAt = localNow();
            migration.differences = differences;
        });
}

} // namespace scoreline::indexes
