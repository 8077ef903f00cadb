#include "ui/views/migration/backfill_step.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/indexes/migration/shell_line.h"
#include "models/indexes/reconcile/checked_write.h"
#include "models/keys/edits/running_change.h"
#include "ui/kit/view/action_guard.h"
#include "ui/kit/view/score_cells.h"
#include "ui/views/edits/change_dialog.h"
#include "ui/views/reconcile/list_table.h"
#include "ui/views/reconcile/reconcile_words.h"
#include "ui/views/reconcile/records_form.h"

#include <QComboBox>

namespace scoreline::views {

using namespace indexes;

namespace {

Task<BackfillStep::Preview> planAndCount(Session& session, MigrationStore& store, UndoJournal& journal,
                                         IndexRecords records, qint64 expectedRecords, Steering steering)
{
    BackfillPlan plan = co_await planBackfill(session, store, journal, records);
    plan.expectedRecords = expectedRecords;
    const BackfillReport counts = co_await previewBackfill(session, store, plan, steering);
    plan.learnFrom(counts);
    co_return BackfillStep::Preview{plan, counts};
}

/// Notes which key the new one is for, so that the window finds the migration again under any name.
Task<BackfillReport> noteAndRun(Session& session, MigrationStore& store, UndoJournal& journal,
                                QByteArray oldKey, BackfillPlan plan, Steering steering)
{
    const MigrationStore::Change note = [oldKey](Migration& migration) { migration.key = oldKey; };
    co_await attempt(store.update(plan.records.index(), note));
    // The user has ticked these doubts, and has not agreed to do without the undo that was promised.
    plan.doubts.clear();
    co_return co_await runBackfill(session, store, journal, plan, Force::No, steering);
}

} // namespace

BackfillStep::BackfillStep(MigrationDesk& migrationDesk)
    : MigrationStep(migrationDesk, tr("Backfill")), m_form(new RecordsForm(desk().session())),
      m_unit(new QComboBox),
      m_table(new ListTable("additions", tr("The first members to add"),
                            {{tr("Preview: member")}, {tr("Score from its record"), timeColumnWidth}})),
      m_backfill(button("backfill", {}, "primary"))
{
    m_unit->setObjectName("newUnit");
    m_unit->setAccessibleName(tr("Unit of the new key"));
    for (const Unit unit : allUnits()) {
        m_unit->addItem(unitWords(unit));
    }
    QPushButton* look = button("previewBackfill", tr("Preview"));
    content().addWidget(m_form);
    content().addWidget(m_table, 1);
    content().addLayout(row({m_backfill, look, nullptr, plainLabel(tr("Scores in"), "muted"), m_unit}));

    const auto outdate = [this] { setPreview(std::nullopt); };
    connect(m_form, &RecordsForm::edited, this, outdate);
    connect(m_form, &RecordsForm::suggested, this, outdate);
    connect(m_form, &RecordsForm::chosen, this, &BackfillStep::preview);
    connect(look, &QPushButton::clicked, this, &BackfillStep::preview);
    connect(m_backfill, &QPushButton::clicked, this, &BackfillStep::askToBackfill);
    connect(m_unit, &QComboBox::activated, this, [this](int index) {
        desk().chooseUnit(allUnits()[index]);
        setPreview(std::nullopt);
    });
}

std::optional<Instant> BackfillStep::doneAt() const
{
    return status().standing(status().migration.filledAt);
}

QString BackfillStep::openState() const
{
    return status().migration.place ? tr("partway") : MigrationStep::openState();
}

StepAnswer BackfillStep::answer() const
{
    const qint64 members = desk().newKey().members;
    if (status().isCutOver()) {
        return *obstacle();
    }
    if (m_preview) {
        const QStringList& doubts = m_preview->plan.doubts;
        return {doubts.isEmpty() ? Tone::Calm : Tone::Danger, m_preview->counts.summary(), doubts.join(u' ')};
    }
    if (const std::optional<BackfillPlace>& place = status().migration.place; place && members > 0) {
        return {Tone::Warning,
                tr("The backfill stopped after %1 records.").arg(countText(place->recordsBefore)),
                tr("Preview it to go on from there.")};
    }
    if (doneAt()) {
        return {Tone::Good, tr("The new key has %1.").arg(membersText(members)),
                tr("It was filled at %1. Another backfill adds only what has come since.")
                    .arg(zonedTimeText(*doneAt()))};
    }
    return {Tone::Calm,
            members == 0 ? tr("The new key is empty.") : tr("The new key has %1.").arg(membersText(members)),
            tr("Fill it from the records. The old key, with its %1, stays as it is.")
                .arg(membersText(desk().oldKey().members))};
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
        details.paragraph(recheckNote(desk().session(), *typed));
    }
    details.heading(tr("If it stops"))
        .paragraph(tr("It goes on from where it was, here or on the command line."));
    details.heading(tr("Needs")).code("+scan +hscan +type +hget +get +zscore +zadd +eval +evalsha");
    return details;
}

