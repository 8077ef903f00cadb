#include "ui/sweep/sweep_view.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "ui/history/history_charts.h"
#include "ui/sweep/sweep_form.h"
#include "ui/sweep/sweep_words.h"
#include "ui/timeline/timeline_canvas.h"
#include "ui/view/score_cells.h"

#include <QProgressBar>

namespace scoreline {
namespace {

enum Column { MemberColumn, ExpiredColumn, RecordColumn, FateColumn };

constexpr int heightForCharts = 620;
constexpr int progressSteps = 1000;

/// A preview may have stood on the screen for a long time.
Task<SweepReport> sweepIfCurrent(Session& session, SweepPlan plan, Force force, std::stop_token stop,
                                 SweepProgress onProgress)
{
    co_await checkStillCurrent(session, plan);
    co_return co_await runSweep(session, plan, force, stop, onProgress);
}

} // namespace

SweepView::SweepView(const ViewContext& context)
    : KeyView(context), m_lane(tr("Members"), 1, {.before = Ink::Warning}), m_form(new SweepForm),
      m_canvas(new TimelineCanvas(session(), {&m_lane})),
      m_table(new RowTable("preview", tr("Preview"),
                           {{tr("Preview: member")},
                            {tr("Expired"), relativeColumnWidth},
                            {tr("Record"), 190},
                            {tr("What will happen"), 172}})),
      m_sweep(button("sweep", {}, "primary")), m_previewAgain(button("previewAgain", tr("Preview again"))),
      m_stop(button("stop", tr("Stop"))), m_progress(new QProgressBar), m_note(paragraphLabel({}, "muted")),
      m_charts(new HistoryCharts(context.history, session().clock, QBoxLayout::LeftToRight)),
      m_picture(
          std::chrono::seconds(1),
          [this] { return readDensity(session(), m_canvas->requestFor(facts().key, m_lane)); },
          [this](const Result<Density>& density) {
              if (density) {
                  m_lane.setDensity(*density);
                  m_lane.setSubtitle(countText(density->total));
                  m_canvas->update();
              }
          })
{
    addPoller(m_picture);
    m_canvas->showMinimap(false);
    m_progress->setObjectName("progress");
    m_progress->setAccessibleName(tr("Progress of the sweep"));
    m_progress->setTextVisible(false);
    m_progress->setRange(0, progressSteps);
    m_note->setObjectName("sweepNote");
    m_charts->setFixedHeight(160);
    QHBoxLayout* controls = row({m_sweep, m_previewAgain, m_stop, m_progress, m_note});
    controls->setStretchFactor(m_progress, 1);
    controls->setStretchFactor(m_note, 1);
    content().addWidget(m_form);
    content().addWidget(m_canvas, 1);
    content().addWidget(m_table, 1);
    content().addLayout(controls);
    content().addWidget(&notice());
    content().addWidget(m_charts);
    m_charts->hide();

    connect(m_form, &SweepForm::edited, this, [this] {
        dropPlan();
        banner().say(Tone::Calm, tr("Press Enter to preview."));
    });
    connect(m_form, &SweepForm::chosen, this, &SweepView::preview);
    connect(m_previewAgain, &QPushButton::clicked, this, &SweepView::preview);
    connect(m_sweep, &QPushButton::clicked, this, &SweepView::askToSweep);
    connect(m_stop, &QPushButton::clicked, this, &SweepView::stopWork);
    connect(m_table, &RowTable::pageWanted, this, &SweepView::showRows);
    connect(m_canvas, &TimelineCanvas::viewChanged, this, [this] { m_picture.hurry(); });
    connect(m_canvas, &TimelineCanvas::cutoffDragged, this,
            [this](double score) { m_form->setCutoff(score, facts().codec); });
    // A sweep always starts at the lowest score, so a selected range can only mean its end.
    connect(m_canvas, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype /*lane*/, std::optional<ScoreRange> range) {
                if (range) {
                    m_canvas->clearSelection();
                    m_form->setCutoff(range->to, facts().codec);
                }
            });
    connect(&session().clock, &Clock::changed, this, [this] {
        if (isVisible()) {
            preview();
        } else {
            m_previewIsOwed = true;
        }
    });
}

