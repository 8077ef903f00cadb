#include "ui/views/sweep/sweep_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/indexes/retention/sweep_repeat.h"
#include "ui/kit/view/auto_hider.h"
#include "ui/kit/view/score_cells.h"
#include "ui/views/history/history_charts.h"
#include "ui/views/sweep/restore_dialog.h"
#include "ui/views/sweep/sweep_dialog.h"
#include "ui/views/sweep/sweep_form.h"
#include "ui/views/sweep/sweep_text.h"
#include "ui/views/sweep/work_list.h"

namespace scoreline::views {

using namespace history;
using namespace indexes;

namespace {

enum Column { MemberColumn, ExpiredColumn, RecordColumn, OutcomeColumn };

constexpr int heightForCharts = 620;
constexpr int widthForNote = 780;

AclAction aclActionOf(const SweepPlan& plan)
{
    if (!plan.deletes()) {
        return AclAction::RemoveFromIndex;
    }
    return plan.rulesNeeded().contains("+hdel") ? AclAction::DeleteFields : AclAction::DeleteKeys;
}

} // namespace

SweepView::SweepView(ViewContext& context)
    : KeyView(context), m_lane(tr("Members"), 1, {.before = Colour::Warning}), m_form(new SweepForm),
      m_canvas(new TimelineCanvas(session(), {&m_lane})),
      m_table(new RowTable("preview", tr("Preview"),
                           {{tr("Preview: member")},
                            {tr("Expired"), relativeColumnWidth},
                            {tr("Record"), 180},
                            {tr("What will happen"), 210}})),
      m_sweep(button("sweep", {}, "primary")), m_previewAgain(button("previewAgain", tr("Preview again"))),
      m_works(new WorkList), m_note(statusLabel("sweepNote", "muted")),
      m_charts(new HistoryCharts(context.history, session(), QBoxLayout::LeftToRight)),
      m_densityPoller(densityPoller(std::chrono::seconds(1), *m_canvas, m_lane))
{
    addPoller(m_densityPoller);
    m_canvas->showMinimap(false);
    m_charts->setFixedHeight(160);
    m_charts->fitWithin(5min);
    m_canvas->setAccessibleName(tr("The members over time, and the cutoff"));
    QPushButton* reconcile = button("reconcile", tr("Find orphans"));
    QPushButton* restore = button("restore", tr("Restore…"));
    m_sweep->setToolTip(tr("Remove what the preview shows, in batches. Asks for confirmation first."));
    m_previewAgain->setToolTip(tr("Count and sample again, up to the current cutoff"));
    reconcile->setToolTip(tr("Check every member against its record, in Reconcile. Nothing is written."));
    restore->setToolTip(tr("Restore members and records from an archive"));
    QHBoxLayout* controls = row({m_sweep, m_previewAgain, reconcile, {m_note, 1}, restore});
    addItems(content(), {m_form, {m_canvas, 1}, secondary({m_table, 1}), controls});
    guard().protect({restore}, {AclAction::Restore});
    setTimeline(m_canvas);
    addItems(content(), {&guard(), m_works, &notice(), m_charts});
    m_charts->hide();
    new AutoHider(*this, *m_canvas);

    connect(m_form, &SweepForm::edited, this, [this] {
        dropPlan();
        banner().showMessage(Tone::Neutral, tr("Press Enter to preview."));
    });
    connect(m_form, &SweepForm::chosen, this, &SweepView::preview);
    connect(m_previewAgain, &QPushButton::clicked, this, &SweepView::preview);
    connect(m_sweep, &QPushButton::clicked, this, &SweepView::askToSweep);
    connect(reconcile, &QPushButton::clicked, this, [this] { emit startWanted("reconcile"); });
    connect(m_works, &WorkList::focusLeft, m_previewAgain, qOverload<>(&QWidget::setFocus));
    connect(m_works, &WorkList::advanced, this, &SweepView::workChanged);
    connect(m_works, &WorkList::runEnded, this, [this](const RetentionWork& work, const RunResult& result) {
        showResult(result);
        if (work.writesTo(facts().key)) {
            readAgain();
        }
        emit workChanged();
    });
    connect(restore, &QPushButton::clicked, this, [this] { askToRestore({}); });
    connect(&session().client, &Client::policyChanged, this, &SweepView::checkPermissions);
    connect(&context.history, &KeyHistory::changed, this, &SweepView::showAnswer);
    connect(m_table, &RowTable::pageWanted, this, &SweepView::showRows);
    connect(m_canvas, &TimelineCanvas::viewChanged, this, [this] { m_densityPoller.readSoon(); });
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
            m_needsPreview = true;
        }
    });
}

