#include "ui/reconcile/reconcile_view.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_text.h"
#include "ui/edits/change_dialog.h"
#include "ui/reconcile/list_table.h"
#include "ui/reconcile/reconcile_words.h"
#include "ui/reconcile/records_form.h"
#include "ui/timeline/timeline_canvas.h"
#include "ui/view/score_cells.h"
#include "ui/widgets/progress_row.h"

#include <QCheckBox>

namespace scoreline {
namespace {

using Kind = DifferenceKind;

enum Column { MemberColumn, KindColumn, IndexColumn, RecordColumn };

/// A larger index is read whole only when the user asks.
constexpr qint64 mostMembersCheckedUnasked = 20'000;
constexpr int heightForMembersLane = 520;
constexpr int leastCanvasHeight = 136;

DensityLane::Style styleOf(Kind kind)
{
    return {inkOf(kind), inkOf(kind), true};
}

} // namespace

ReconcileView::ReconcileView(const ViewContext& context)
    : KeyView(context),
      m_members(tr("Members"), 3, {}), m_lanes{DensityLane(tr("Orphans"), 2, styleOf(Kind::Orphan)),
                                               DensityLane(tr("Missing"), 2, styleOf(Kind::Missing)),
                                               DensityLane(tr("Wrong score"), 2, styleOf(Kind::WrongScore))},
      m_form(new RecordsForm(session())), m_canvas(new TimelineCanvas(session(), {&m_members})),
      m_table(new ListTable(
          "differences", tr("Differences"),
          {{tr("Member")}, {tr("Difference"), 156}, {{}, timeColumnWidth}, {{}, timeColumnWidth}})),
      m_check(button("check", tr("Check"))), m_repair(button("repair", {}, "primary")),
      m_progress(new ProgressRow(tr("Progress of the reconciliation"))),
      m_picture(
          std::chrono::seconds(2),
          [this] { return readDensity(session(), m_canvas->requestFor(facts().key, m_members)); },
          [this](const Result<Density>& density) {
              if (density) {
                  m_members.setDensity(*density);
                  m_members.setSubtitle(countText(density->total));
                  m_canvas->update();
              }
          })
{
    addPoller(m_picture);
    m_canvas->showMinimap(false);
    QHBoxLayout* controls = row({m_repair});
    for (const Kind kind : repairableKinds()) {
        auto* tick = new QCheckBox(m_lanes.at(static_cast<std::size_t>(kind)).title());
        tick->setObjectName(repairName(kind));
        tick->setChecked(true);
        controls->addWidget(m_ticks.emplaceBack(tick));
        connect(tick, &QCheckBox::toggled, this, [this] {
            showAnswer();
            showControls();
            pick(std::nullopt);
        });
    }
    controls->addStretch();
    controls->addWidget(m_check);
    controls->addWidget(m_progress, 1);
    content().addWidget(m_form);
    content().addWidget(m_canvas, 1);
    content().addWidget(m_table, 1);
    content().addLayout(controls);
    content().addWidget(&notice());

    connect(m_form, &RecordsForm::edited, this, &ReconcileView::invite);
    connect(m_form, &RecordsForm::chosen, this, &ReconcileView::check);
    connect(m_form, &RecordsForm::suggested, this, [this](bool isCheap) {
        if (isCheap && m_form->records() && facts().members > 0 &&
            facts().members <= mostMembersCheckedUnasked) {
            check();
        } else {
            invite();
        }
    });
    connect(m_check, &QPushButton::clicked, this, &ReconcileView::check);
    connect(m_repair, &QPushButton::clicked, this, &ReconcileView::askToRepair);
    connect(m_progress, &ProgressRow::advanced, this, [this] {
        if (m_repairing.isBusy()) {
            emit workChanged();
        }
    });
    connectPicture();
}

void ReconcileView::connectPicture()
{
    connect(m_table, &RowTable::rowPicked, this, [this](const QByteArray& member) { pick(member); });
    connect(m_canvas, &TimelineCanvas::memberPicked, this,
            [this](qsizetype /*lane*/, const Member& member) { pick(member.name); });
    connect(m_canvas, &TimelineCanvas::viewChanged, this, [this] {
        m_picture.hurry();
        showLanes();
    });
    connect(m_canvas, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype /*lane*/, std::optional<ScoreRange> range) {
                m_selection = range;
                showRows();
                pick(std::nullopt);
            });
}

