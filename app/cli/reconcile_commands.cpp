#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "models/base/values/bytes.h"
#include "models/indexes/migration/shell_line.h"
#include "models/indexes/reconcile/checked_write.h"
#include "models/indexes/reconcile/mapping_guess.h"
#include "models/indexes/reconcile/repair.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace indexes;

namespace {

constexpr qsizetype examplesPerKind = 10;

Result<QList<DifferenceKind>> parseKinds(const QString& text)
{
    const QStringList names = mapped(repairableKinds(), repairName);
    QList<DifferenceKind> kinds;
    for (const QString& name : text.split(u',')) {
        if (!names.contains(name)) {
            return fail(ErrorKind::BadInput,
                        tr("\"%1\" is not a kind of repair.").arg(previewText(name.toUtf8())),
                        tr("Use orphans, missing or scores, separated by commas."));
        }
        kinds.append(repairableKinds()[names.indexOf(name)]);
    }
    return kinds;
}

QJsonObject exampleJson(const IndexRecords& records, const Difference& difference)
{
    const std::optional<RecordLocation> place = records.recordOf(difference.member);
    const auto score = [](std::optional<double> value) { return value ? scoreJson(*value) : QJsonValue(); };
    QJsonObject entry{
        {"kind", differenceName(difference.kind)},
        {"score", score(difference.indexScore)},
        {"record_score", score(difference.recordScore)},
        {"time", timeJson(difference.place() ? records.facts().timeOf(*difference.place()) : std::nullopt)}};
    putBytes(entry, "member", difference.member);
    putBytes(entry, "record_key", place ? std::optional(place->key) : std::nullopt);
    putBytes(entry, "record_field", place ? place->field : std::nullopt);
    return entry;
}

Outcome surveyOutcome(const IndexSurvey& survey)
{
    const KeyFacts& facts = survey.records.facts();
    const QString tolerance = toleranceText(survey.matches.tolerance, facts.codec);
    Outcome outcome{
        {{"applied", false},
         {"members", survey.matches.members},
         {"records", survey.recordsSeen},
         {"orphans", survey.of(DifferenceKind::Orphan).count},
         {"missing", survey.scanError ? QJsonValue() : QJsonValue(survey.of(DifferenceKind::Missing).count)},
         {"wrong_score", survey.of(DifferenceKind::WrongScore).count},
         {"unknown", survey.of(DifferenceKind::Unknown).count},
         {"no_score", survey.of(DifferenceKind::NoScore).count},
         {"unmapped", survey.of(DifferenceKind::Unmapped).count},
         {"tolerance", scoreJson(survey.matches.tolerance)},
         {"notes", QJsonArray::fromStringList(survey.caveats())}},
        (QStringList{survey.summary()} + survey.caveats()).join(u'\n') + u'\n'};
    if (survey.matches.compared > 0) {
        outcome.text += tr("Scores were compared %1.\n").arg(tolerance);
    }
    const auto cell = [&](std::optional<double> score) {
        return score ? facts.timeOf(*score) ? timeCell(facts, *score) : scoreJson(*score).toString()
                     : QStringLiteral("-");
    };
    QJsonArray examples;
    QList<QStringList> rows;
    for (const DifferenceKind kind : allDifferenceKinds()) {
        for (const Difference& difference : survey.of(kind).cases.mid(0, examplesPerKind)) {
            examples.append(exampleJson(survey.records, difference));
            rows.append({previewText(difference.member, 60), differenceText(kind),
                         cell(difference.indexScore), cell(difference.recordScore)});
        }
    }
    outcome.json["examples"] = examples;
    if (!rows.isEmpty()) {
        outcome.text += tableText({tr("Member"), tr("Difference"), tr("In index"), tr("In record")}, rows);
    }
    outcome.applyEnding(survey.ending);
    return outcome;
}

void addCounts(Outcome& outcome, const RepairReport& report)
{
    outcome.json["added"] = report.counts.added;
    outcome.json["updated"] = report.counts.updated;
    outcome.json["removed"] = report.counts.removed;
    outcome.json["skipped"] = report.counts.skipped;
    outcome.json["undo_id"] = orNull(report.undoId);
}

QString previewOf(const Session& session, const RepairPlan& plan)
{
    QString text =
        tr("Repair: %1 No record is changed. %2\n%3\n")
            .arg(plan.counts.plannedText(), plan.undoNote(), recheckNote(session, plan.survey.records));
    for (const QString& warning : plan.warnings) {
        text += tr("Warning: %1\n").arg(warning);
    }
    return text + tr("This was a preview. Add %1 to repair.\n")
                      .arg(plan.warnings.isEmpty() ? "--apply" : "--apply --force");
}

/// A guessed record mapping is only suggested in the error, never used.
Task<IndexRecords> recordsOf(Invocation& call, KeyFacts facts)
{
    const std::optional<QByteArray> field = call.arguments.has("--score-field")
                                                ? std::optional(call.arguments.bytes("--score-field"))
                                                : std::nullopt;
    Result<IndexRecords> records = IndexRecords::make(facts, field);
    if (!records) {
        const Result<MappingGuess> guess = co_await attempt(guessMapping(call.session, facts));
        if (guess && guess->mapping) {
            records.error().remedy =
                tr("A sample suggests: %1").arg(shellJoin(recordOptions(*guess->mapping, guess->scoreField)));
        }
    }
    co_return records;
}

Task<Outcome> reconcile(Invocation& call)
{
    const std::optional<QList<DifferenceKind>> kinds = co_await call.arguments.parsed("--repair", parseKinds);
    const bool applies = call.arguments.has("--apply");
    if (applies) {
        co_await call.session.client.policy().checkWritable();
    }
    const KeyFacts facts = co_await call.openKey();
    const IndexRecords records = co_await recordsOf(call, facts);
    ProgressLine progress;
    const bool isMappedManually = call.arguments.has("--record") || call.arguments.has("--record-hash");
    const std::optional<Error> skipsRecords = isMappedManually ? std::nullopt : reasonToSkipRecords(facts);
    const IndexSurvey survey = co_await surveyIndex(call.session, records, progress.control(), skipsRecords);
    Outcome outcome = surveyOutcome(survey);
    if (!survey.ending.isComplete()) {
        co_return outcome;
    }
    const RepairPlan plan = planRepair(call.session, survey, kinds.value_or(repairableKinds()));
    outcome.json["warnings"] = QJsonArray::fromStringList(plan.warnings);
    outcome.json["undoable"] = plan.isUndoable();
    if (!applies) {
        addCounts(outcome, {plan.counts});
        outcome.text += plan.counts.changed() > 0 ? previewOf(call.session, plan) : QString();
        co_return outcome;
    }
    UndoJournal journal = call.openJournal();
    const RepairReport report =
        co_await runRepair(call.session, journal, plan, call.force(), progress.control());
    outcome.json["applied"] = true;
    addCounts(outcome, report);
    outcome.text += report.summary();
    outcome.text +=
        report.undoId ? tr(" To undo it: undo %1 --apply\n").arg(*report.undoId) : QStringLiteral("\n");
    outcome.applyEnding(report.ending);
    co_return outcome;
}

} // namespace

QList<CliCommand> reconcileCommands()
{
    return {{{"reconcile",
              tr("Find where an index and its records differ. Repairs the index only with --apply"),
              {keyParameter(),
               {"--score-field", "FIELD",
                tr("The record field that holds the score, as a number or an ISO date")},
               {"--repair", "KINDS", tr("What --apply repairs (default orphans,missing,scores)")},
               applyParameter()}},
             reconcile}};
}

} // namespace scoreline::app
