#include "ui/views/reconcile/reconcile_text.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/indexes/migration/shell_line.h"
#include "models/indexes/reconcile/checked_write.h"
#include "ui/kit/timeline/lane.h"
#include "ui/kit/view/score_cells.h"

#include <QApplication>
#include <QClipboard>

namespace scoreline::views {

using namespace indexes;

namespace {

using Kind = DifferenceKind;

constexpr qsizetype maxFieldsShown = 30;

QString outcomeTextOf(const Difference& difference)
{
    if (difference.kind == Kind::Orphan) {
        return tr("A repair removes it from the index.");
    }
    if (difference.kind == Kind::WrongScore) {
        return tr("A repair gives the member the record's score.");
    }
    if (difference.kind == Kind::Missing) {
        return difference.recordScore ? tr("A repair adds it, with the record's score.")
                                      : tr("It can be added once you enter the score field.");
    }
    return tr("A repair leaves it alone.");
}

void addContent(Details& details, const Record& record)
{
    if (record.summary.presence != Presence::Present) {
        details.paragraph(record.summary.presence == Presence::Missing
                              ? tr("It does not exist.")
                              : tr("Unknown. %1").arg(record.summary.unknownReason),
                          Tone::Warning);
        return;
    }
    details.fact(tr("Type"), record.summary.text());
    if (record.value) {
        details.content(tr("Value"), *record.value);
    }
    QStringList lines;
    for (const auto& [name, value] : record.fields.mid(0, maxFieldsShown)) {
        lines.append(previewText(name, 60) + ": " + previewText(value, 200));
    }
    if (!lines.isEmpty()) {
        details.code(lines.join(u'\n'));
    }
}

QList<std::pair<QString, QString>> effectsOf(const ChangeCounts& counts)
{
    QList<std::pair<QString, QString>> effects;
    if (counts.removed > 0) {
        effects.append({tr("Remove"), countText(counts.removed, tr("%1 orphan"), tr("%1 orphans"))});
    }
    if (counts.added > 0) {
        effects.append(
            {tr("Add"), countText(counts.added, tr("%1 missing member"), tr("%1 missing members"))});
    }
    if (counts.updated > 0) {
        effects.append({tr("Correct"), countText(counts.updated, tr("%1 score"), tr("%1 scores"))});
    }
    return effects;
}

QStringList commandArguments(const RepairPlan& plan)
{
    const IndexRecords& records = plan.survey.records;
    QStringList words = QStringList{"reconcile", argumentFor(records.index())} +
                        recordOptions(records.mapping(), records.scoreField());
    words << "--unit" << unitName(records.facts().codec.unit());
    QStringList kinds;
    for (const Kind kind : repairableKinds()) {
        if (plan.kinds.contains(kind)) {
            kinds.append(repairName(kind));
        }
    }
    return kinds.isEmpty() ? words : words << "--repair" << kinds.join(u',');
}

} // namespace

Colour toneColour(DifferenceKind kind)
{
    const QList<Colour> inks{Colour::Warning, Colour::Lease, Colour::Danger};
    return inks.value(static_cast<qsizetype>(kind), Colour::Muted);
}

QString titleOf(DifferenceKind kind)
{
    return QStringList{tr("Orphans"), tr("Missing"), tr("Wrong score")}.at(static_cast<qsizetype>(kind));
}

TableCell placeCell(const KeyFacts& facts, std::optional<double> score, const QString& absent)
{
    if (!score) {
        return {absent, Colour::Muted};
    }
    return facts.timeOf(*score) ? timeCell(facts, *score) : scoreCell(*score);
}

TableRow differenceRow(const IndexRecords& records, const Difference& difference)
{
    const bool isUnknown = difference.kind == Kind::Unknown;
    return {difference.member,
            {memberCell(difference.member),
             {(isUnknown ? "▲ " : "") + differenceText(difference.kind),
              isUnknown ? Colour::Warning : toneColour(difference.kind)},
             placeCell(records.facts(), difference.indexScore, "–"),
             placeCell(records.facts(), difference.recordScore, "–")}};
}

Details differenceDetails(const IndexRecords& records, const Difference& difference,
                          const std::optional<Record>& record)
{
    const ScoreCodec codec = records.facts().codec;
    Details details(difference.member.isEmpty() ? tr("Member") : previewText(difference.member, 48));
    details.heading(tr("When it was checked"))
        .fact(tr("Difference"), differenceText(difference.kind), Tone::Warning);
    details.fact(tr("Index score"),
                 difference.indexScore ? exactText(*difference.indexScore, codec) : tr("not in index"));
    if (difference.recordScore) {
        details.fact(tr("Record score"), exactText(*difference.recordScore, codec));
    }
    if (difference.recordScore && difference.indexScore &&
        std::isfinite(*difference.indexScore - *difference.recordScore)) {
        details.fact(tr("Off by"), codec.lengthText(*difference.indexScore - *difference.recordScore));
    }
    if (!difference.note.isEmpty()) {
        details.fact(difference.kind == Kind::Unknown ? tr("Reason") : tr("Field value"), difference.note);
    }
    details.paragraph(outcomeTextOf(difference));
    if (const std::optional<RecordLocation> place = records.recordOf(difference.member); place && record) {
        details.heading(tr("The record now")).paragraph(place->text());
        addContent(details, *record);
    }
    return details;
}

Details reconcileIntroduction()
{
    return Details(tr("Reconcile"))
        .paragraph(
            tr("An index drifts from its records when one of two writes fails. A check reads both, in small "
               "steps, and writes nothing."))
        .heading(tr("It finds"))
        .fact(tr("Orphans"), tr("members with no record"))
        .fact(tr("Missing"), tr("records with no member"))
        .fact(tr("Wrong score"), tr("members whose record has a different score"));
}

Details repairDetails(const Session& session, const RepairPlan& plan)
{
    const IndexSurvey& survey = plan.survey;
    const bool repairs = plan.counts.changed() > 0;
    Details details(repairs ? tr("Before you repair") : tr("Nothing to repair"));
    if (!plan.warnings.isEmpty()) {
        details.heading(tr("Safety warnings")).paragraph(plan.warnings.join(u' '), Tone::Danger);
    }
    if (repairs) {
        details.heading(tr("Will change"));
        for (const auto& [verb, what] : effectsOf(plan.counts)) {
            details.fact(verb, what);
        }
        details.heading(tr("Will not change"))
            .paragraph(tr("No record is changed or deleted.") + u' ' + recheckNote(session, survey.records));
        details.heading(tr("Undo"))
            .paragraph(plan.undoNote(), plan.isUndoable() ? Tone::Neutral : Tone::Warning);
    }
    details.heading(tr("Checked"))
        .fact(tr("Members"), countText(survey.matches.members))
        .fact(tr("Records"), survey.scanError ? tr("unknown") : countText(survey.recordsSeen));
    if (survey.matches.compared > 0) {
        details.fact(tr("Scores"), toleranceText(survey.matches.tolerance, survey.records.facts().codec));
    }
    if (std::ranges::any_of(survey.tallies, std::not_fn(&DifferenceTally::hasAllCases))) {
        details.paragraph(tr("The table lists up to %1 of each kind.").arg(countText(maxCasesKept)));
    }
    if (repairs) {
        details.heading(tr("Required permissions")).code(plan.rulesNeeded());
    }
    const QString line = shellLine(session, commandArguments(plan));
    return details.heading(tr("Command line"))
        .code(line)
        .link("copyCommand", {tr("Copy"), [line] { QApplication::clipboard()->setText(line); }});
}

WriteConfirmation repairQuestion(const Session& session, const RepairPlan& plan)
{
    const IndexRecords& records = plan.survey.records;
    WriteConfirmation question{
        tr("Repair %1?").arg(membersText(plan.counts.changed())),
        tr("Repair the index"),
        {{tr("Index"), previewText(records.index())}, {tr("Records"), records.mapping().recordsText()}},
        {tr("No record is changed or deleted."), recheckNote(session, records), plan.undoNote()},
        plan.warnings};
    question.facts += effectsOf(plan.counts);
    return question;
}

} // namespace scoreline::views
