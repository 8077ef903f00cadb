#include "models/hot_keys/survey.h"

#include "models/access/permissions.h"
#include "models/capacity/plan.h"
#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/history/memory_skew.h"
#include "models/jobs/queue_layout.h"
#include "models/keys/key_scan.h"

#include <QSet>

#include <algorithm>
#include <cmath>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

constexpr qsizetype keysPerRoundTrip = 250;
constexpr int membersWeighed = 50;
constexpr int lowestMembersWeighed = 10;
constexpr auto scanLasts = 30s;

/// The scan names a queue in place of its sets, each of which has a size of its own.
QList<QByteArray> setsOf(const FoundKey& found)
{
    if (!found.isQueue) {
        return {found.key};
    }
    const QueueKeys queue(found.key);
    return {queue.scheduled, queue.leases, queue.done, queue.dead};
}

Task<Survey> scanned(Session& session, QByteArray match, qsizetype mostKeys)
{
    KeyScan scan(session, match);
    QSet<QByteArray> names;
    for (int step = 0; step < mostScanSteps && !scan.isFinished() && names.size() <= mostKeys; ++step) {
        const QList<FoundKey> found = co_await scan.step();
        for (const FoundKey& entry : found) {
            for (const QByteArray& name : setsOf(entry)) {
                names.insert(name);
            }
        }
    }
    Survey survey{.match = match, .names = names.values(), .scannedAt = localNow()};
    std::sort(survey.names.begin(), survey.names.end());
    survey.isComplete = scan.isFinished() && names.size() <= mostKeys;
    survey.names.resize(std::min(names.size(), mostKeys));
    co_return survey;
}

/// A few large members at its start would otherwise make a set look many times its size.
Task<QList<KeyLoad>> withMemoryUnskewed(Session& session, QList<KeyLoad> loads)
{
    QList<Command> reads;
    QList<qsizetype> estimated;
    for (qsizetype index = 0; index < loads.size(); ++index) {
        if (loads[index].bytes && loads[index].members > membersWeighed) {
            estimated << index;
            reads << Command("MEMORY", "USAGE", loads[index].key, "SAMPLES", lowestMembersWeighed);
        }
    }
    const QList<Result<Reply>> narrow = co_await session.client.callEach(reads);
    for (qsizetype index = 0; index < narrow.size(); ++index) {
        KeyLoad& load = loads[estimated[index]];
        load.bytes = withoutSkew(load.members, {membersWeighed, *load.bytes},
                                 {lowestMembersWeighed, narrow[index].value_or(Reply()).integer});
    }
    co_return loads;
}

Task<Done> measure(Session& session, QList<QByteArray> keys, Survey* survey)
{
    QList<Command> reads;
    for (const QByteArray& key : keys) {
        reads << Command("ZCARD", key) << Command("MEMORY", "USAGE", key, "SAMPLES", membersWeighed);
    }
    const QList<Result<Reply>> replies = co_await permissionsOf(session).lookEach(reads);
    const Instant time = localNow();
    const QString memoryObstacle = permissionsOf(session).memoryObstacle();
    QList<KeyLoad> loads;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        const Result<Reply>& count = replies[2 * index];
        const Result<Reply>& memory = replies[(2 * index) + 1];
        const std::optional<NodeAddress> node =
            session.client.server().isCluster ? session.client.nodeOf(keys[index]) : std::nullopt;
        if (count) {
            loads.append({.key = keys[index],
                          .members = count->integer,
                          .bytes = memory ? std::optional(memory->integer) : std::nullopt,
                          .memoryObstacle = memoryObstacle,
                          .time = time,
                          .node = node ? node->text() : QString()});
        } else if (count.error().kind != ErrorKind::WrongType) {
            ++survey->unknown;
        }
    }
    loads = co_await withMemoryUnskewed(session, loads);
    survey->keys += loads;
    co_return Done{};
}

void noteChange(Survey& survey, const Survey& earlier)
{
    QHash<QByteArray, KeyLoad> before;
    for (const KeyLoad& load : earlier.keys) {
        before.insert(load.key, load);
    }
    for (KeyLoad& load : survey.keys) {
        const bool wasMeasured = std::binary_search(earlier.names.begin(), earlier.names.end(), load.key);
        // A key that a whole scan did not find was empty then.
        const KeyLoad old = before.value(load.key, {.time = wasMeasured ? earlier.time : earlier.scannedAt});
        if ((wasMeasured || earlier.isComplete) && load.time > old.time) {
            load.change = static_cast<double>(load.members - old.members) / secondsOf(load.time - old.time);
        }
    }
    survey.interval = survey.time - earlier.time;
}