QStringList BackfillStep::commandWords() const
{
    QStringList words{"backfill", argumentFor(desk().newKey().key)};
    if (const Result<IndexRecords> typed = records()) {
        words += recordOptions(typed->mapping(), typed->scoreField());
    }
    return words << "--unit" << unitName(desk().newKey().codec.unit());
}

bool BackfillStep::isSettled() const
{
    return m_form->isSettled();
}

void BackfillStep::restart()
{
    // The old key's members tell whether a mapping fits.
    KeyFacts facts = desk().oldKey();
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
    m_form->setFacts(desk().oldKey());
    m_unit->setCurrentIndex(static_cast<int>(allUnits().indexOf(desk().newKey().codec.unit())));
    m_unit->setEnabled(desk().newKey().members == 0 && !desk().newKey().pattern.unit);
    setReady(m_backfill, m_preview.has_value());
    m_backfill->setText(count > 0 ? tr("Backfill %1…").arg(countText(count)) : tr("Backfill…"));
}

Result<IndexRecords> BackfillStep::records() const
{
    return m_form->records().map([this](const IndexRecords& typed) {
        KeyFacts target = desk().newKey();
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
        rows.append({member.name, {memberCell(member.name), placeCell(desk().newKey(), member.score, {})}});
    }
    m_table->setRows(rows, preview ? tr("Nothing to add.") : tr("No preview yet."));
    emit desk().changed();
}

void BackfillStep::preview()
{
    const Result<IndexRecords> typed = records();
    if (!typed) {
        emit desk().failed(typed.error());
        return;
    }
    setPreview(std::nullopt);
    desk().read(
        [&](const Steering& steering) {
            return planAndCount(desk().session(), desk().store(), desk().journal(), *typed,
                                desk().oldKey().members, steering);
        },
        [this](const Preview& preview) {
            setPreview(preview.counts.ending.isComplete() ? std::optional(preview) : std::nullopt);
        });
}

void BackfillStep::askToBackfill()
{
    if (!m_preview || !desk().mayWrite()) {
        return;
    }
    const BackfillPlan plan = m_preview->plan;
    const IndexRecords& source = plan.records;
    QStringList notes{
        tr("It only adds members, also for records that have come since the preview. You can stop "
           "it and go on later.")};
    if (const QString undoNote = undoNoteFor(plan.journalBytes); !plan.doubts.contains(undoNote)) {
        notes.append(undoNote);
    }
    ask(this,
        {tr("Backfill %1?").arg(membersText(m_preview->counts.added)),
         tr("Backfill"),
         {{tr("Into"), previewText(source.index())},
          {tr("Records"), source.mapping().recordsText()},
          {tr("Score"),
           tr("%1, as %2").arg(previewText(*source.scoreField()), unitWords(source.facts().codec.unit()))}},
         notes,
         plan.doubts,
         true},
        [this, plan](Force) { backfill(plan); });
}

void BackfillStep::backfill(const BackfillPlan& plan)
{
    const QString name = previewText(plan.records.index(), 90);
    setPreview(std::nullopt);
    desk().write(
        tr("The backfill of %1").arg(name),
        [&](const Steering& steering) {
            return noteAndRun(desk().session(), desk().store(), desk().journal(), desk().oldKey().key, plan,
                              steering);
        },
        [this](const BackfillReport& report) {
            const std::optional<Error> problem = report.ending.problem();
            emit desk().reported(problem || report.unknown + report.skipped > 0 ? Tone::Warning : Tone::Good,
                                 problem ? tr("The backfill ended partway.") : tr("Backfilled."),
                                 report.summary() + (problem ? u' ' + problem->message() : QString()),
                                 report.undoId ? Action::undo([this, id = *report.undoId] { undo(id); })
                                               : Action());
        });
}

void BackfillStep::undo(qint64 id)
{
    if (!desk().mayWrite()) {
        return;
    }
    m_planningUndo.start(
        planUndo(desk().session(), desk().journal(), id), [this](const Result<ChangePlan>& plan) {
            if (!plan) {
                emit desk().failed(plan.error());
                return;
            }
            auto* dialog =
                new ChangeDialog(this, desk().session(), desk().journal(), *plan, desk().newKey().codec, {});
            connect(dialog, &ChangeDialog::changed, this,
                    [this, key = plan->key](const QString& summary, const ChangeReport& report) {
                        const std::optional<Error> problem = report.problem();
                        emit desk().reported(problem ? Tone::Warning : Tone::Good, summary + u':',
                                             report.text() +
                                                 (problem ? u' ' + problem->message() : QString()));
                        desk().keep(forgetBackfill(desk().store(), key));
                    });
            dialog->open();
        });
}

} // namespace scoreline::views