bool ReconcileView::isSettled() const
{
    return KeyView::isSettled() && m_form->isSettled() && !m_checking.isBusy() && !m_readingRecord.isBusy();
}

QString ReconcileView::unfinishedWork() const
{
    return m_repairing.isBusy()
               ? tr("The repair of %1 is at %2.").arg(m_repairedName, m_progress->progress().text())
               : QString();
}

void ReconcileView::stopWork()
{
    m_progress->stop();
}

void ReconcileView::keyOpened()
{
    m_checking.cancel();
    m_members.setDensity({});
    m_selection.reset();
    m_canvas->reset(facts().codec);
    m_canvas->setExtent(facts().extent);
    m_canvas->fitAll();
    m_canvas->setFollowing(false);
    const auto heading = [this](const QString& text) {
        return facts().codec.hasDates() ? withZone(text) : text;
    };
    m_table->setColumnTitle(IndexColumn, heading(tr("Index says")));
    m_table->setColumnTitle(RecordColumn, heading(tr("Record says")));
    setSurvey(std::nullopt);
    m_form->open(facts());
}

void ReconcileView::factsUpdated(const KeyFacts& before)
{
    m_form->setFacts(facts());
    // A mapping from another tab, or from the key's description, never replaces what the user has typed.
    const Result<IndexRecords> typed = m_form->records();
    const bool isUntouched =
        typed ? typed->mapping() == before.pattern.records : !m_form->isAncestorOf(focusWidget());
    if (isUntouched && facts().pattern.records != before.pattern.records) {
        m_form->open(facts());
        invite();
    }
    m_canvas->setExtent(facts().extent);
}

void ReconcileView::resizeEvent(QResizeEvent* /*event*/)
{
    QList<Lane*> lanes;
    if (parentWidget()->height() >= heightForMembersLane) {
        lanes.append(&m_members);
    }
    for (DensityLane& lane : m_lanes) {
        lanes.append(&lane);
    }
    if (lanes != m_canvas->scene().lanes) {
        m_canvas->setFocusMark(std::nullopt);
        m_canvas->setLanes(lanes);
        m_canvas->setMinimumHeight(leastCanvasHeight);
    }
    m_table->setColumnShown(RecordColumn, width() >= roomyTableWidth);
}

void ReconcileView::invite()
{
    m_checking.cancel();
    setSurvey(std::nullopt);
    if (const Result<IndexRecords> records = m_form->records()) {
        banner().say(Tone::Calm, tr("This index has not been checked against its records."),
                     tr("A check reads its %1 and every record, and writes nothing.")
                         .arg(membersText(facts().members)));
    } else {
        banner().say(Tone::Calm, records.error().cause, records.error().remedy);
    }
}

void ReconcileView::check()
{
    const Result<IndexRecords> records = m_form->records();
    if (!records || m_repairing.isBusy()) {
        invite();
        return;
    }
    setSurvey(std::nullopt);
    banner().say(Tone::Calm, tr("Checking %1 against their records…").arg(membersText(facts().members)));
    m_checking.start(
        surveyIndex(session(), *records, m_progress->begin()), [this](const Result<IndexSurvey>& survey) {
            m_surveyedAt = session().clock.runningTime();
            setSurvey(valueOf(survey));
            if (!survey) {
                banner().say(survey.error());
                return;
            }
            // A mapping is kept only once it has led to records.
            const RecordMapping mapping = survey->records.mapping();
            if (mapping != facts().pattern.records && 2 * survey->matches.present > survey->matches.members) {
                remember(survey->records.index(), [&](Pattern& pattern) { pattern.records = mapping; });
            }
        });
    showControls();
}

