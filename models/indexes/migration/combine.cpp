#include "models/indexes/migration/combine.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/indexes/key_versions.h"
#include "models/indexes/migration/free_name.h"
#include "models/indexes/migration/swap.h"
#include "models/indexes/reconcile/repair.h"
#include "models/keys/session/full_scan.h"

#include <QRegularExpression>

#include <cmath>

namespace scoreline::indexes {
namespace {

constexpr qint64 membersPerRead = 1000;
/// How many members to read from a key that is too large to read in full.
constexpr qint64 membersFromTheTop = 1000;

using Scores = QHash<QByteArray, double>;

template <typename Enum>
Result<Enum> parseName(const QString& name, const QStringList& names)
{
    if (!names.contains(name)) {
        return fail(ErrorKind::BadInput, tr("\"%1\" is not a valid choice.").arg(previewText(name.toUtf8())),
                    tr("Use one of %1.").arg(names.join(", ")));
    }
    return static_cast<Enum>(names.indexOf(name));
}

Result<Done> validate(const CombineRequest& request)
{
    if (request.sources.isEmpty() || request.sources.size() > maxCombinedKeys) {
        return fail(ErrorKind::BadInput, tr("There are %1 keys to combine.").arg(request.sources.size()),
                    tr("Give 1 to %1 keys.").arg(maxCombinedKeys));
    }
    if (request.combination == Combination::Difference &&
        (!request.weights.isEmpty() || request.aggregate != Aggregate::Sum)) {
        return fail(ErrorKind::BadInput,
                    tr("A difference keeps the first key's scores, so it takes no weights."),
                    tr("To subtract scores, use a union with a negative weight."));
    }
    if (!request.weights.isEmpty() && request.weights.size() != request.sources.size()) {
        return fail(ErrorKind::BadInput,
                    tr("The number of weights (%1) does not match the number of keys (%2).")
                        .arg(request.weights.size())
                        .arg(request.sources.size()),
                    tr("Give one weight for each key."));
    }
    return Done{};
}

/// The whole key if it is small enough. Otherwise the end that its weight puts on top.
Task<Scores> readTop(Session& session, KeyFacts source, double weight)
{
    const qint64 depth = source.members <= maxPreviewedMembers ? source.members : membersFromTheTop;
    Scores scores;
    const qint64 step = session.sizes.stepOf(source.key, membersPerRead);
    for (qint64 first = 0; first < depth; first += step) {
        Command read("ZRANGE", source.key, first, first + step - 1, "WITHSCORES");
        if (weight >= 0) {
            read.add("REV");
        }
        const Reply page = co_await session.sizes.read(read);
        for (const Member& member : membersOf(page)) {
            scores.insert(member.name, member.score);
        }
    }
    co_return scores;
}

Task<Scores> withScoresOf(Session& session, QByteArray key, Scores known, QList<QByteArray> names)
{
    names.removeIf([&](const QByteArray& name) { return known.contains(name); });
    for (qsizetype start = 0; start < names.size(); start += membersPerRead) {
        const QList<QByteArray> part = names.mid(start, membersPerRead);
        const QList<std::optional<double>> scores = co_await readScores(session, key, part);
        for (qsizetype index = 0; index < part.size(); ++index) {
            if (scores[index]) {
                known.insert(part[index], *scores[index]);
            }
        }
    }
    co_return known;
}

/// Matches Redis, which treats NaN as 0.
std::optional<double> combinedScore(const CombineRequest& request, const QList<Scores>& sources,
                                    const QByteArray& name)
{
    const auto orZero = [](double value) { return std::isnan(value) ? 0 : value; };
    std::optional<double> total;
    qsizetype holders = 0;
    for (qsizetype index = 0; index < sources.size(); ++index) {
        if (!sources[index].contains(name)) {
            continue;
        }
        ++holders;
        const double score = orZero(sources[index].value(name) * request.weights.value(index, 1));
        if (!total || request.aggregate == Aggregate::Sum) {
            total = orZero(total.value_or(0) + score);
        } else {
            total = request.aggregate == Aggregate::Min ? std::min(*total, score) : std::max(*total, score);
        }
    }
    if (request.combination == Combination::Difference) {
        return holders == 1 && sources.first().contains(name) ? total : std::nullopt;
    }
    return request.combination == Combination::Union || holders == sources.size() ? total : std::nullopt;
}

/// Highest first.
Task<QList<Member>> rankResult(Session& session, CombineRequest request, QList<KeyFacts> sources)
{
    QList<Scores> scores;
    QSet<QByteArray> seen;
    for (qsizetype index = 0; index < sources.size(); ++index) {
        const Scores top = co_await readTop(session, sources[index], request.weights.value(index, 1));
        scores.append(top);
        seen.unite(QSet<QByteArray>(top.keyBegin(), top.keyEnd()));
    }
    const QList<QByteArray> names = seen.values();
    for (qsizetype index = 0; index < sources.size(); ++index) {
        if (sources[index].members > maxPreviewedMembers) {
            scores[index] = co_await withScoresOf(session, sources[index].key, scores[index], names);
        }
    }
    QList<Member> ranking;
    for (const QByteArray& name : names) {
        if (const std::optional<double> score = combinedScore(request, scores, name)) {
            ranking.append({name, *score});
        }
    }
    std::sort(ranking.begin(), ranking.end(), [](const Member& a, const Member& b) {
        return std::tie(a.score, a.name) > std::tie(b.score, b.name);
    });
    co_return ranking;
}

Task<QList<RankMove>> movesOf(Session& session, QByteArray baseline, QList<Member> ranking, bool isWhole)
{
    const QList<Member> top = ranking.mid(0, ranksPreviewed);
    QList<Command> reads{Command("ZCARD", baseline),
                         Command("ZRANGE", baseline, 0, ranksPreviewed - 1, "REV")};
    for (const Member& member : top) {
        reads.append(Command("ZRANK", baseline, member.name));
    }
    const QList<Reply> replies = co_await session.sizes.readAll(reads);
    QList<RankMove> moves;
    for (qsizetype rank = 0; rank < top.size(); ++rank) {
        const Reply& fromLowest = replies[rank + 2];
        moves.append(
            {top[rank].name,
             fromLowest.isNil() ? std::nullopt : std::optional(replies[0].integer - 1 - fromLowest.integer),
             rank, top[rank].score});
    }
    const QList<QByteArray> names = namesOf(ranking);
    for (qsizetype before = 0; before < replies[1].size(); ++before) {
        const QByteArray& name = replies[1].at(before).bytes;
        if (const qsizetype after = names.indexOf(name); after < 0) {
            moves.append({name, before});
        } else if (after >= top.size()) {
            moves.append(
                {name, before, isWhole ? std::optional<qint64>(after) : std::nullopt, ranking[after].score});
        }
    }
    co_return moves;
}

/// Redis adds and compares raw numbers, whatever their units.
QStringList warningsAboutMixedUnits(const CombineRequest& request, const QList<KeyFacts>& sources)
{
    if (request.combination == Combination::Difference) {
        return {};
    }
    QStringList units;
    QList<double> timeScales;
    qsizetype scoring = 0;
    for (qsizetype index = 0; index < sources.size(); ++index) {
        const KeyFacts& source = sources[index];
        const double weight = request.weights.value(index, 1);
        if (source.members == 0 || weight == 0) {
            continue;
        }
        ++scoring;
        units.append(tr("%1 in %2").arg(unitText(source.codec.unit()), previewText(source.key)));
        if (source.codec.hasDates()) {
            timeScales.append(source.codec.unitsPerSecond() * weight);
        }
    }
    const bool sums = request.aggregate == Aggregate::Sum;
    // Adding points to each timestamp is a common way to rank by age and votes.
    const bool addsPoints = sums && request.combination == Combination::Intersection;
    const bool mixesInPlain = !timeScales.isEmpty() && timeScales.size() < scoring && !addsPoints;
    if (mixesInPlain || timeScales.count(timeScales.value(0)) < timeScales.size()) {
        return {tr("The scores are in different units: %1.").arg(units.join(", "))};
    }
    if (sums && timeScales.size() > 1) {
        return {tr("The scores are times, and a member that is in several keys would get their sum. Use the "
                   "aggregate min or max to keep one of them.")};
    }
    return {};
}

void addWarnings(CombinePlan& plan, const KeyFacts& destination, const QList<KeyFacts>& sources)
{
    qint64 total = 0;
    for (const KeyFacts& source : sources) {
        total += source.members;
        if (source.members == 0) {
            plan.remarks.append(tr("%1 does not exist, and counts as empty.").arg(previewText(source.key)));
        }
    }
    if (total > maxMembersWithoutForce) {
        plan.warnings.append(tr("The keys hold %1, and combining them blocks the server until it finishes.")
                                 .arg(membersText(total)));
    }
    if (plan.keptAs) {
        plan.warnings.append(tr("%1 exists. Its %2 would be replaced.")
                                 .arg(previewText(destination.key), membersText(destination.members)));
        plan.remarks.append(tr("The replaced set is kept as %1.").arg(previewText(*plan.keptAs, 200)));
    }
}

} // namespace

QStringList combinationNames()
{
    return {"union", "intersect", "diff"};
}

QStringList aggregateNames()
{
    return {"sum", "min", "max"};
}

Result<Combination> parseCombination(const QString& name)
{
    return parseName<Combination>(name, combinationNames());
}

Result<Aggregate> parseAggregate(const QString& name)
{
    return parseName<Aggregate>(name, aggregateNames());
}

Result<QList<double>> parseWeights(const QString& text)
{
    static const QRegularExpression separator(R"([,\s]+)");
    QList<double> weights;
    for (const QString& word : text.split(separator, Qt::SkipEmptyParts)) {
        const std::optional<double> weight = parseScore(word.toUtf8());
        if (!weight || !std::isfinite(*weight)) {
            return fail(ErrorKind::BadInput,
                        tr("\"%1\" is not a weight.").arg(previewText(word.toUtf8(), 60)),
                        tr("Give numbers such as 1,0.5."));
        }
        weights.append(*weight);
    }
    return weights;
}

QString CombinePlan::summary() const
{
    qint64 shown = 0;
    qint64 moved = 0;
    qint64 entered = 0;
    for (const RankMove& move : moves) {
        if (move.after && *move.after < ranksPreviewed) {
            ++shown;
            ++(!move.before || *move.before >= ranksPreviewed ? entered : moved);
            moved -= move.before == move.after ? 1 : 0;
        }
    }
    const QString size = members ? tr("The result has %1.").arg(membersText(*members)) + u' ' : QString();
    return size +
           tr("In its top %1: %2 changed rank, %3 new, %4 dropped out.")
               .arg(countText(shown), countText(moved), countText(entered), countText(moves.size() - shown));
}

Task<CombinePlan> planCombine(Session& session, CombineRequest request)
{
    co_await validate(request);
    const QList<QByteArray> keys = QList<QByteArray>{request.destination} + request.sources;
    CombinePlan plan{.request = request};
    if (const QString remark = slotRemark(keys); !remark.isEmpty()) {
        if (session.client.server().isCluster) {
            co_return fail(ErrorKind::BadInput, remark, tr("Nothing was written."));
        }
        plan.remarks.append(remark);
    }
    const KeyFacts destination = co_await describeKey(session, request.destination);
    QList<KeyFacts> sources;
    bool isWhole = true;
    for (const QByteArray& key : std::as_const(request.sources)) {
        const KeyFacts source = co_await describeKey(session, key);
        sources.append(source);
        isWhole = isWhole && source.members <= maxPreviewedMembers;
    }
    const QList<Member> ranking = co_await rankResult(session, request, sources);
    plan.moves = co_await movesOf(session, request.sources.first(), ranking, isWhole);
    if (isWhole) {
        plan.members = ranking.size();
    } else {
        plan.remarks.append(
            tr("For keys with more than %1, only the top %2 were read. The result's size is not known, and "
               "the preview misses members that are not near the top of any key.")
                .arg(membersText(maxPreviewedMembers), countText(membersFromTheTop)));
    }
    if (destination.members > 0) {
        plan.keptAs = co_await freeName(session, destination.key, keptKey, 1, request.sources);
    }
    plan.warnings = warningsAboutIndex(session, destination) + warningsAboutMixedUnits(request, sources);
    addWarnings(plan, destination, sources);
    co_return plan;
}

Task<qint64> runCombine(Session& session, CombinePlan plan, Force force)
{
    static const Script script("migration/combine");
    co_await session.client.policy().checkWritable();
    co_await stopOnWarnings(plan.warnings, force);
    const CombineRequest& request = plan.request;
    const QList<QByteArray> commands{"zunionstore", "zinterstore", "zdiffstore"};
    QList<QByteArray> arguments{commands[static_cast<qsizetype>(request.combination)],
                                plan.keptAs ? "keep" : "new"};
    if (!request.weights.isEmpty()) {
        arguments.append("WEIGHTS");
    }
    for (const double weight : request.weights) {
        arguments.append(scoreText(weight));
    }
    if (request.aggregate != Aggregate::Sum) {
        arguments << "AGGREGATE" << aggregateNames()[static_cast<qsizetype>(request.aggregate)].toLatin1();
    }
    QList<QByteArray> keys = QList<QByteArray>{request.destination} + request.sources;
    if (plan.keptAs) {
        keys.append(*plan.keptAs);
    }
    const Command store(script, keys, arguments);
    const Reply size = co_await session.client.call(store);
    if (size.integer < 0) {
        const QString cause = plan.keptAs ? tr("%1 has been deleted or replaced since the preview.")
                                          : tr("%1 has been created since the preview.");
        co_return fail(ErrorKind::Conflict, cause.arg(previewText(request.destination)),
                       tr("Nothing was written. Preview it again."));
    }
    co_return size.integer;
}

} // namespace scoreline::indexes
