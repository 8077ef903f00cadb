#include "ui/views/sweep/sweep_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/indexes/retention/cadence.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/view/action_guard.h"
#include "ui/kit/view/giving_way.h"
#include "ui/kit/view/score_cells.h"
#include "ui/views/history/history_charts.h"
#include "ui/views/reconcile/reconcile_view.h"
#include "ui/views/sweep/restore_dialog.h"
#include "ui/views/sweep/sweep_dialog.h"
#include "ui/views/sweep/sweep_form.h"
#include "ui/views/sweep/sweep_words.h"
#include "ui/views/sweep/work_list.h"

namespace scoreline::views {

using namespace history;
using namespace indexes;

namespace {

enum Column { MemberColumn, ExpiredColumn, RecordColumn, FateColumn };

constexpr int heightForCharts = 620;
constexpr int widthForNote = 780;

Deed deedOf(const SweepPlan& plan)
{
    if (!plan.deletes()) {
        return Deed::Unlist;
    }
    return plan.rulesNeeded().contains("+hdel") ? Deed::DeleteFields : Deed::DeleteKeys;
}

} // namespace

SweepView::SweepView(const ViewContext& context)
    : KeyView(context), m_lane(tr("Members"), 1, {.before = Ink::Warning}), m_form(new SweepForm),
      m_canvas(new TimelineCanvas(session(), {&m_lane})),
      m_table(new RowTable("preview", tr("Preview"),
                           {{tr("Preview: member")},
                            {tr("Expired"), relativeColumnWidth},
                            {tr("Record"), 180},
                            {tr("What will happen"), 210}})),
      m_sweep(button("sweep", {}, "primary")), m_previewAgain(button("previewAgain", tr("Preview again"))),
      m_works(new WorkList), m_note(paragraphLabel({}, "muted")),
      m_charts(new HistoryCharts(context.history, session(), QBoxLayout::LeftToRight)),
      m_picture(
          std::chrono::seconds(1),
          [this] { return readDensity(session(), m_canvas->requestFor(facts().key, m_lane)); },
          [this](const Result<Density>& density) {
              if (density) {
                  m_lane.setDensity(*density);
                  m_lane.setSubtitle(countText(density->total));
                  m_canvas->advance();
              }
          })
{
    addPoller(m_picture);
    m_canvas->showMinimap(false);
    m_note->setObjectName("sweepNote");
    m_charts->setFixedHeight(160);
    m_canvas->setAccessibleName(tr("The members over time, and the cutoff"));
    QPushButton* reconcile = button("reconcile", tr("Find orphans"));
    QPushButton* restore = button("restore", tr("Restore…"));
    m_sweep->setToolTip(tr("Remove what the preview shows, in batches. You are asked first."));
    m_previewAgain->setToolTip(tr("Count and sample again, up to the cutoff as it is now"));
    reconcile->setToolTip(tr("Check every member against its record, in Reconcile. Nothing is written."));
    restore->setToolTip(tr("Put back what an archive holds"));
    QHBoxLayout* controls = row({m_sweep, m_previewAgain, reconcile, m_note, restore});
    controls->setStretchFactor(m_note, 1);
    content().addWidget(m_form);
    content().addWidget(m_canvas, 1);
    content().addWidget(m_table, 1);
    content().addLayout(controls);
    auto* guard = new ActionGuard(*this, context);
    guard->assign("sweep", {Deed::Unlist});
    guard->assign("restore", {Deed::Restore});
    content().addWidget(guard);
    content().addWidget(m_works);
    content().addWidget(&notice());
    content().addWidget(m_charts);
    m_charts->hide();
    new GivingWay(*this, *m_canvas);

    connect(m_form, &SweepForm::edited, this, [this] {
        dropPlan();
        banner().say(Tone::Calm, tr("Press Enter to preview."));
    });
    connect(m_form, &SweepForm::chosen, this, &SweepView::preview);
    connect(m_previewAgain, &QPushButton::clicked, this, &SweepView::preview);
    connect(m_sweep, &QPushButton::clicked, this, &SweepView::askToSweep);
    connect(reconcile, &QPushButton::clicked, this, &SweepView::findOrphans);
    connect(m_works, &WorkList::advanced, this, &SweepView::workChanged);
    connect(m_works, &WorkList::runEnded, this, [this](const RetentionWork& work, const WorkNews& news) {
        showNews(news);
        if (work.writesTo(facts().key)) {
            showAftermath();
        }
        emit workChanged();
    });
    connect(restore, &QPushButton::clicked, this, [this] { askToRestore({}); });
    connect(&session().client, &Client::policyChanged, this, &SweepView::checkRights);
    connect(&context.history, &KeyHistory::changed, this, &SweepView::showAnswer);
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

bool SweepView::isSettled() const
{
    return KeyView::isSettled() && !m_previewing.isBusy() && !m_checkingRights.isBusy();
}

QString SweepView::unfinishedWork() const
{
    return m_works->stateText();
}

void SweepView::stopWork()
{
    m_works->stopAll();
}

void SweepView::keyOpened()
{
    m_lane.clear();
    m_form->reset(facts());
    m_table->setColumnTitle(ExpiredColumn, membersExpire(facts()) ? tr("Expired") : tr("From now"));
    m_charts->setPlannedMaximum(facts().pattern.maxMembers);
    m_canvas->showStill(facts().codec, facts().extent);
    offerSuggestion();
    preview();
}

void SweepView::factsUpdated(const KeyFacts& before)
{
    m_canvas->setExtent(facts().extent);
    m_charts->setPlannedMaximum(facts().pattern.maxMembers);
    m_form->follow(before, facts());
    if (before.pattern.records && !facts().pattern.records) {
        offerSuggestion();
    }
    m_table->setColumnTitle(ExpiredColumn, membersExpire(facts()) ? tr("Expired") : tr("From now"));
    // A mapping that was typed here comes back as the key's own, and its preview still holds.
    const bool hasOtherRecords = before.pattern.records != facts().pattern.records &&
                                 (!m_plan || m_plan->facts.pattern.records != facts().pattern.records);
    const bool isOutdated = m_previewIsOwed || hasOtherRecords || before.role != facts().role ||
                            before.roleSource != facts().roleSource ||
                            (before.members == 0) != (facts().members == 0);
    if (isOutdated && !m_form->isBeingEdited()) {
        preview();
    }
}

void SweepView::resizeEvent(QResizeEvent* /*event*/)
{
    m_charts->setVisible(height() >= heightForCharts);
    m_table->setColumnShown(ExpiredColumn, width() >= roomyTableWidth);
    showControls();
}

void SweepView::preview()
{
    dropPlan();
    m_previewIsOwed = false;
    if (const RetentionWork* work = m_works->workOn(facts().key); work != nullptr && work->isRunning()) {
        const bool sweeps = qobject_cast<const SweepWork*>(work) != nullptr;
        banner().say(Tone::Calm,
                     (sweeps ? tr("Sweeping %1…") : tr("Restoring %1…")).arg(previewText(facts().key, 60)));
        return;
    }
    if (!m_form->hasCutoff()) {
        askForCutoff();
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

void SweepView::offerSuggestion()
{
    const std::optional<Pattern> earlier = session().patterns.suggestionFor(facts().key);
    if (!earlier || !earlier->records || facts().pattern.records) {
        return;
    }
    const auto adopt = [this, key = facts().key, records = earlier->records] {
        notice().hide();
        remember(key, [&](Pattern& pattern) { pattern.records = records; });
    };
    notice().say(Tone::Calm, tr("Suggestion: the records may be %1.").arg(earlier->records->recordsText()),
                 tr("That was saved for a key of this name, perhaps on another server."),
                 {tr("Use it on this server"), adopt});
}

void SweepView::askForCutoff()
{
    m_lane.setCutoff(-infiniteScore);
    m_canvas->setCutoff(std::nullopt);
    const bool couldHoldDeadlines =
        facts().codec.isTime() && !facts().role && needsDeclaring(Role::Expiry, facts());
    const Action declare{tr("They are deadlines"), [this] { declareRole(Role::Expiry); }};
    banner().say(Tone::Calm, noCutoffHeadline(facts()), noCutoffAdvice(facts()),
                 couldHoldDeadlines ? declare : Action());
    inspector().present(noPreviewDetails());
}

void SweepView::dropPlan()
{
    m_previewing.cancel();
    m_checkingRights.cancel();
    m_plan.reset();
    m_lane.setCaption({});
    showRows();
    showControls();
}

void SweepView::showPreviewProblem(const Error& error)
{
    m_previewIsOwed = error.kind == ErrorKind::Unreachable;
    const Result<SweepChoice> choice = m_form->choice();
    const Tone tone = error.kind == ErrorKind::BadInput ? Tone::Warning : Tone::Danger;
    if (choice && !choice->records && choice->action != SweepAction::Unlist) {
        banner().say(tone, error.cause, error.remedy,
                     {tr("Only unlist"), [this] { m_form->chooseUnlist(); }});
    } else if (!now() && error.cause == session().clock.now(facts().codec).error().cause) {
        banner().say(tone, error.cause, tr("Enter a number as the cutoff."), setNowAction());
    } else {
        banner().say(tone, error.cause, error.remedy);
    }
    if (error.isForbidden()) {
        showReadProblem(error);
    }
    inspector().present(noPreviewDetails());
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
        showPreviewProblem(plan.error());
        return;
    }
    // A mapping is kept only once it has led to records.
    const std::optional<RecordMapping> records = plan->facts.pattern.records;
    if (records != facts().pattern.records && plan->sampledWith(Presence::Present) > 0) {
        remember(facts().key, [&](Pattern& pattern) { pattern.records = records; });
    }
    const QString caption = membersExpire(facts()) ? tr("%1 expired") : tr("%1 to sweep");
    m_lane.setCaption(plan->selected > 0 ? caption.arg(countText(plan->selected)) : QString());
    inspector().present(sweepDetails(*plan, {}));
    showAnswer();
    checkRights();
}

void SweepView::showAnswer()
{
    if (m_plan) {
        const Tone warning = m_plan->doubts.isEmpty() ? Tone::Warning : Tone::Danger;
        banner().say(m_plan->selected == 0 ? Tone::Calm : warning, sweepHeadline(*m_plan),
                     sweepDetail(*m_plan, context().history));
    }
}

void SweepView::checkRights()
{
    if (m_plan) {
        m_checkingRights.start(findDeniedRules(session(), *m_plan), [this](const auto& denied) {
            inspector().present(
                sweepDetails(*m_plan, rightsOf(session().client.endpoint().userName(), denied)));
        });
    }
}

void SweepView::showRows()
{
    const QList<SweepRow> sample = m_plan ? m_plan->sample : QList<SweepRow>();
    QList<TableRow> rows;
    for (const SweepRow& entry : sample.mid(m_table->firstRow(), m_table->pageSize())) {
        rows.append(previewRow(*m_plan, entry, now()));
    }
    m_table->setEmptyText(m_plan ? tr("Nothing to sweep.") : tr("No preview."));
    m_table->setPage(rows, sample.size());
}

void SweepView::showControls()
{
    const RetentionWork* work = m_works->workOn(facts().key);
    const bool isRunning = work != nullptr && work->isRunning();
    const qint64 selected = m_plan ? m_plan->selected : 0;
    m_form->setEnabled(!isRunning);
    // There is no preview meanwhile, and in a small window Stop needs the room.
    m_table->setVisible(!isRunning);
    m_previewAgain->setEnabled(!isRunning);
    findChild<ActionGuard*>()->assign("sweep", {m_plan ? deedOf(*m_plan) : Deed::Unlist});
    // With nothing expired yet, a cadence can still be set.
    setReady(m_sweep,
             work == nullptr && m_plan && (selected > 0 || (facts().members > 0 && checkCanRepeat(*m_plan))));
    m_sweep->setText(selected > 0 ? tr("Sweep %1…").arg(countText(selected)) : tr("Sweep…"));
    const qint64 size = m_plan ? m_plan->batchSize() : sweepBatchSize;
    const qint64 batches = (selected + size - 1) / size;
    m_note->setText(
        batches > 1 && width() >= widthForNote
            ? tr("%1 batches of %2; you can stop between any two").arg(countText(batches), countText(size))
            : QString());
}

void SweepView::askToSweep()
{
    const Policy& policy = session().client.policy();
    if (const Result<Done> writable = policy.checkWritable(); !writable && !policy.isReplica) {
        // Allowing writes is a step of its own. The confirmation still follows.
        notice().say(Tone::Warning, writable.error().cause, {}, {tr("Allow writes and go on…"), [this] {
                                                                     session().client.setReadOnly(false);
                                                                     askToSweep();
                                                                 }});
    } else if (!writable) {
        showWriteProblem(notice(), writable.error());
    } else if (m_plan) {
        auto* dialog = new SweepDialog(this, *m_plan);
        connect(dialog, &SweepDialog::confirmed, this, [this](const SweepOrder& order) {
            adopt(new SweepWork(session(), context().history, order));
        });
        dialog->open();
    }
}

void SweepView::askToRestore(const QString& path)
{
    if (const Result<Done> writable = session().client.policy().checkWritable(); !writable) {
        showWriteProblem(notice(), writable.error());
        return;
    }
    auto* dialog = new RestoreDialog(this, session(), path);
    connect(dialog, &RestoreDialog::confirmed, this, [this](const RestorePlan& plan) {
        // A sweep of the same index would take the members again as they come back.
        for (const QByteArray& index : plan.indexes) {
            if (const RetentionWork* work = m_works->workOn(index)) {
                notice().say(Tone::Warning, tr("Nothing was restored."),
                             work->stateText() + u' ' + tr("Stop that first."));
                return;
            }
        }
        adopt(new RestoreWork(session(), context().history, plan));
    });
    dialog->open();
}

void SweepView::adopt(RetentionWork* work)
{
    notice().hide();
    connect(work, &RetentionWork::focusLeft, m_previewAgain, qOverload<>(&QWidget::setFocus));
    m_works->start(work);
    if (work->isRunning()) {
        preview();
        work->setFocus();
        emit workChanged();
    }
}

void SweepView::showNews(const WorkNews& news)
{
    if (news.refusal) {
        showWriteProblem(notice(), *news.refusal);
        return;
    }
    const Action restore{tr("Restore…"), [this, path = news.archivePath] { askToRestore(path); }};
    notice().say(news.tone, news.headline, news.detail, news.archivePath.isEmpty() ? Action() : restore);
}

void SweepView::showAftermath()
{
    context().history.sampleSoon();
    refresh();
    // A run on a cadence may end while the user types.
    if (isVisible() && !(m_form->isBeingEdited() && m_form->isAncestorOf(focusWidget()))) {
        preview();
    } else {
        m_previewIsOwed = true;
        showControls();
    }
}

void SweepView::findOrphans()
{
    emit viewWanted("reconcile");
    // The user has asked for the check, so it need not wait for another click however large the index is.
    if (auto* reconcile = window()->findChild<ReconcileView*>()) {
        reconcile->checkSoon();
    }
}

} // namespace scoreline::views
