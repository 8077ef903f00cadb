#include "ui/views/migration/backfill_step.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/indexes/migration/shell_line.h"
#include "models/indexes/reconcile/checked_write.h"
#include "models/keys/edits/running_change.h"
#include "ui/kit/view/score_cells.h"
#include "ui/kit/widgets/list_table.h"
#include "ui/views/reconcile/reconcile_text.h"
#include "ui/views/reconcile/records_form.h"

#include <QComboBox>

namespace scoreline::views {

using namespace indexes;

namespace {

Task<BackfillStep::Preview> planAndCount(Session& session, MigrationStore& store, UndoJournal& journal,
                                         IndexRecords records, qint64 expectedRecords,
                                         ProgressControl control)
{
    BackfillPlan plan = co_await planBackfill(session, store, journal, records);
    plan.expectedRecords = expectedRecords;
    const BackfillReport counts = co_await previewBackfill(session, store, plan, control);
    plan.applyPreview(counts);
    co_return BackfillStep::Preview{plan, counts};
}

/// Saves which key the new one replaces, so that the GUI finds the migration whatever the new key's name.
Task<BackfillReport> noteAndRun(Session& session, MigrationStore& store, UndoJournal& journal,
                                QByteArray oldKey, BackfillPlan plan, ProgressControl control)
{
    const MigrationStore::Change note = [oldKey](Migration& migration) { migration.key = oldKey; };
    co_await attempt(store.update(plan.records.index(), note));
    // The user acknowledged these warnings. Do not force, which could drop the undo that was promised.
    plan.warnings.clear();
    co_return co_await runBackfill(session, store, journal, plan, Force::No, control);
}

} // namespace

BackfillStep::BackfillStep(MigrationController& migrationController)
    : MigrationStep(migrationController, tr("Backfill")), m_form(new RecordsForm(controller().session())),
      m_unit(new QComboBox),
      m_table(new ListTable("additions", tr("The first members to add"),
                            {{tr("Preview: member")}, {tr("Score from its record"), timeColumnWidth}})),
      m_backfill(button("backfill", {}, "primary"))
{
    setNames(m_unit, "newUnit", tr("Unit of the new key"));
    for (const Unit unit : allUnits()) {
        m_unit->addItem(unitText(unit));
    }
    QPushButton* previewButton = button("previewBackfill", tr("Preview"));
    addItems(content(),
             {m_form,
              {m_table, 1},
              row({m_backfill, previewButton, nullptr, plainLabel(tr("Score unit"), "muted"), m_unit})});

    const auto outdate = [this] { setPreview(std::nullopt); };
    connect(m_form, &RecordsForm::edited, this, outdate);
    connect(m_form, &RecordsForm::suggested, this, outdate);
    connect(m_form, &RecordsForm::chosen, this, &BackfillStep::preview);
    connect(previewButton, &QPushButton::clicked, this, &BackfillStep::preview);
    controller().view().guard().protect({m_backfill}, {AclAction::AddMembers});
    connect(m_backfill, &QPushButton::clicked, this, &BackfillStep::askToBackfill);
    connect(m_unit, &QComboBox::activated, this, [this](int index) {
        controller().chooseUnit(allUnits()[index]);
        setPreview(std::nullopt);
    });
}

std::optional<Instant> BackfillStep::doneAt() const
{
    return status().ifCurrentAttempt(status().migration.filledAt);
}

QString BackfillStep::pendingLabel() const
{
    return status().migration.position ? tr("incomplete") : MigrationStep::pendingLabel();
}

StepMessage BackfillStep::message() const
{
    const qint64 members = controller().newKey().members;
    if (status().isCutOver()) {
        return *blockingMessage();
    }
    if (m_preview) {
        const QStringList& warnings = m_preview->plan.warnings;
        return {warnings.isEmpty() ? Tone::Neutral : Tone::Danger, m_preview->counts.summary(),
                warnings.join(u' ')};
    }
    if (const std::optional<BackfillPosition>& position = status().migration.position;
        position && members > 0) {
        return {Tone::Warning,
                tr("The backfill stopped after %1 records.").arg(countText(position->recordsBefore)),
                tr("Click Preview to resume from there.")};
    }
    if (doneAt()) {
        return {Tone::Good, tr("The new key has %1.").arg(membersText(members)),
                tr("It was filled at %1. Another backfill adds only what is new since then.")
                    .arg(zonedTimeText(*doneAt()))};
    }
    return {Tone::Neutral,
            members == 0 ? tr("The new key is empty.") : tr("The new key has %1.").arg(membersText(members)),
            tr("Fill it from the records. The old key, with its %1, stays as it is.")
                .arg(membersText(controller().oldKey().members))};
}

Details BackfillStep::details() const
{
    Details details(tr("Backfill from the records"));
    details.paragraph(
        tr("The new key is built from the records, not from the old key, so it does not inherit the old "
           "key's drift."));
    details.heading(tr("Will change"))
        .fact(tr("New key"), m_preview ? tr("%1 added").arg(membersText(m_preview->counts.added))
                                       : tr("a member for each record that has none"));
    details.heading(tr("Will not change"))
        .paragraph(
            tr("The old key, the records, and any score that your application has written to the new key."));
    if (const Result<IndexRecords> typed = records()) {
        details.paragraph(recheckNote(controller().session(), *typed));
    }
    details.heading(tr("If it is interrupted"))
        .paragraph(tr("You can resume it from where it stopped, here or on the command line."));
    details.heading(tr("Required permissions"))
        .code("+scan +hscan +type +hget +get +zscore +zadd +eval +evalsha");
    return details;
}

QStringList BackfillStep::commandArguments() const
{
    QStringList words{"backfill", argumentFor(controller().newKey().key)};
    if (const Result<IndexRecords> typed = records()) {
        words += recordOptions(typed->mapping(), typed->scoreField());
    }
    return words << "--unit" << unitName(controller().newKey().codec.unit());
}

bool BackfillStep::isSettled() const
{
    return m_form->isSettled();
}

void BackfillStep::restart()
{
    // The mapping is tested against the old key's members.
    KeyFacts facts = controller().oldKey();
    if (status().migration.records) {
        facts.pattern.records = status().migration.records;
    }
    setPreview(std::nullopt);
    m_form->open(facts, status().migration.scoreField);
}

void BackfillStep::showState()
{
    const qint64 count = m_preview ? m_preview->counts.added : 0;
    setEnabled(!status().isCutOver());
    m_form->setFacts(controller().oldKey());
    m_unit->setCurrentIndex(static_cast<int>(allUnits().indexOf(controller().newKey().codec.unit())));
    m_unit->setEnabled(controller().newKey().members == 0 && !controller().newKey().pattern.unit);
    setReady(m_backfill, m_preview.has_value());
    m_backfill->setText(count > 0 ? tr("Backfill %1…").arg(countText(count)) : tr("Backfill…"));
}

Result<IndexRecords> BackfillStep::records() const
{
    return m_form->records().map([this](const IndexRecords& typed) {
        KeyFacts target = controller().newKey();
        target.pattern.records = typed.mapping();
        target.recordsSource = typed.facts().recordsSource;
        return IndexRecords(target, typed.mapping(), typed.scoreField());
    });
}

void BackfillStep::setPreview(const std::optional<Preview>& preview)
{
    m_preview = preview;
    QList<TableRow> rows;
    for (const Member& member : preview ? preview->counts.examples : QList<Member>()) {
        rows.append(
            {member.name, {memberCell(member.name), placeCell(controller().newKey(), member.score, {})}});
    }
    m_table->setRows(rows, preview ? tr("Nothing to add.") : tr("No preview yet."));
    emit controller().changed();
}

void BackfillStep::preview()
{
    const Result<IndexRecords> typed = records();
    if (!typed) {
        controller().showProblem(typed.error());
        return;
    }
    setPreview(std::nullopt);
    controller().read(
        [&](const ProgressControl& control) {
            return planAndCount(controller().session(), controller().store(), controller().journal(), *typed,
                                controller().oldKey().members, control);
        },
        [this](const Preview& preview) {
            setPreview(preview.counts.ending.isComplete() ? std::optional(preview) : std::nullopt);
        });
}

void BackfillStep::askToBackfill()
{
    if (!m_preview || !controller().view().mayWrite()) {
        return;
    }
    const BackfillPlan plan = m_preview->plan;
    const IndexRecords& source = plan.records;
    QStringList notes{tr("It only adds members, including those for records created since the preview. You "
                         "can stop it and resume later.")};
    if (const QString undoNote = undoNoteFor(plan.journalBytes); !plan.warnings.contains(undoNote)) {
        notes.append(undoNote);
    }
    confirmWrite(
        this,
        {tr("Backfill %1?").arg(membersText(m_preview->counts.added)),
         tr("Backfill"),
         {{tr("Into"), previewText(source.index())},
          {tr("Records"), source.mapping().recordsText()},
          {tr("Score"),
           tr("%1, as %2").arg(previewText(*source.scoreField()), unitText(source.facts().codec.unit()))}},
         notes,
         plan.warnings,
         true},
        [this, plan](Force) { backfill(plan); });
}

void BackfillStep::backfill(const BackfillPlan& plan)
{
    const QString name = previewText(plan.records.index(), 90);
    setPreview(std::nullopt);
    controller().write(
        tr("The backfill of %1").arg(name),
        [&](const ProgressControl& control) {
            return noteAndRun(controller().session(), controller().store(), controller().journal(),
                              controller().oldKey().key, plan, control);
        },
        [this](const BackfillReport& report) {
            const std::optional<Error> problem = report.ending.problem();
            controller().report(problem || report.unknown + report.skipped > 0 ? Tone::Warning : Tone::Good,
                                problem ? tr("The backfill ended partway.") : tr("Backfilled."),
                                report.summary() + (problem ? u' ' + problem->message() : QString()),
                                report.undoId ? Action::undo([this, id = *report.undoId] {
                                    m_changes.undo(id, controller().newKey().codec);
                                })
                                              : Action());
        });
}

} // namespace scoreline::views
