#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/indexes/key_versions.h"
#include "models/indexes/migration/backfill.h"
#include "models/indexes/migration/combine.h"
#include "models/indexes/migration/swap.h"
#include "models/indexes/reconcile/checked_write.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace indexes;

namespace {

constexpr qsizetype shownRows = 20;

MigrationStore storeOf(const Invocation& call)
{
    return {MigrationStore::defaultPath(), call.session.client.endpoint().address()};
}

QJsonValue scoreOrNull(std::optional<double> score)
{
    return score ? scoreJson(*score) : QJsonValue();
}

/// Appends the closing text and JSON fields of a command that only previews without --apply.
void addPreviewFooter(Outcome& outcome, const Invocation& call, const QStringList& remarks,
                      const QStringList& warnings, bool isDone = false)
{
    const bool applied = call.arguments.has("--apply");
    outcome.json["applied"] = applied;
    outcome.json["warnings"] = QJsonArray::fromStringList(warnings + remarks);
    for (const QString& remark : remarks) {
        outcome.text += remark + u'\n';
    }
    if (!applied && !isDone) {
        for (const QString& warning : warnings) {
            outcome.text += tr("Warning: %1\n").arg(warning);
        }
        outcome.text += tr("This was a preview. Add %1 to make the change.\n")
                            .arg(warnings.isEmpty() ? "--apply" : "--apply --force");
    }
}

Task<Outcome> backfill(Invocation& call)
{
    KeyFacts facts = co_await call.openKey();
    if (!facts.pattern.records) {
        facts.pattern.records = call.session.patterns.lookUp(originalOf(facts.key)).records;
    }
    const IndexRecords records = co_await IndexRecords::make(facts, call.arguments.bytes("--score-field"));
    MigrationStore store = storeOf(call);
    UndoJournal journal = call.openJournal();
    BackfillPlan plan = co_await planBackfill(call.session, store, journal, records);
    ProgressLine progress;
    BackfillReport report;
    QStringList remarks;
    if (call.arguments.has("--apply")) {
        report = co_await runBackfill(call.session, store, journal, plan, call.force(), progress.control());
    } else {
        report = co_await previewBackfill(call.session, store, plan, progress.control());
        plan.applyPreview(report);
        remarks.append(recheckNote(call.session, records));
    }
    Outcome outcome{
        {{"added", report.added},
         {"records", report.records},
         {"skipped", report.skipped},
         {"unknown", report.unknown},
         {"no_score", report.noScore},
         {"gone", report.gone},
         {"undo_id", orNull(report.undoId)},
         {"resumed", report.resumedAfter.has_value()},
         {"unit", unitName(facts.codec.unit())},
         {"notes", QJsonArray::fromStringList(report.notes + remarks)}},
        (QStringList{report.summary(), tr("Dates are written as %1.").arg(unitText(facts.codec.unit()))} +
         remarks)
                .join(u'\n') +
            u'\n'};
    if (report.undoId) {
        outcome.text += tr("To undo it: undo %1 --apply\n").arg(*report.undoId);
    }
    addPreviewFooter(outcome, call, {}, plan.warnings);
    outcome.applyEnding(report.ending);
    co_return outcome;
}

QJsonObject countsJson(const Comparison& comparison)
{
    return {{"only_first", comparison.onlyFirst},           {"only_second", comparison.onlySecond},
            {"different_score", comparison.differentScore}, {"same", comparison.same},
            {"first_members", comparison.first.members},    {"second_members", comparison.second.members}};
}

QString summaryOf(const Comparison& comparison)
{
    return comparison.summary(previewText(comparison.first.key), previewText(comparison.second.key));
}

Task<QJsonArray> watchDrift(Invocation& call, Comparison keys, Duration interval, qint64 count,
                            std::stop_token stop)
{
    QJsonArray samples;
    while (samples.size() < count && !stop.stop_requested() && !isOutputIncomplete()) {
        const Comparison drift = co_await sampleDrift(call.session, keys.first, keys.second);
        const Instant now = call.session.clock.runningTime();
        QJsonObject sample = countsJson(drift);
        sample["time"] = timeJson(now);
        samples.append(sample);
        if (!call.wantsJson()) {
            print(tr("%1  %2 and %3 members. Among the highest scores: %4\n")
                      .arg(isoText(now), countText(drift.first.members), countText(drift.second.members),
                           summaryOf(drift)));
        }
        if (samples.size() < count) {
            co_await waitUnlessStopped(interval, stop);
        }
    }
    co_return samples;
}

Outcome comparisonOutcome(const Comparison& comparison)
{
    Outcome outcome{countsJson(comparison), summaryOf(comparison) + u' ' + comparison.rule() + u'\n'};
    QJsonArray examples;
    QList<QStringList> rows;
    for (const ScorePair& pair : comparison.examples) {
        QJsonObject entry{{"first_score", scoreOrNull(pair.first)},
                          {"second_score", scoreOrNull(pair.second)}};
        putBytes(entry, "member", pair.member);
        examples.append(entry);
        rows.append({scoreOrNull(pair.first).toString("-"), scoreOrNull(pair.second).toString("-"),
                     previewText(pair.member)});
    }
    outcome.json["examples"] = examples;
    outcome.json["compared_as_times"] = comparison.comparesAsTimes();
    if (!rows.isEmpty()) {
        outcome.text += tableText({tr(">First"), tr(">Second"), tr("Member")}, rows.mid(0, shownRows));
    }
    outcome.applyEnding(comparison.ending);
    return outcome;
}

/// Saves the comparison only during a migration, so that comparing any two keys creates no file.
Task<Done> noteIfMigrating(MigrationStore& store, Comparison comparison)
{
    const Migration migration = co_await store.find(comparison.second.key);
    if (comparison.ending.isComplete() && (migration.filledAt || migration.records)) {
        co_await saveComparison(store, comparison);
    }
    co_return Done{};
}

Task<Outcome> compareIndexes(Invocation& call)
{
    const std::optional<Duration> interval = co_await call.arguments.parsed("--every", parseDuration);
    const qint64 count = co_await call.arguments.number("--count", 10);
    if (count < 1 || count > 100'000 || (call.arguments.has("--count") && !interval)) {
        co_return fail(ErrorKind::BadInput, tr("--count is out of range, or was given without --every."),
                       tr("Give 1 to 100,000, together with --every."));
    }
    Comparison keys;
    keys.first = co_await call.openKey();
    keys.second = co_await describeKey(call.session, call.arguments.bytes("OTHER"));
    ProgressLine progress;
    QJsonArray samples;
    if (interval) {
        samples = co_await watchDrift(call, keys, *interval, count, progress.stopToken());
    }
    const Comparison comparison =
        co_await compareKeys(call.session, keys.first, keys.second, progress.control());
    Outcome outcome = comparisonOutcome(comparison);
    if (interval) {
        outcome.json["samples"] = samples;
    }
    MigrationStore store = storeOf(call);
    const Result<Done> noted = co_await attempt(noteIfMigrating(store, comparison));
    if (!noted) {
        printProblem(tr("The migration's progress was not saved. %1").arg(noted.error().message()));
    }
    co_return outcome;
}

Task<Outcome> previewOrSwap(Invocation& call, SwapPlan plan)
{
    const bool applies = call.arguments.has("--apply");
    std::optional<QByteArray> keptAs = plan.keptAs;
    if (applies) {
        keptAs = co_await runSwap(call.session, plan, call.force());
        if (!plan.isDone) {
            co_await call.logWithoutUndo(call.arguments.bytes("KEY"), tr("Cutover or rollback"));
        }
    }
    Outcome outcome{plan.comparison ? countsJson(*plan.comparison) : QJsonObject()};
    putBytes(outcome.json, "kept_as", keptAs);
    outcome.json["already_done"] = plan.isDone;
    if (plan.comparison && plan.kind == SwapKind::Cutover) {
        outcome.text = summaryOf(*plan.comparison) + u'\n';
    }
    const bool isPast = applies || plan.isDone;
    outcome.text += (isPast ? tr("%1 is now %2.\n") : tr("%1 would become %2.\n"))
                        .arg(previewText(plan.incoming), previewText(plan.key));
    if (keptAs) {
        outcome.text +=
            (isPast ? tr("The previous set is kept as %1.\n") : tr("The current set would be kept as %1.\n"))
                .arg(displayText(*keptAs));
    }
    addPreviewFooter(outcome, call, plan.remarks, plan.warnings, plan.isDone);
    co_return outcome;
}

Task<Outcome> cutover(Invocation& call)
{
    const KeyFacts live = co_await call.openKey();
    const KeyFacts incoming = co_await describeKey(call.session, call.arguments.bytes("NEW_KEY"));
    ProgressLine progress;
    const SwapPlan plan = co_await planCutover(call.session, live, incoming, progress.control());
    co_return co_await previewOrSwap(call, plan);
}

Task<Outcome> rollback(Invocation& call)
{
    const KeyFacts live = co_await call.openKey();
    ProgressLine progress;
    const SwapPlan plan = co_await planRollback(call.session, live, progress.control());
    co_return co_await previewOrSwap(call, plan);
}

/// The parser takes the 2 in `--weights 1 2` for a key. One weight per key resolves the ambiguity.
Result<CombineRequest> withWeights(CombineRequest request, const Arguments& arguments)
{
    QList<QByteArray> words = arguments.allBytes("--weights");
    const Result<QList<double>> given = parseWeights(QString::fromUtf8(words.join(' ')));
    if (const qsizetype surplus = given && !given->isEmpty() ? request.sources.size() - given->size() : 0;
        surplus > 0 && surplus % 2 == 0) {
        const QList<QByteArray> last = request.sources.last(surplus / 2);
        if (std::ranges::all_of(last, [](const QByteArray& word) { return parseScore(word).has_value(); })) {
            words += last;
            request.sources.resize(request.sources.size() - last.size());
        }
    }
    return parseWeights(QString::fromUtf8(words.join(' '))).map([&](const QList<double>& weights) {
        request.weights = weights;
        return request;
    });
}

Task<Outcome> combine(Invocation& call)
{
    const std::optional<Combination> combination = co_await call.arguments.parsed("HOW", parseCombination);
    const std::optional<Aggregate> aggregate = co_await call.arguments.parsed("--aggregate", parseAggregate);
    CombineRequest request{.combination = *combination,
                           .destination = call.arguments.bytes("DESTINATION"),
                           .sources = call.arguments.allBytes("KEY"),
                           .aggregate = aggregate.value_or(Aggregate::Sum)};
    request = co_await withWeights(request, call.arguments);
    co_await call.connect();
    const CombinePlan plan = co_await planCombine(call.session, request);
    std::optional<qint64> members = plan.members;
    if (call.arguments.has("--apply")) {
        members = co_await runCombine(call.session, plan, call.force());
        co_await call.logWithoutUndo(request.destination, tr("Combine"));
    }
    QJsonArray moves;
    QList<QStringList> rows;
    const auto rank = [](std::optional<qint64> value) {
        return value ? countText(*value) : QStringLiteral("-");
    };
    for (const RankMove& move : plan.moves) {
        QJsonObject entry{{"rank_before", orNull(move.before)},
                          {"rank", orNull(move.after)},
                          {"score", scoreOrNull(move.score)}};
        putBytes(entry, "member", move.member);
        moves.append(entry);
        rows.append({rank(move.after), rank(move.before), scoreOrNull(move.score).toString("-"),
                     previewText(move.member)});
    }
    Outcome outcome{{{"members", orNull(members)}, {"moves", moves}}, plan.summary() + u'\n'};
    putBytes(outcome.json, "kept_as", plan.keptAs);
    if (!rows.isEmpty()) {
        outcome.text +=
            tableText({tr(">Rank"), tr(">Before"), tr(">Score"), tr("Member")}, rows.mid(0, shownRows));
    }
    if (call.arguments.has("--apply")) {
        outcome.text += tr("%1 now has %2.\n").arg(previewText(request.destination), membersText(*members));
    }
    addPreviewFooter(outcome, call, plan.remarks, plan.warnings);
    co_return outcome;
}

} // namespace