bool SweepView::isSettled() const
{
    return KeyView::isSettled() && !m_previewing.isBusy() && !m_checkingPermissions.isBusy();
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
    m_canvas->showStatic(facts().codec, facts().extent);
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
    // A mapping typed here is saved and returns in the key's facts. The preview is then still valid.
    const bool hasOtherRecords = before.pattern.records != facts().pattern.records &&
                                 (!m_plan || m_plan->facts.pattern.records != facts().pattern.records);
    const bool isOutdated = m_needsPreview || hasOtherRecords || before.role != facts().role ||
                            before.roleSource != facts().roleSource ||
                            (before.members == 0) != (facts().members == 0);
    if (isOutdated && !m_form->isBeingEdited()) {
        preview();
    }
}

void SweepView::resizeEvent(QResizeEvent* /*event*/)
{
    m_charts->setVisible(height() >= heightForCharts);
    m_table->setColumnShown(ExpiredColumn, width() >= wideTableWidth);
    showControls();
}

void SweepView::preview()
{
    dropPlan();
    m_needsPreview = false;
    if (const RetentionWork* work = m_works->workOn(facts().key); work != nullptr && work->isRunning()) {
        const bool sweeps = qobject_cast<const SweepWork*>(work) != nullptr;
        banner().showMessage(
            Tone::Neutral,
            (sweeps ? tr("Sweeping %1…") : tr("Restoring %1…")).arg(previewText(facts().key, 60)));
        return;
    }
    if (!m_form->hasCutoff()) {
        askForCutoff();
        return;
    }
    const Result<SweepOptions> options = m_form->options();
    if (!options) {
        showPlan(fail(options.error()));
        return;
    }
    KeyFacts target = facts();
    target.pattern.records = options->records;

    m_previewing.start(previewSweep(session(), target, options->action, options->cutoff),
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
        saveKeySetting(key, [&](Pattern& pattern) { pattern.records = records; });
    };
    notice().showMessage(Tone::Neutral,
                         tr("Suggestion: the records may be %1.").arg(earlier->records->recordsText()),
                         tr("This mapping was saved for a key with this name, possibly on another server."),
                         {tr("Use it on this server"), adopt});
}

void SweepView::askForCutoff()
{
    m_lane.setCutoff(-infiniteScore);
    m_canvas->setCutoff(std::nullopt);
    const bool couldHoldDeadlines =
        facts().codec.isTime() && !facts().role && needsDeclaring(Role::Expiry, facts());
    const Action declare{tr("Treat as expiry times"), [this] { declareRole(Role::Expiry); }};
    banner().showMessage(Tone::Neutral, noCutoffHeadline(facts()), noCutoffAdvice(facts()),
                         couldHoldDeadlines ? declare : Action());
    inspector().present(noPreviewDetails());
}

void SweepView::dropPlan()
{
    m_previewing.cancel();
    m_checkingPermissions.cancel();
    m_plan.reset();
    m_lane.setCaption({});
    showRows();
    showControls();
}