void ReconcileView::setSurvey(const std::optional<IndexSurvey>& survey)
{
    m_survey = survey;
    showAnswer();
    showLanes();
    showRows();
    showControls();
    pick(std::nullopt);
}

std::optional<RepairPlan> ReconcileView::plan() const
{
    QList<Kind> chosen;
    for (qsizetype index = 0; index < m_ticks.size(); ++index) {
        if (m_ticks[index]->isChecked()) {
            chosen.append(repairableKinds()[index]);
        }
    }
    return m_survey && m_survey->ending.isComplete() ? std::optional(planRepair(session(), *m_survey, chosen))
                                                     : std::nullopt;
}

void ReconcileView::showAnswer()
{
    if (!m_survey) {
        return;
    }
    if (!m_survey->ending.isComplete()) {
        banner().say(Tone::Warning, tr("The check was stopped."),
                     tr("So far: %1 A repair needs a whole check.").arg(m_survey->summary()));
        return;
    }
    const QStringList doubts = plan()->doubts;
    const bool isBlind = m_survey->listingProblem || m_survey->of(Kind::Unknown).count > 0;
    const Tone tone = m_survey->differences() > 0 || isBlind ? Tone::Warning : Tone::Good;
    banner().say(
        doubts.isEmpty() ? tone : Tone::Danger, m_survey->summary(),
        (doubts + m_survey->caveats() << tr("Checked at %1.").arg(zonedTimeText(m_surveyedAt))).join(u' '));
}

void ReconcileView::showLanes()
{
    for (const Kind kind : repairableKinds()) {
        DensityLane& lane = m_lanes.at(static_cast<std::size_t>(kind));
        const bool isKnown = m_survey && (kind != Kind::Missing || !m_survey->listingProblem) &&
                             (kind != Kind::WrongScore || m_survey->records.scoreField());
        lane.setDensity(isKnown ? m_survey->of(kind).picture(m_canvas->requestFor(facts().key, lane))
                                : Density());
        const QString form =
            isKnown && !m_survey->ending.isComplete() ? tr("%1 so far") : QStringLiteral("%1");
        lane.setSubtitle(isKnown ? form.arg(countText(m_survey->of(kind).count)) : tr("not known"));
    }
    m_canvas->update();
}

void ReconcileView::showRows()
{
    QList<TableRow> rows;
    for (const Difference& difference : m_survey ? m_survey->cases() : QList<Difference>()) {
        if (!m_selection || (difference.place() && m_selection->contains(*difference.place()))) {
            rows.append(differenceRow(m_survey->records, difference));
        }
    }
    const QString none =
        m_selection ? tr("None is listed for the selected range.") : tr("No difference was found.");
    m_table->setRows(rows, m_survey ? none : tr("Not checked yet."));
}

void ReconcileView::showControls()
{
    const bool isBusy = m_checking.isBusy() || m_repairing.isBusy();
    const std::optional<RepairPlan> chosen = plan();
    const qint64 count = chosen ? chosen->counts.changed() : 0;
    for (qsizetype index = 0; index < m_ticks.size(); ++index) {
        m_ticks[index]->setVisible(
            !isBusy && chosen &&
            !planRepair(session(), *m_survey, {repairableKinds()[index]}).kinds.isEmpty());
    }
    m_form->setEnabled(!m_repairing.isBusy());
    m_repair->setVisible(!isBusy);
    m_repair->setEnabled(count > 0);
    m_repair->setText(count > 0 ? tr("Repair %1…").arg(countText(count)) : tr("Repair…"));
    m_check->setVisible(!isBusy);
    m_check->setText(m_survey ? tr("Check again") : tr("Check"));
    if (!isBusy && !m_progress->isHidden()) {
        m_progress->end();
    }
}

