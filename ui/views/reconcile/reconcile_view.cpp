#include "ui/views/reconcile/reconcile_view.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/view/auto_hider.h"
#include "ui/kit/view/score_cells.h"
#include "ui/kit/widgets/list_table.h"
#include "ui/kit/widgets/progress_strip.h"
#include "ui/views/reconcile/reconcile_text.h"
#include "ui/views/reconcile/records_form.h"
#include "ui/views/reconcile/repair_bar.h"

namespace scoreline::views {

using namespace indexes;

namespace {

using Kind = DifferenceKind;

enum Column { MemberColumn, KindColumn, IndexColumn, RecordColumn };

/// A larger index is read in full only when the user asks.
constexpr qint64 maxMembersCheckedUnasked = 20'000;
constexpr int heightForMembersLane = 520;
constexpr int minCanvasHeight = 136;

DensityLane laneFor(Kind kind)
{
    return {titleOf(kind), 2, {toneColour(kind), toneColour(kind), true}};
}

} // namespace

ReconcileView::ReconcileView(ViewContext& context)
    : KeyView(context),
      m_members(tr("Members"), 3, {}), m_lanes{laneFor(Kind::Orphan), laneFor(Kind::Missing),
                                               laneFor(Kind::WrongScore)},
      m_form(new RecordsForm(session())), m_canvas(new TimelineCanvas(session(), {&m_members})),
      m_table(new ListTable(
          "differences", tr("Differences"),
          {{tr("Member")}, {tr("Difference"), 156}, {{}, timeColumnWidth}, {{}, timeColumnWidth}})),
      m_check(button("check", tr("Check"))), m_repair(new RepairBar(*this)),
      m_densityPoller(densityPoller(std::chrono::seconds(2), *m_canvas, m_members))
{
    addPoller(m_densityPoller);
    m_canvas->showMinimap(false);
    m_canvas->setAccessibleName(tr("The index and its differences over time"));
    m_check->setToolTip(tr("Read every member and every record. Nothing is written."));
    QHBoxLayout* controls = row({m_repair, m_check, {new ProgressStrip(runner()), 1}});
    controls->insertStretch(1);
    addItems(content(), {m_form, {m_canvas, 1}, secondary({m_table, 1}), controls, &guard(), &notice()});
    setTimeline(m_canvas);
    new AutoHider(*this, *m_canvas);

    connect(m_form, &RecordsForm::edited, this, &ReconcileView::promptForCheck);
    connect(m_form, &RecordsForm::chosen, this, &ReconcileView::checkAll);
    connect(m_form, &RecordsForm::suggested, this, &ReconcileView::takeSuggestion);
    connect(m_check, &QPushButton::clicked, this, &ReconcileView::checkAll);
    connect(m_repair, &RepairBar::planChanged, this, [this] {
        showAnswer();
        showControls();
        pick(std::nullopt);
    });
    connect(&runner(), &OperationRunner::runningChanged, this, &ReconcileView::showControls);
    connect(m_repair, &RepairBar::ended, this, &ReconcileView::refreshAfterWrite);
    connectTimeline();
}

void ReconcileView::connectTimeline()
{
    connect(m_table, &RowTable::rowPicked, this, [this](const QByteArray& member) { pick(member); });
    connect(m_canvas, &TimelineCanvas::memberPicked, this,
            [this](qsizetype /*lane*/, const Member& member) { pick(member.name); });
    connect(m_canvas, &TimelineCanvas::viewChanged, this, [this] {
        m_densityPoller.readSoon();
        showLanes();
    });
    connect(m_canvas, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype /*lane*/, std::optional<ScoreRange> range) {
                m_selection = range;
                showRows();
                pick(std::nullopt);
            });
}

void ReconcileView::start()
{
    if (m_form->isSuggesting()) {
        m_isCheckRequested = true;
    } else if (!runner().isReading()) {
        checkAll();
    }
}

void ReconcileView::readAgain()
{
    refresh();
    m_isOutdated = !isVisible();
    if (m_isOutdated || isRepairing()) {
        return;
    }
    if (facts().members > maxMembersCheckedUnasked) {
        // A long check that is under way goes on.
        if (m_survey) {
            promptForCheck();
        }
    } else if (!m_form->isModified()) {
        m_form->open(facts());
    } else if (m_survey || runner().isReading()) {
        m_form->match();
        check(m_depth);
    }
}

