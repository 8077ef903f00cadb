#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/keys/catalog/key_scan.h"
#include "models/keys/timeline/histogram.h"
#include "models/keys/timeline/member_page.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/discovery/queue_finder.h"

#include <QJsonArray>
#include <QMap>

namespace scoreline::app {
namespace {

constexpr int defaultBins = 20;
constexpr qint64 maxBarWidth = 40;

QString heading(const KeyFacts& facts)
{
    if (facts.members == 0) {
        return tr("%1 does not exist. Redis deletes a sorted set when its last member is removed.\n")
            .arg(previewText(facts.key));
    }
    return (facts.unitSource == FactSource::Guessed ? tr("%1: %2, scores look like %3. %4\n")
                                                    : tr("%1: %2, scores are %3. %4\n"))
        .arg(previewText(facts.key), membersText(facts.members),
             unitText(facts.codec.unit()) +
                 (facts.meaning() ? ": " + meaningText(*facts.meaning()) : QString()),
             facts.unitReason);
}

bool hasKnownUnit(const KeyFacts& facts)
{
    return !facts.isTooLargeToSample || facts.unitSource != FactSource::Guessed;
}

QJsonValue libraryJson(const KeyFacts& facts)
{
    return facts.pattern.library ? QJsonValue(facts.pattern.library->name) : QJsonValue();
}

/// Where each fact came from. JSON null for a fact that the key does not have.
QJsonObject sourcesJson(const KeyFacts& facts)
{
    const auto name = [](bool exists, FactSource source) {
        return exists ? QJsonValue(factSourceName(source)) : QJsonValue();
    };
    const bool isLibrarys = facts.pattern.library.has_value();
    return {{"role", name(facts.role.has_value(), facts.roleSource)},
            {"unit", name(hasKnownUnit(facts), facts.unitSource)},
            {"library", name(isLibrarys || !facts.suspectedLibrary.isEmpty(),
                             isLibrarys ? FactSource::Recognised : FactSource::Guessed)},
            {"records", name(facts.pattern.records.has_value(), facts.recordsSource)}};
}

/// The fact's value, followed by a question mark if it is a guess.
QString factCell(const QJsonObject& entry, const char* fact)
{
    const bool isGuess = entry["sources"][fact] == factSourceName(FactSource::Guessed);
    return entry[fact].toString("-") + (isGuess ? "?" : "");
}

QJsonObject keyJson(const std::optional<KeyFacts>& facts)
{
    return {
        {"members", facts ? QJsonValue(facts->members) : QJsonValue()},
        {"role", facts && facts->role ? QJsonValue(roleName(*facts->role)) : QJsonValue()},
        {"unit", facts && hasKnownUnit(*facts) ? QJsonValue(unitName(facts->codec.unit())) : QJsonValue()},
        {"too_large", facts && facts->isTooLargeToSample},
        {"library", facts ? libraryJson(*facts) : QJsonValue()},
        {"sources", facts ? sourcesJson(*facts) : QJsonValue()}};
}

using KeyList = QMap<QByteArray, QJsonObject>;

Task<KeyList> findKeys(Session& session, KeyScan& scan)
{
    KeyList found;
    while (!scan.isFinished()) {
        const QList<FoundKey> step = co_await scan.step();
        QList<QByteArray> keys = mapped(step, &FoundKey::key);
        const QList<Result<KeyFacts>> described = co_await describeKeys(session, keys);
        for (qsizetype index = 0; index < keys.size(); ++index) {
            const Result<KeyFacts>& facts = described[index];
            if (!facts || facts->members > 0 || step[index].isQueue) {
                found.insert(keys[index], keyJson(valueOf(facts)));
            }
        }
    }
    co_return found;
}

/// Only those that a registry or one of the sorted sets points to, which needs no second scan.
Task<QList<QueueAddress>> findQueues(Session& session, QByteArray glob, QList<QByteArray> sortedSets)
{
    queues::QueueReader reader(session);
    queues::QueueFinder finder(reader, glob);
    finder.noteUsualRegistries();
    for (const QByteArray& key : std::as_const(sortedSets)) {
        finder.noteKey(key);
    }
    co_await finder.confirm();
    QList<QueueAddress> found = finder.queues();
    found.removeIf([](const QueueAddress& queue) { return queue.isInstallation(); });
    std::ranges::sort(found, {}, queues::keyOf);
    co_return found;
}

Task<Outcome> listKeys(Invocation& call)
{
    co_await call.connect();
    const QByteArray glob = call.arguments.has("--match") ? call.arguments.bytes("--match") : "*";
    KeyScan scan(call.session, glob);
    const KeyList found = co_await findKeys(call.session, scan);
    QJsonArray entries;
    QList<QStringList> rows;
    for (const auto& [key, described] : found.asKeyValueRange()) {
        QJsonObject entry = described;
        rows.append(
            {described["members"].isNull() ? tr("unknown") : countText(described["members"].toInteger()),
             entry["too_large"].toBool() ? tr("too large to sample") : factCell(entry, "unit"),
             factCell(entry, "role"), factCell(entry, "library"), displayText(key)});
        putBytes(entry, "key", key);
        entries.append(entry);
    }
    QJsonArray queueEntries;
    QString queueLines;
    const QList<QueueAddress> queuesFound = co_await findQueues(call.session, glob, found.keys());
    for (const QueueAddress& queue : queuesFound) {
        QJsonObject entry{{"library", queue.library}};
        putBytes(entry, "name", queues::nameOf(queue));
        putBytes(entry, "key", queues::keyOf(queue));
        queueEntries.append(entry);
        if (!found.contains(queues::keyOf(queue))) {
            queueLines +=
                tr("%1 is at %2.\n").arg(queues::queueTitle(queue), displayText(queues::keyOf(queue)));
        }
    }
    if (!queueLines.isEmpty() && !call.wantsJson()) {
        printProblem(queueLines + tr("The command `overview` lists every queue."));
    }
    const bool isComplete = call.session.client.server().knowsAllPrimaries && !scan.haveSlotsMoved();
    if (scan.haveSlotsMoved()) {
        printProblem(tr("The cluster moved slots during the scan, so some keys may be missing."));
    } else if (!isComplete) {
        printProblem(tr("Only some of the cluster's nodes were scanned. Scanning all of them requires the "
                        "ACL rule +cluster|slots."));
    }
    co_return Outcome{
        {{"keys", entries}, {"queues", queueEntries}, {"complete", isComplete}},
        rows.isEmpty() ? tr("No sorted set was found.\n")
                       : tableText({tr(">Members"), tr("Unit"), tr("Role"), tr("Library"), tr("Key")}, rows)};
}

Task<Outcome> showMembers(Invocation& call)
{
    PageRequest request{.reversed = call.arguments.has("--reverse")};
    request.count = co_await call.arguments.number("--count", request.count);
    if (call.arguments.has("--rank")) {
        request.startRank = co_await call.arguments.number("--rank", 0);
    }
    const std::optional<Moment> from = co_await call.arguments.parsed("--from", parseMoment);
    const std::optional<Moment> to = co_await call.arguments.parsed("--to", parseRangeEnd);
    const KeyFacts facts = co_await call.openKey();
    request.key = facts.key;
    request.range = co_await call.session.clock.rangeOf(from, to, facts.codec);
    const MemberPage page = co_await readPage(call.session, request);

    QJsonArray entries;
    QList<QStringList> rows;
    for (const auto& [rank, member] : page.rows) {
        const std::optional<RecordLocation> record = facts.recordOf(member.name);
        QJsonObject entry{{"rank", rank},
                          {"score", scoreJson(member.score)},
                          {"time", timeJson(facts.timeOf(member.score))}};
        putBytes(entry, "member", member.name);
        putBytes(entry, "record_key", record ? std::optional(record->key) : std::nullopt);
        putBytes(entry, "record_field", record ? record->field : std::nullopt);
        entries.append(entry);
        rows.append({QString::number(rank), timeCell(facts, member.score), entry["score"].toString(),
                     previewText(member.name, 200)});
    }
    const QString cut =
        page.isCut ? tr("The members are large, so only %1 were read. Continue with --rank %2.\n")
                         .arg(countText(page.rows.size()))
                         .arg(page.rows.value(page.rows.size() - 1).rank + (request.reversed ? -1 : 1))
                   : QString();
    co_return Outcome{
        {{"members", page.members},
         {"cut_short", page.isCut},
         {"in_range", page.inRange},
         {"unit", unitName(facts.codec.unit())},
         {"unit_reason", facts.unitReason},
         {"library", libraryJson(facts)},
         {"role", facts.role ? QJsonValue(roleName(*facts.role)) : QJsonValue()},
         {"sources", sourcesJson(facts)},
         {"meaning", facts.meaning() ? QJsonValue(meaningName(*facts.meaning())) : QJsonValue()},
         {"rows", entries}},
        heading(facts) +
            (rows.isEmpty() ? QString()
                            : tableText({tr(">Rank"), tr("Time"), tr(">Score"), tr("Member")}, rows)) +
            cut};
}

QString histogramText(const KeyFacts& facts, const Histogram& histogram)
{
    const qint64 tallest =
        std::max<qint64>(*std::max_element(histogram.counts.begin(), histogram.counts.end()), 1);
    QList<QStringList> rows;
    for (qsizetype bin = 0; bin < histogram.counts.size(); ++bin) {
        const double edge = histogram.edges[bin];
        const qint64 count = histogram.counts[bin];
        rows.append({facts.timeOf(edge) ? timeCell(facts, edge) : scoreJson(edge).toString(),
                     countText(count), QString((count * maxBarWidth + tallest - 1) / tallest, u'#')});
    }
    return tableText({tr("From"), tr(">Members"), {}}, rows) +
           tr("%1 below this range, %2 above it.\n")
               .arg(countText(histogram.below), countText(histogram.above));
}

Task<Outcome> showHistogram(Invocation& call)
{
    const qint64 bins = co_await call.arguments.number("--bins", defaultBins);
    const std::optional<Moment> from = co_await call.arguments.parsed("--from", parseMoment);
    const std::optional<Moment> to = co_await call.arguments.parsed("--to", parseRangeEnd);
    const KeyFacts facts = co_await call.openKey();
    if (facts.isTooLargeToSample && !(from && to && hasKnownUnit(facts))) {
        co_return fail(tooLargeToSample());
    }
    // An omitted bound defaults to the set's own, but never crosses the other bound.
    const ScoreRange given = co_await call.session.clock.rangeOf(from, to, facts.codec);
    const ScoreRange own = facts.finiteRange.value_or(ScoreRange{0, 0});
    const ScoreRange range{given.from == -infiniteScore ? std::min(own.from, given.to) : given.from,
                           given.to == infiniteScore ? std::max(own.to, given.from) : given.to};
    const Histogram histogram = co_await readHistogram(
        call.session, facts.key, range, static_cast<int>(std::clamp<qint64>(bins, 0, maxBins + 1)));

    QJsonArray edges;
    QJsonArray counts;
    std::transform(histogram.edges.begin(), histogram.edges.end(), std::back_inserter(edges), scoreJson);
    std::copy(histogram.counts.begin(), histogram.counts.end(), std::back_inserter(counts));
    co_return Outcome{{{"edges", edges},
                       {"counts", counts},
                       {"below", histogram.below},
                       {"above", histogram.above},
                       {"unit", unitName(facts.codec.unit())}},
                      heading(facts) + (facts.members > 0 ? histogramText(facts, histogram) : QString())};
}

} // namespace

QList<CliCommand> browseCommands()
{
    const Parameter from = fromParameter();
    const Parameter to = toParameter();
    return {
        {{"keys", tr("List the sorted sets"), {{"--match", "GLOB", tr("Only keys that match this pattern")}}},
         listKeys},
        {{"show",
          tr("List members with their times"),
          {keyParameter(),
           from,
           to,
           {"--rank", "N", tr("Start at this rank. The lowest score has rank 0")},
           {"--count", "N", tr("Number of rows (default 100)")},
           {"--reverse", {}, tr("List the highest scores first"), Parameter::Kind::Flag}}},
         showMembers},
        {{"histogram",
          tr("Count members over time"),
          {keyParameter(), from, to, {"--bins", "N", tr("Number of bins (default 20)")}}},
         showHistogram}};
}

} // namespace scoreline::app