void ReconcileView::pick(const std::optional<QByteArray>& member)
{
    m_readingRecord.cancel();
    std::optional<Difference> found;
    for (const Difference& difference : m_survey&& member ? m_survey->cases() : QList<Difference>()) {
        found = difference.member == *member ? difference : found;
    }
    if (!found) {
        m_table->select(std::nullopt);
        m_canvas->setFocusMark(std::nullopt);
        inspector().present(plan() ? repairDetails(session(), *plan()) : reconcileIntroduction());
        return;
    }
    m_table->reveal(*member);
    const bool hasLane = found->place() && repairableKinds().contains(found->kind);
    const qsizetype lane =
        m_canvas->scene().lanes.size() - m_ticks.size() + static_cast<qsizetype>(found->kind);
    m_canvas->setFocusMark(hasLane ? std::optional(FocusMark{lane, {*member, *found->place()}})
                                   : std::nullopt);
    if (hasLane) {
        m_canvas->reveal(*found->place());
    }
    const auto show = [this, difference = *found](const std::optional<Record>& record) {
        inspector().present(
            differenceDetails(m_survey->records, difference, record)
                .link("backToRepair", {tr("Back to the repair"), [this] { pick(std::nullopt); }}));
    };
    show(std::nullopt);
    if (const std::optional<RecordPlace> place = m_survey->records.recordOf(*member)) {
        m_readingRecord.start(readRecord(session(), *place),
                              [show](const Result<Record>& record) { show(valueOf(record)); });
    }
}

void ReconcileView::askToRepair()
{
    if (const Result<Done> writable = session().client.policy().checkWritable(); !writable) {
        showWriteProblem(notice(), writable.error());
    } else if (const std::optional<RepairPlan> chosen = plan()) {
        ask(this, repairQuestion(session(), *chosen),
            [this, chosen](Force force) { repair(*chosen, force); });
    }
}

void ReconcileView::repair(const RepairPlan& confirmed, Force force)
{
    m_repairedName = previewText(confirmed.survey.records.index(), 60);
    notice().hide();
    m_repairing.start(runRepair(session(), context().journal, confirmed, force, m_progress->begin()),
                      [this, records = confirmed.survey.records](const Result<RepairReport>& report) {
                          showReport(records, report);
                      });
    showControls();
}

void ReconcileView::showReport(const IndexRecords& records, const Result<RepairReport>& report)
{
    if (report) {
        const std::optional<Error> problem = report->ending.problem();
        const Action undoing{
            tr("Undo"), [this, id = report->undoId, codec = records.facts().codec] { undo(*id, codec); }};
        notice().say(
            problem ? Tone::Warning : Tone::Good,
            (problem ? tr("The repair of %1 ended partway.") : tr("Repaired %1.")).arg(m_repairedName),
            report->summary() + (problem ? u' ' + problem->message() : QString()),
            report->undoId ? undoing : Action());
    } else {
        showWriteProblem(notice(), report.error());
    }
    emit workChanged();
    context().history.sampleSoon();
    refresh();
    if (records.index() == facts().key && report && report->ending.isComplete()) {
        check();
    } else {
        invite();
    }
}

void ReconcileView::undo(qint64 id, ScoreCodec codec)
{
    m_planningUndo.start(
        planUndo(session(), context().journal, id), [this, codec](const Result<ChangePlan>& change) {
            if (!change) {
                showWriteProblem(notice(), change.error());
                return;
            }
            auto* dialog = new ChangeDialog(this, session(), context().journal, *change, codec, {});
            connect(dialog, &ChangeDialog::changed, this,
                    [this](const QString& summary, const ChangeReport& report) {
                        notice().say(report.isComplete() ? Tone::Good : Tone::Warning, summary + u':',
                                     report.text() +
                                         (report.isComplete() ? QString() : u' ' + tr("It ended partway.")));
                        refresh();
                        check();
                    });
            dialog->open();
        });
}

} // namespace scoreline