QList<CliCommand> migrationCommands()
{
    using Kind = Parameter::Kind;
    const auto needed = [](const char* name, const QString& help) {
        return Parameter{name, {}, help, Kind::Required};
    };
    return {{{"backfill",
              tr("Fill a new key from the records, resuming where the last run ended. Only previews without "
                 "--apply"),
              {keyParameter(),
               {"--score-field", "FIELD",
                tr("The record field that holds the score, as a number or an ISO date"), Kind::Required},
               applyParameter()}},
             backfill},
            {{"compare",
              tr("Compare two sorted sets' members and scores"),
              {keyParameter(),
               needed("OTHER", tr("The other sorted set")),
               {"--every", "D", tr("First check the highest-scored members for drift, at this interval")},
               {"--count", "N", tr("Number of drift checks, with --every (default 10)")}}},
             compareIndexes},
            {{"cutover",
              tr("Replace a key with a new one, and keep the old set. Only previews without --apply"),
              {keyParameter(), needed("NEW_KEY", tr("The sorted set that replaces it")), applyParameter()}},
             cutover},
            {{"rollback",
              tr("Undo a key's latest cutover. Only previews without --apply"),
              {keyParameter(), applyParameter()}},
             rollback},
            {{"combine",
              tr("Store a weighted union, an intersection or a difference. Only previews without --apply"),
              {needed("HOW", tr("union, intersect or diff")),
               needed("DESTINATION", tr("The key for the result")),
               {"KEY", {}, tr("The sorted sets. Ranks are compared with the first"), Kind::Repeated},
               {"--weights", "W", tr("One number for each key, such as 1,0.5"), Kind::Repeated},
               {"--aggregate", "HOW", tr("sum, min or max (default sum)")},
               applyParameter()}},
             combine}};
}

} // namespace scoreline::app