QString SweepView::unfinishedWork() const
{
    return m_sweeping.isBusy() ? tr("The sweep of %1 is at %2.").arg(m_sweptName, m_note->text()) : QString();
}

void SweepView::keyOpened()
{
    m_lane.setDensity({});
    m_form->reset(facts());
    m_canvas->reset(facts().codec);
    m_canvas->setExtent(facts().extent);
    m_canvas->fitAll();
    m_canvas->setFollowing(false);
    preview();
}

void SweepView::factsUpdated(const KeyFacts& before)
{
    m_canvas->setExtent(facts().extent);
    const bool isOutdated =
        m_previewIsOwed || before.role != facts().role || (before.members == 0) != (facts().members == 0);
    if (isOutdated && !m_form->isBeingEdited()) {
        preview();
    }
}

void SweepView::resizeEvent(QResizeEvent* /*event*/)
{
    m_charts->setVisible(height() >= heightForCharts);
    m_table->setColumnShown(ExpiredColumn, width() >= roomyTableWidth);
}

void SweepView::preview()
{
    dropPlan();
    m_previewIsOwed = false;
    if (m_sweeping.isBusy()) {
        banner().say(Tone::Calm, tr("Sweeping %1…").arg(m_sweptName));
        return;
    }
    const Result<SweepChoice> choice = m_form->choice();
    if (!choice) {
        showPlan(fail(choice.error()));
        return;
    }
    KeyFacts target = facts();
    target.pattern.records = choice->records;

    m_previewing.start(previewSweep(session(), target, choice->action, choice->cutoff),
                       [this](const Result<SweepPlan>& plan) { showPlan(plan); });
}

void SweepView::dropPlan()
{
    m_previewing.cancel();
    m_plan.reset();
    m_lane.setCaption({});
    showRows();
    showControls();
}

void SweepView::showPlan(const Result<SweepPlan>& plan)
{
    m_plan = valueOf(plan);
    const std::optional<double> cutoff = m_plan ? std::optional(m_plan->cutoff) : std::nullopt;
    m_lane.setCutoff(cutoff);
    m_canvas->setCutoff(cutoff);
    m_table->scrollToRow(0);
    showRows();
    showControls();
    if (!plan) {
        m_previewIsOwed = plan.error().kind == ErrorKind::Unreachable;
        const bool lacksNow =
            !now() && plan.error().cause == session().clock.now(facts().codec).error().cause;
        banner().say(plan.error().kind == ErrorKind::BadInput ? Tone::Warning : Tone::Danger,
                     plan.error().cause, lacksNow ? tr("Enter a number as the cutoff.") : plan.error().remedy,
                     lacksNow ? setNowAction() : Action());
        inspector().present(
            Details(tr("Before you sweep")).paragraph(tr("A sweep starts only from a preview.")));
        return;
    }
    // A mapping is kept only once it has led to records.
    const std::optional<RecordMapping> records = plan->facts.pattern.records;
    if (records != facts().pattern.records && plan->sampledWith(Presence::Present) > 0) {
        remember(facts().key, [&](Pattern& pattern) { pattern.records = records; });
    }
    const ScoreCodec codec = facts().codec;
    m_lane.setCaption(plan->selected > 0 ? tr("%1 expired").arg(countText(plan->selected)) : QString());
    inspector().present(sweepDetails(*plan));
    if (plan->sample.isEmpty()) {
        banner().say(Tone::Calm, tr("Nothing has expired"),
                     tr("up to %1.").arg(codec.pointText(plan->cutoff)));
        return;
    }

    const QString headline =
        countText(plan->selected, tr("%1 member has expired"), tr("%1 members have expired"));
    const QString detail = tr("up to %1.").arg(codec.pointText(plan->cutoff)) + u' ' +
                           (plan->isAheadOfNow ? tr("That cutoff lies after now.") + u' ' : QString()) +
                           plan->doubts.join(u' ');
    banner().say(plan->doubts.isEmpty() ? Tone::Warning : Tone::Danger, headline, detail);
}