bool ReconcileView::isSettled() const
{
    return KeyView::isSettled() && m_form->isSettled() && !runner().isReading() && !m_readingRecord.isBusy();
}

void ReconcileView::keyOpened()
{
    runner().cancelRead();
    m_isCheckRequested = m_isOutdated = false;
    m_members.clear();
    m_selection.reset();
    m_canvas->showStatic(facts().codec, facts().extent);
    const auto heading = [this](const QString& text) {
        return facts().codec.hasDates() ? withZone(text) : text;
    };
    m_table->setColumnTitle(IndexColumn, heading(tr("Index score")));
    m_table->setColumnTitle(RecordColumn, heading(tr("Record score")));
    setSurvey(std::nullopt);
    m_form->open(facts());
}

void ReconcileView::factsUpdated(const KeyFacts& before)
{
    m_form->setFacts(facts());
    // A mapping from another tab, or from the key's description, never replaces what the user has typed.
    const Result<IndexRecords> typed = m_form->records();
    const bool isOnlySuggested =
        typed && (m_form->isGuess() || typed->mapping() != facts().pattern.records) && !m_form->isModified();
    const bool isUntouched = typed ? isOnlySuggested || typed->mapping() == before.pattern.records
                                   : !m_form->isAncestorOf(focusWidget());
    if (isUntouched && facts().pattern.records != before.pattern.records) {
        m_form->open(facts());
        promptForCheck();
    } else if (m_isOutdated || (before.members == 0 && facts().members > 0 && !m_survey)) {
        readAgain();
    }
    m_canvas->setExtent(facts().extent);
}

void ReconcileView::resizeEvent(QResizeEvent* /*event*/)
{
    QList<Lane*> lanes;
    if (parentWidget()->height() >= heightForMembersLane || context().source.isGuided) {
        lanes.append(&m_members);
    }
    for (DensityLane& lane : m_lanes) {
        lanes.append(&lane);
    }
    if (lanes != m_canvas->scene().lanes) {
        m_canvas->setFocusMark(std::nullopt);
        m_canvas->setLanes(lanes);
        m_canvas->setMinimumHeight(minCanvasHeight);
    }
    m_table->setColumnShown(RecordColumn, width() >= wideTableWidth);
}

void ReconcileView::takeSuggestion(bool sawEveryKey)
{
    const bool wasAsked = std::exchange(m_isCheckRequested, false);
    const bool isSmall = facts().members > 0 && facts().members <= maxMembersCheckedUnasked;
    // A guess from only some of the keys is too unreliable even to display results.
    const Result<IndexRecords> records = m_form->records();
    const bool isTrusted = records && (sawEveryKey || records->mapping() == facts().pattern.records);
    if (isTrusted && (wasAsked || isSmall)) {
        check(wasAsked || sawEveryKey ? CheckDepth::Everything : CheckDepth::Members);
    } else {
        promptForCheck();
    }
}

void ReconcileView::promptForCheck()
{
    runner().cancelRead();
    setSurvey(std::nullopt);
    if (const Result<IndexRecords> records = m_form->records()) {
        banner().showMessage(Tone::Neutral, tr("This index has not been checked against its records."),
                             tr("A check reads its %1 and every record, and writes nothing.")
                                 .arg(membersText(facts().members)),
                             {tr("Check now"), [this] { checkAll(); }});
    } else {
        banner().showMessage(Tone::Neutral, records.error().cause, records.error().remedy);
    }
}

Task<IndexSurvey> ReconcileView::startSurvey(const IndexRecords& records, const ProgressControl& control)
{
    std::optional<Error> skipsRecords =
        records.mapping() == facts().pattern.records ? reasonToSkipRecords(facts()) : std::nullopt;
    if (!skipsRecords && m_depth == CheckDepth::Members) {
        skipsRecords = Error(ErrorKind::BadInput, tr("The server has many keys, so they were not scanned."),
                             tr("Check again to scan them."));
    }
    return surveyIndex(session(), records, control, skipsRecords);
}