double heatOf(const KeyLoad& load, Ranking ranking)
{
    if (ranking == Ranking::Change) {
        return std::abs(load.change.value_or(0));
    }
    return static_cast<double>(ranking == Ranking::Size ? load.members : load.bytes.value_or(0));
}

} // namespace

QString Survey::coverageText() const
{
    QString text =
        countText(keys.size(), tr("%1 sorted set was measured."), tr("%1 sorted sets were measured."));
    if (!isComplete) {
        text +=
            u' ' + tr("The scan stopped at its cap of %1 sorted sets or about %2 keys, so a hotter one may "
                      "be missing. A narrower match reaches further.")
                       .arg(countText(mostKeysSurveyed), countText(qint64{1000} * mostScanSteps));
    }
    if (unknown > 0) {
        text += u' ' + countText(unknown, tr("%1 more is unknown, because it could not be read."),
                                 tr("%1 more are unknown, because they could not be read."));
    }
    return text;
}

Task<Survey> surveyKeys(Session& session, QByteArray match, std::optional<Survey> earlier, qsizetype mostKeys)
{
    if (earlier && earlier->match != match) {
        earlier.reset();
    }
    Survey survey;
    if (earlier && localNow() - earlier->scannedAt < scanLasts) {
        survey = *earlier;
        survey.keys.clear();
        survey.unknown = 0;
    } else {
        survey = co_await scanned(session, match, mostKeys);
    }
    for (qsizetype first = 0; first < survey.names.size(); first += keysPerRoundTrip) {
        co_await measure(session, survey.names.mid(first, keysPerRoundTrip), &survey);
    }
    survey.time = localNow();
    if (earlier) {
        noteChange(survey, *earlier);
    }
    survey.keys.removeIf(
        [](const KeyLoad& load) { return load.members == 0 && load.change.value_or(0) == 0; });
    co_return survey;
}

Result<Ranking> parseRanking(const QString& name)
{
    const qsizetype index = QStringList{"size", "memory", "change"}.indexOf(name);
    if (index < 0) {
        return fail(ErrorKind::BadInput, tr("\"%1\" is not known.").arg(previewText(name.toUtf8())),
                    tr("Use size, memory or change."));
    }
    return static_cast<Ranking>(index);
}

QList<KeyLoad> ranked(QList<KeyLoad> keys, Ranking ranking)
{
    std::stable_sort(keys.begin(), keys.end(), [ranking](const KeyLoad& a, const KeyLoad& b) {
        return std::pair(heatOf(a, ranking), a.members) > std::pair(heatOf(b, ranking), b.members);
    });
    return keys;
}

QString changeText(std::optional<double> perSecond)
{
    if (!perSecond) {
        return QStringLiteral("–");
    }
    const QString sign = *perSecond > 0 ? "+" : "−";
    return (*perSecond == 0 ? QString() : sign) + flowText(*perSecond);
}

QString leaderText(const QList<KeyLoad>& keys, Ranking ranking)
{
    if (keys.isEmpty()) {
        return tr("No sorted set was found to rank.");
    }
    double total = 0;
    for (const KeyLoad& load : keys) {
        total += heatOf(load, ranking);
    }
    const KeyLoad& first = keys.first();
    if (total == 0 && ranking == Ranking::Memory) {
        return tr("Memory is unknown: %1.").arg(first.memoryObstacle);
    }
    if (total == 0) {
        return first.change ? tr("No key's size changed between the last two rounds.")
                            : tr("Change shows after a second round.");
    }
    const QString name = previewText(first.key, 60);
    const QString share = QString::number(std::floor(100 * heatOf(first, ranking) / total));
    if (ranking == Ranking::Change) {
        return tr("%1 changes fastest: %2, net.").arg(name, changeText(first.change));
    }
    return ranking == Ranking::Size
               ? tr("%1 is the largest: %2, %3% of all.").arg(name, membersText(first.members), share)
               : tr("%1 takes the most memory: about %2, %3% of all.")
                     .arg(name, byteSizeText(first.bytes.value_or(0)), share);
}

} // namespace scoreline