void SweepView::showRows()
{
    const QList<SweepRow> sample = m_plan ? m_plan->sample : QList<SweepRow>();
    QList<TableRow> rows;
    for (const SweepRow& entry : sample.mid(m_table->firstRow(), m_table->pageSize())) {
        const bool isKept =
            m_plan->action == SweepAction::Delete && entry.record.presence == Presence::Unknown;
        const Ink recordInk = entry.record.presence == Presence::Present ? Ink::Text : Ink::Muted;
        const double score = entry.member.score;
        rows.append({entry.member.name,
                     {memberCell(entry.member.name),
                      now() ? relativeCell(facts(), score, now()) : scoreCell(score),
                      isKept ? TableCell{"▲ " + m_plan->recordText(entry), Ink::Warning}
                             : TableCell{m_plan->recordText(entry), recordInk},
                      {m_plan->fateOf(entry)}}});
    }
    m_table->setEmptyText(m_plan ? tr("Nothing to sweep.") : tr("No preview."));
    m_table->setPage(rows, sample.size());
}

void SweepView::showControls()
{
    const bool running = m_sweeping.isBusy();
    const qint64 selected = m_plan ? m_plan->selected : 0;
    m_form->setEnabled(!running);
    m_sweep->setVisible(!running);
    m_previewAgain->setVisible(!running);
    m_stop->setVisible(running);
    m_progress->setVisible(running);
    m_sweep->setEnabled(selected > 0);
    m_sweep->setText(selected > 0 ? tr("Sweep %1…").arg(countText(selected)) : tr("Sweep…"));
    if (!running) {
        const qint64 batches = (selected + sweepBatchSize - 1) / sweepBatchSize;
        m_note->setText(batches > 1 ? tr("%1 batches of %2; you can stop between any two")
                                          .arg(countText(batches), countText(sweepBatchSize))
                                    : QString());
    }
}

void SweepView::askToSweep()
{
    if (const Result<Done> writable = session().client.policy().checkWritable(); !writable) {
        showWriteProblem(notice(), writable.error());
    } else if (m_plan) {
        confirmSweep(this, *m_plan, [this, plan = *m_plan](Force force) { sweep(plan, force); });
    }
}

void SweepView::sweep(const SweepPlan& plan, Force force)
{
    m_sweptName = previewText(plan.facts.key, 60);
    const auto showProgress = [this](const SweepReport& soFar) {
        m_progress->setValue(static_cast<int>(soFar.handled() * progressSteps / soFar.selected));
        m_note->setText(tr("%1 of %2").arg(countText(soFar.handled()), countText(soFar.selected)));
        emit workChanged();
    };
    notice().hide();
    m_stopSource = std::stop_source();
    showProgress({.selected = plan.selected});

    m_sweeping.start(sweepIfCurrent(session(), plan, force, m_stopSource.get_token(), showProgress),
                     [this](const Result<SweepReport>& report) { showReport(report); });
    if (m_sweeping.isBusy()) {
        preview();
        m_stop->setFocus();
    }
}

void SweepView::showReport(const Result<SweepReport>& report)
{
    const QString& name = m_sweptName;
    if (!report) {
        showWriteProblem(notice(), report.error());
    } else if (report->interruption) {
        notice().say(Tone::Danger, tr("The sweep of %1 ended partway.").arg(name),
                     report->summary() + u' ' + report->interruption->message());
    } else if (report->stopped) {
        notice().say(Tone::Warning, tr("Stopped the sweep of %1.").arg(name),
                     report->summary() + u' ' + tr("Sweep again to finish."));
    } else {
        notice().say(report->unknown > 0 ? Tone::Warning : Tone::Good, tr("Swept %1.").arg(name),
                     report->summary());
    }
    emit workChanged();
    context().history.sampleSoon();
    refresh();
    preview();
}

} // namespace scoreline