void ReconcileView::check(CheckDepth depth)
{
    const Result<IndexRecords> records = m_form->records();
    if (!records || isRepairing()) {
        promptForCheck();
        return;
    }
    m_depth = depth;
    setSurvey(std::nullopt);
    banner().showMessage(Tone::Neutral,
                         tr("Checking %1 against their records…").arg(membersText(facts().members)));
    runner().start(
        {}, [&](const ProgressControl& control) { return startSurvey(*records, control); },
        [this](const Result<IndexSurvey>& survey) {
            m_surveyedAt = session().clock.runningTime();
            setSurvey(valueOf(survey));
            if (!survey) {
                survey.error().isDenied() ? showReadProblem(survey.error())
                                          : banner().showMessage(survey.error());
                return;
            }
            context().reconciliations.keep(*survey, m_surveyedAt);
            // A sweep deletes by this mapping, so save it only once it is chosen and has matched records.
            const RecordMapping mapping = survey->records.mapping();
            const bool isChosen = survey->records.facts().recordsSource == FactSource::Declared;
            if (isChosen && mapping != facts().pattern.records &&
                2 * survey->matches.present > survey->matches.members) {
                saveKeySetting(survey->records.index(), [&](Pattern& pattern) { pattern.records = mapping; });
            }
        });
}

void ReconcileView::setSurvey(const std::optional<IndexSurvey>& survey)
{
    m_survey = survey;
    m_repair->offer(survey);
    showAnswer();
    showLanes();
    showRows();
    showControls();
    pick(std::nullopt);
}

void ReconcileView::showAnswer()
{
    if (!m_survey) {
        return;
    }
    if (!m_survey->ending.isComplete()) {
        banner().showMessage(Tone::Warning, tr("The check was stopped."),
                             tr("So far: %1 A repair needs a complete check.").arg(m_survey->summary()));
        return;
    }
    if (m_survey->records.facts().recordsSource == FactSource::Guessed) {
        const QStringList sentences{tr("Use this suggestion only if these records should be deleted with "
                                       "their members, because a sweep will delete them."),
                                    tr("Result with this suggestion: %1").arg(m_survey->summary())};
        banner().showMessage(
            Tone::Neutral,
            tr("Suggestion: the records may be %1.").arg(m_survey->records.mapping().recordsText()),
            sentences.join(u' '));
        return;
    }
    const QStringList warnings = m_repair->plan()->warnings;
    const bool hasDeniedReads =
        (m_survey->scanError && m_survey->scanError->isDenied()) || m_survey->of(Kind::Unknown).count > 0;
    const Tone tone = m_survey->differences() > 0 || hasDeniedReads ? Tone::Warning : Tone::Good;
    banner().showMessage(
        warnings.isEmpty() ? tone : Tone::Danger, m_survey->summary(),
        (warnings + m_survey->caveats() << tr("Checked at %1.").arg(zonedTimeText(m_surveyedAt))).join(u' '));
}

void ReconcileView::showLanes()
{
    for (const Kind kind : repairableKinds()) {
        DensityLane& lane = m_lanes.at(static_cast<std::size_t>(kind));
        const bool isKnown = m_survey && (kind != Kind::Missing || !m_survey->scanError) &&
                             (kind != Kind::WrongScore || m_survey->records.scoreField());
        lane.setDensity(isKnown ? m_survey->of(kind).toDensity(m_canvas->requestFor(facts().key, lane))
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
    const QString none = m_selection ? tr("No differences are listed for the selected range.")
                                     : tr("No difference was found.");
    m_table->setRows(rows, m_survey ? none : tr("Not checked yet."));
}

void ReconcileView::showControls()
{
    const bool isBusy = runner().isRunning();
    m_form->setEnabled(!isRepairing());
    m_repair->setVisible(!isBusy);
    m_check->setVisible(!isBusy);
    m_check->setText(m_survey ? tr("Check again") : tr("Check"));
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
        const std::optional<RepairPlan> plan = m_repair->plan();
        inspector().present(plan ? repairDetails(session(), *plan) : reconcileIntroduction());
        return;
    }
    m_table->reveal(*member);
    const bool hasLane = found->place() && repairableKinds().contains(found->kind);
    const qsizetype lane =
        m_canvas->scene().lanes.size() - std::ssize(m_lanes) + static_cast<qsizetype>(found->kind);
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
    if (const std::optional<RecordLocation> place = m_survey->records.recordOf(*member)) {
        m_readingRecord.start(readRecord(session(), *place),
                              [show](const Result<Record>& record) { show(valueOf(record)); });
    }
}

void ReconcileView::refreshAfterWrite(const QByteArray& index, bool isComplete)
{
    context().history.sampleSoon();
    refresh();
    if (index == facts().key && isComplete) {
        m_form->match();
        check(m_depth);
    } else {
        promptForCheck();
    }
}

} // namespace scoreline::views