void SweepView::showPreviewProblem(const Error& error)
{
    m_needsPreview = error.kind == ErrorKind::Unreachable;
    const Result<SweepOptions> options = m_form->options();
    const Tone tone = error.kind == ErrorKind::BadInput ? Tone::Warning : Tone::Danger;
    if (options && !options->records && options->action != SweepAction::RemoveFromIndex) {
        banner().showMessage(tone, error.cause, error.remedy,
                             {tr("Only remove from index"), [this] { m_form->chooseRemoveOnly(); }});
    } else if (error.detail == ErrorDetail::NoCurrentTime) {
        banner().showMessage(tone, error.cause, tr("Enter a number as the cutoff."), setClockAction());
    } else {
        banner().showMessage(tone, error.cause, error.remedy);
    }
    if (error.isDenied()) {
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
    // Save a mapping only after it has matched some records.
    const std::optional<RecordMapping> records = plan->facts.pattern.records;
    if (records != facts().pattern.records && plan->sampledWith(Presence::Present) > 0) {
        saveKeySetting(facts().key, [&](Pattern& pattern) { pattern.records = records; });
    }
    const QString caption = membersExpire(facts()) ? tr("%1 expired") : tr("%1 to sweep");
    m_lane.setCaption(plan->selected > 0 ? caption.arg(countText(plan->selected)) : QString());
    inspector().present(sweepDetails(*plan, {}));
    showAnswer();
    checkPermissions();
}

void SweepView::showAnswer()
{
    if (m_plan) {
        const Tone warning = m_plan->warnings.isEmpty() ? Tone::Warning : Tone::Danger;
        banner().showMessage(m_plan->selected == 0 ? Tone::Neutral : warning, sweepHeadline(*m_plan),
                             sweepDetail(*m_plan, context().history));
    }
}

void SweepView::checkPermissions()
{
    if (m_plan) {
        m_checkingPermissions.start(findDeniedRules(session(), *m_plan), [this](const auto& denied) {
            inspector().present(
                sweepDetails(*m_plan, permissionStatusOf(session().client.endpoint().userName(), denied)));
        });
    }
}

void SweepView::showRows()
{
    const QList<SweepRow> sample = m_plan ? m_plan->sample : QList<SweepRow>();
    const QList<TableRow> rows =
        mapped(sample.mid(m_table->firstRow(), m_table->pageSize()),
               [&](const SweepRow& entry) { return previewRow(*m_plan, entry, now()); });
    m_table->setEmptyText(m_plan ? tr("Nothing to sweep.") : tr("No preview."));
    m_table->setPage(rows, sample.size());
}

void SweepView::showControls()
{
    const RetentionWork* work = m_works->workOn(facts().key);
    const bool isRunning = work != nullptr && work->isRunning();
    const qint64 selected = m_plan ? m_plan->selected : 0;
    m_form->setEnabled(!isRunning);
    // There is no preview while running, and in a small window Stop needs the space.
    m_table->setVisible(!isRunning);
    m_previewAgain->setEnabled(!isRunning);
    guard().protect({m_sweep}, {m_plan ? aclActionOf(*m_plan) : AclAction::RemoveFromIndex});
    // A repeating sweep can be started even if nothing has expired yet.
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
        // Allowing writes is a separate step. The confirmation still follows.
        notice().showMessage(Tone::Warning, writable.error().cause, {},
                             {tr("Allow writes and continue…"), [this] {
                                  session().client.setReadOnly(false);
                                  askToSweep();
                              }});
    } else if (!writable) {
        showWriteProblem(notice(), writable.error());
    } else if (m_plan) {
        SweepPlan plan = *m_plan;
        plan.archivePath = m_unfinishedArchives.value(plan.facts.key);
        auto* dialog = new SweepDialog(this, plan);
        connect(dialog, &SweepDialog::confirmed, this, [this](const SweepRunRequest& request) {
            m_unfinishedArchives.remove(request.plan.facts.key);
            adopt(new SweepWork(session(), context().history, request));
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
        // A sweep of the same index would remove the members again as they are restored.
        for (const QByteArray& index : plan.indexes) {
            if (const RetentionWork* work = m_works->workOn(index)) {
                notice().showMessage(Tone::Warning, tr("Nothing was restored."),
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
    m_works->start(work);
    if (work->isRunning()) {
        preview();
        work->setFocus();
        emit workChanged();
    }
}

void SweepView::showResult(const RunResult& result)
{
    if (result.error) {
        showWriteProblem(notice(), *result.error);
        return;
    }
    if (result.unfinishedIndex) {
        m_unfinishedArchives.insert(*result.unfinishedIndex, result.archivePath);
    }
    const Action restore{tr("Restore…"), [this, path = result.archivePath] { askToRestore(path); }};
    notice().showMessage(result.tone, result.headline, result.detail,
                         result.archivePath.isEmpty() ? Action() : restore);
}

void SweepView::readAgain()
{
    context().history.sampleSoon();
    refresh();
    // A repeating run may end while the user is typing.
    if (isVisible() && !(m_form->isBeingEdited() && m_form->isAncestorOf(focusWidget()))) {
        preview();
    } else {
        m_needsPreview = true;
        showControls();
    }
}

} // namespace scoreline::views
