#include "models/health/hot_keys/survey.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/health/capacity/plan.h"
#include "models/history/memory_skew.h"
#include "models/keys/catalog/key_scan.h"
#include "models/keys/patterns/queue_layout.h"

#include <array>
#include <cmath>

namespace scoreline::health {

using namespace history;

namespace {

constexpr qsizetype keysPerRoundTrip = 250;
constexpr int memorySamples = 250;
constexpr int narrowMemorySamples = 10;
constexpr Duration minScanInterval = 30s;
/// Wait this many times a scan's duration before the next, to limit the load from a large keyspace.
constexpr int scanIntervalFactor = 100;

/// The scan reports a queue as one entry, but each of its sets is measured separately.
QList<QByteArray> setsOf(const FoundKey& found)
{
    if (!found.isQueue) {
        return {found.key};
    }
    const QueueKeys queue(found.key);
    return {queue.scheduled, queue.leases, queue.done, queue.dead};
}

/// A few large members at its start would otherwise make a set look many times its size.
Task<QList<KeyLoad>> withMemoryUnskewed(Session& session, QList<KeyLoad> loads)
{
    QList<Command> reads;
    QList<qsizetype> estimated;
    for (qsizetype index = 0; index < loads.size(); ++index) {
        if (loads[index].bytes && loads[index].members > memorySamples) {
            estimated << index;
            reads << Command("MEMORY", "USAGE", loads[index].key, "SAMPLES", narrowMemorySamples);
        }
    }
    const QList<Result<Reply>> narrow = co_await session.client.callEach(reads);
    for (qsizetype index = 0; index < narrow.size(); ++index) {
        KeyLoad& load = loads[estimated[index]];
        load.bytes = withoutSkew(load.members, {memorySamples, *load.bytes},
                                 {narrowMemorySamples, narrow[index].value_or(Reply()).integer});
    }
    co_return loads;
}

Task<Done> measure(Session& session, QList<QByteArray> keys, Survey* survey)
{
    QList<Command> reads;
    for (const QByteArray& key : keys) {
        reads << Command("ZCARD", key) << Command("MEMORY", "USAGE", key, "SAMPLES", memorySamples);
    }
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    const Instant time = localNow();
    const QString memoryUnknownReason = session.permissions.memoryUnknownReason();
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
                          .memoryUnknownReason = memoryUnknownReason,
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

/// Keeps the largest keys, alternating between member count and memory.
void dropSmaller(Survey& survey, qsizetype maxKeys)
{
    const std::array orders{ranked(survey.keys, Ranking::Size), ranked(survey.keys, Ranking::Memory)};
    QSet<QByteArray> kept;
    for (qsizetype turn = 0; turn < 2 * survey.keys.size() && kept.size() < maxKeys; ++turn) {
        kept.insert(orders.at(turn % 2 == 0 ? 0 : 1)[turn / 2].key);
    }
    survey.keys.removeIf([&](const KeyLoad& load) {
        if (kept.contains(load.key)) {
            return false;
        }
        survey.smaller.keys += load.members > 0 ? 1 : 0;
        survey.smaller.members += load.members;
        survey.smaller.bytes += load.bytes.value_or(0);
        return true;
    });
}

/// The names that no earlier step returned.
QList<QByteArray> newNames(const QList<FoundKey>& found, QSet<size_t>& seenHashes)
{
    QList<QByteArray> names;
    for (const FoundKey& entry : found) {
        for (const QByteArray& name : setsOf(entry)) {
            if (!seenHashes.contains(qHash(name))) {
                seenHashes.insert(qHash(name));
                names.append(name);
            }
        }
    }
    return names;
}

/// Measures every set that the scan finds.
Task<Survey> scanned(Session& session, QByteArray match, qsizetype maxKeys)
{
    const Instant began = localNow();
    KeyScan scan(session, match);
    Survey survey{.match = match};
    QSet<size_t> seenHashes;
    for (int step = 0; step < maxScanSteps && !scan.isFinished(); ++step) {
        const QList<FoundKey> found = co_await scan.step();
        const QList<QByteArray> names = newNames(found, seenHashes);
        co_await measure(session, names, &survey);
        if (survey.names.size() <= maxKeys) {
            survey.names += names;
        }
        if (survey.keys.size() > 2 * maxKeys) {
            dropSmaller(survey, maxKeys);
        }
    }
    survey.isScanComplete =
        scan.isFinished() && !scan.haveSlotsMoved() && session.client.server().knowsAllPrimaries;
    survey.isComplete = survey.isScanComplete && survey.names.size() <= maxKeys;
    if (survey.names.size() > maxKeys) {
        dropSmaller(survey, maxKeys);
        survey.smaller.unknown = survey.unknown;
        survey.names.clear();
        for (const KeyLoad& load : std::as_const(survey.keys)) {
            survey.names.append(load.key);
        }
    }
    std::sort(survey.names.begin(), survey.names.end());
    std::ranges::sort(survey.keys, {}, &KeyLoad::key);
    survey.scannedAt = localNow();
    survey.scanTook = survey.scannedAt - began;
    co_return survey;
}

void noteChange(Survey& survey, const Survey& earlier)
{
    QHash<QByteArray, KeyLoad> before;
    for (const KeyLoad& load : earlier.keys) {
        before.insert(load.key, load);
    }
    for (KeyLoad& load : survey.keys) {
        const bool wasMeasured = std::binary_search(earlier.names.begin(), earlier.names.end(), load.key);
        // A key that a complete scan did not find was empty then.
        const KeyLoad old = before.value(load.key, {.time = wasMeasured ? earlier.time : earlier.scannedAt});
        if ((wasMeasured || earlier.isComplete) && load.time > old.time) {
            load.change = static_cast<double>(load.members - old.members) / secondsOf(load.time - old.time);
        }
    }
    survey.interval = survey.time - earlier.time;
}

double rankingValueOf(const KeyLoad& load, Ranking ranking)
{
    if (ranking == Ranking::Change) {
        return std::abs(load.change.value_or(0));
    }
    return static_cast<double>(ranking == Ranking::Size ? load.members : load.bytes.value_or(0));
}

} // namespace

QString Survey::coverageText() const
{
    QString text = countText(keys.size() + smaller.keys, tr("%1 sorted set was measured."),
                             tr("%1 sorted sets were measured."));
    if (smaller.keys > 0) {
        text += u' ' + tr("The largest %1 are ranked. Use a narrower glob to see the others.")
                           .arg(countText(keys.size()));
    }
    if (!isScanComplete) {
        text += u' ' + tr("The scan did not reach every key: it stops after about %1 keys, and on a cluster "
                          "it needs the ACL rule +cluster|slots.")
                           .arg(countText(qint64{1000} * maxScanSteps));
    }
    if (unknown > 0) {
        text += u' ' + countText(unknown, tr("%1 more could not be read, so its size is unknown."),
                                 tr("%1 more could not be read, so their sizes are unknown."));
    }
    return text;
}

Task<Survey> surveyKeys(Session& session, QByteArray match, std::optional<Survey> earlier, qsizetype maxKeys)
{
    if (earlier && earlier->match != match) {
        earlier.reset();
    }
    Survey survey;
    if (earlier && !earlier->needsScan &&
        localNow() - earlier->scannedAt < std::max(minScanInterval, earlier->scanTook * scanIntervalFactor)) {
        survey = *earlier;
        survey.keys.clear();
        survey.unknown = survey.smaller.unknown;
        for (qsizetype first = 0; first < survey.names.size(); first += keysPerRoundTrip) {
            co_await measure(session, survey.names.mid(first, keysPerRoundTrip), &survey);
        }
    } else {
        survey = co_await scanned(session, match, maxKeys);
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
        return fail(ErrorKind::BadInput, tr("\"%1\" is not a ranking.").arg(previewText(name.toUtf8())),
                    tr("Use size, memory or change."));
    }
    return static_cast<Ranking>(index);
}

QList<KeyLoad> ranked(QList<KeyLoad> keys, Ranking ranking)
{
    std::stable_sort(keys.begin(), keys.end(), [ranking](const KeyLoad& a, const KeyLoad& b) {
        return std::pair(rankingValueOf(a, ranking), a.members) >
               std::pair(rankingValueOf(b, ranking), b.members);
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

QString leaderText(const Survey& survey, const QList<KeyLoad>& keys, Ranking ranking)
{
    if (keys.isEmpty()) {
        return survey.unknown > 0 ? tr("No sorted set could be read.")
                                  : tr("No sorted set was found to rank.");
    }
    double total =
        rankingValueOf({.members = survey.smaller.members, .bytes = survey.smaller.bytes}, ranking);
    for (const KeyLoad& load : keys) {
        total += rankingValueOf(load, ranking);
    }
    const KeyLoad& first = keys.first();
    if (total == 0 && ranking == Ranking::Memory) {
        return tr("Memory is unknown: %1.").arg(first.memoryUnknownReason);
    }
    if (total == 0) {
        const QString still = survey.isComplete && survey.unknown == 0
                                  ? tr("No key's size changed between the last two measurements.")
                                  : tr("No ranked key's size changed between the last two measurements.");
        return first.change ? still : tr("The rate of change appears after a second measurement.");
    }
    const QString name = previewText(first.key, 60);
    const QString share = QString::number(std::floor(100 * rankingValueOf(first, ranking) / total));
    const bool sawAll = survey.isScanComplete && survey.unknown == 0;
    if (ranking == Ranking::Change) {
        const QString form = sawAll && survey.isComplete
                                 ? tr("%1 changes fastest: %2, net.")
                                 : tr("%1 changes by %2, net. A set that is not ranked may change faster.");
        return form.arg(name, changeText(first.change));
    }
    if (!sawAll) {
        const QString size = ranking == Ranking::Size
                                 ? membersText(first.members)
                                 : tr("about %1").arg(byteSizeText(first.bytes.value_or(0)));
        return tr("%1 holds %2. A set that was not measured may be larger.").arg(name, size);
    }
    return ranking == Ranking::Size
               ? tr("%1 is the largest: %2, %3% of the total.").arg(name, membersText(first.members), share)
               : tr("%1 uses the most memory: about %2, %3% of the total.")
                     .arg(name, byteSizeText(first.bytes.value_or(0)), share);
}

} // namespace scoreline::health
