#include "ui/views/migration/migrate_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/indexes/migration/shell_line.h"
#include "ui/kit/widgets/progress_strip.h"
#include "ui/views/migration/backfill_step.h"
#include "ui/views/migration/combine_step.h"
#include "ui/views/migration/compare_step.h"
#include "ui/views/migration/swap_step.h"
#include "ui/views/migration/watch_step.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>

namespace scoreline::views {

using namespace indexes;

namespace {

enum Source { FromRecords, FromRankings, SourceCount };

constexpr int heightForTimeline = 560;
constexpr qsizetype cutoverStep = 3;

} // namespace

MigrateView::MigrateView(ViewContext& context)
    : KeyView(context), m_liveLane(tr("Live key"), 1, {}),
      m_newLane(tr("New key"), 1, {Colour::Lease, Colour::Lease}),
      m_keptLane(tr("Kept key"), 1, {Colour::Faint, Colour::Faint}), m_controller(*this),
      m_newKey(lineEdit("newKey", tr("New key"))), m_source(new QComboBox),
      m_canvas(new TimelineCanvas(session(), {&m_liveLane, &m_newLane})), m_pages(new QWidget),
      m_command(lineEdit("commandLine", tr("This step on the command line"))),
      m_allSteps{new BackfillStep(m_controller),
                 new CombineStep(m_controller),
                 new CompareStep(m_controller),
                 new WatchStep(m_controller),
                 new SwapStep(m_controller, SwapKind::Cutover),
                 new SwapStep(m_controller, SwapKind::Rollback)},
      m_status(
          std::chrono::seconds(1), [this] { return readStatus(); },
          [this](const Result<MigrationStatus>& status) { takeStatus(status); }),
      m_densityPoller(
          std::chrono::seconds(1), [this] { return readDensities(); },
          [this](const Result<LaneDensities>& densities) { showDensities(densities); })
{
    addPoller(m_status);
    addPoller(m_densityPoller);
    m_canvas->showMinimap(false);
    m_pages->setLayout(column({}));
    for (MigrationStep* step : std::as_const(m_allSteps)) {
        m_pages->layout()->addWidget(step);
        step->hide();
    }
    m_command->setReadOnly(true);
    m_command->setFont(themeFont(Font::Code));
    m_command->setToolTip(tr("Commands that write show only a preview unless you add --apply."));
    QPushButton* copy = button("copyCommand", tr("Copy"));
    copy->setAccessibleName(tr("Copy the command line"));
    addItems(content(), {makeHeading(), makeStrip(), {m_canvas, 1}, {m_pages, 2}});
    setTimeline(m_canvas);
    addItems(content(), {&guard(), new ProgressStrip(runner()), &notice(), row({m_command, copy})});

    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(m_command->text()); });
    connect(m_canvas, &TimelineCanvas::viewChanged, this, [this] { m_densityPoller.readSoon(); });
    connect(&m_controller, &MigrationController::changed, this, &MigrateView::showState);
    connect(&runner(), &OperationRunner::runningChanged, this, [this](bool isRunning) {
        if (isRunning) {
            showState();
        }
    });
}

void MigrateView::readAgain()
{
    refresh();
    for (MigrationStep* step : std::as_const(m_allSteps)) {
        step->forgetReads();
    }
}

QLayout* MigrateView::makeHeading()
{
    setNames(m_source, "source", tr("Source of the new key"));
    m_source->addItems({tr("From records"), tr("From rankings")});
    QPushButton* another = button("suggestKey", tr("Suggest"), "link");
    another->setToolTip(
        tr("Use the next unused version name, with the old key's cluster slot and ACL prefix"));
    connect(another, &QPushButton::clicked, this, [this] { useNewKey(std::nullopt, true); });
    connect(m_source, &QComboBox::activated, this, [this] {
        m_current = 0;
        showState();
    });
    connect(m_newKey, &QLineEdit::editingFinished, this, [this] {
        if (m_newKey->isModified()) {
            m_newKey->setModified(false);
            useNewKey(m_newKey->text().isEmpty() ? std::nullopt
                                                 : std::optional(unescapeBytes(m_newKey->text().toUtf8())),
                      false);
        }
    });
    return row({plainLabel(tr("New key"), "muted"), m_newKey, m_source, another});
}

QLayout* MigrateView::makeStrip()
{
    QHBoxLayout* strip = row({}, 6);
    for (qsizetype index = 0; index < steps().size(); ++index) {
        QPushButton* step = m_stepButtons.emplaceBack(button(QStringLiteral("step%1").arg(index + 1), {}));
        step->setCheckable(true);
        step->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        step->setStyleSheet("padding-left: 2px; padding-right: 2px;");
        strip->addWidget(step, 1);
        connect(step, &QPushButton::clicked, this, [this, index] {
            m_current = index;
            showState();
        });
    }
    return strip;
}

bool MigrateView::isSettled() const
{
    return KeyView::isSettled() && !runner().isReading() && steps()[m_current]->isSettled();
}

void MigrateView::keyOpened()
{
    m_controller.setOldKey(facts());
    m_liveLane.clear();
    m_canvas->showStatic(facts().codec, facts().extent);
    useNewKey(std::nullopt, false);
}

void MigrateView::factsUpdated(const KeyFacts& /*before*/)
{
    m_controller.setOldKey(facts());
    m_canvas->setExtent(facts().extent);
}

void MigrateView::resizeEvent(QResizeEvent* /*event*/)
{
    m_canvas->setVisible(parentWidget()->height() >= heightForTimeline);
}

void MigrateView::useNewKey(const std::optional<QByteArray>& name, bool wantsAnother)
{
    m_newKeyName = name;
    m_wantsAnother = wantsAnother;
    m_problem.reset();
    m_status.setPaused(false);
    m_newLane.setDensity({});
    m_keptLane.setDensity({});
    m_controller.clear();
    m_status.restart();
}

Task<MigrationStatus> MigrateView::readStatus()
{
    const QByteArray key = facts().key;
    if (!m_newKeyName && m_wantsAnother) {
        m_newKeyName = co_await suggestNewKey(session(), key);
    } else if (!m_newKeyName) {
        m_newKeyName = co_await findNewKey(session(), m_controller.store(), key);
    }
    if (!m_newKey->isModified() && m_newKey->text() != displayText(*m_newKeyName)) {
        m_newKey->setText(displayText(*m_newKeyName));
        m_newKey->setCursorPosition(0);
    }
    co_return co_await readMigrationStatus(session(), m_controller.store(), key, *m_newKeyName,
                                           m_controller.chosenUnit());
}

void MigrateView::takeStatus(const Result<MigrationStatus>& status)
{
    // Retrying every second would fill the server's ACL log.
    if (const bool isDenied = !status && status.error().isDenied();
        isDenied != (m_problem && m_problem->isDenied())) {
        m_status.setPaused(isDenied);
    }
    m_problem = status || status.error().kind == ErrorKind::Unreachable ? std::nullopt
                                                                        : std::optional(status.error());
    if (!status) {
        showState();
        return;
    }
    const bool isFirst = !m_controller.isReady();
    m_controller.setStatus(*status);
    if (!isFirst) {
        return;
    }
    const bool isRanking =
        !facts().codec.hasDates() && !facts().pattern.records && !status->migration.records;
    m_source->setCurrentIndex(isRanking ? FromRankings : FromRecords);
    for (MigrationStep* step : std::as_const(m_allSteps)) {
        step->restart();
    }
    const QList<MigrationStep*> shown = steps();
    m_current = status->isCutOver() ? cutoverStep : 0;
    while (m_current < cutoverStep && shown[m_current]->doneAt()) {
        ++m_current;
    }
    m_densityPoller.readSoon();
    showState();
}

Task<MigrateView::LaneDensities> MigrateView::readDensities()
{
    LaneDensities densities;
    densities.live = co_await readDensity(session(), m_canvas->requestFor(facts().key, m_liveLane));
    if (const KeyFacts other = m_controller.status().kept.value_or(m_controller.newKey());
        other.members > 0) {
        densities.other =
            co_await readDensityOnAxis(session(), m_canvas->requestFor(other.key, otherLane()), other);
    }
    co_return densities;
}

void MigrateView::showDensities(const Result<LaneDensities>& densities)
{
    if (densities) {
        m_liveLane.setDensity(densities->live);
        m_liveLane.setSubtitle(countText(densities->live.total));
        otherLane().setDensity(densities->other);
        otherLane().setSubtitle(countText(densities->other.total));
        m_canvas->setLanes({&m_liveLane, &otherLane()});
    }
}

DensityLane& MigrateView::otherLane()
{
    return m_controller.status().kept ? m_keptLane : m_newLane;
}

QList<MigrationStep*> MigrateView::steps() const
{
    return QList<MigrationStep*>{m_allSteps[std::max(m_source->currentIndex(), 0)]} +
           m_allSteps.mid(SourceCount);
}

void MigrateView::showState()
{
    const QList<MigrationStep*> shown = steps();
    MigrationStep& current = *shown[m_current];
    const bool isUsable = m_controller.isReady() && !m_problem;
    for (MigrationStep* step : std::as_const(m_allSteps)) {
        step->showState();
        if (step != &current) {
            step->hide();
        }
    }
    current.show();
    // The first step writes only to the new key.
    guard().setTargetKey(m_current == 0 ? m_newKeyName : std::nullopt);
    m_pages->setEnabled(isUsable && !runner().isRunning());
    m_newKey->setEnabled(!runner().isRunning());
    for (qsizetype index = 0; index < shown.size(); ++index) {
        const std::optional<Instant> doneAt = shown[index]->doneAt();
        const QString pendingLabel =
            m_controller.isReady() ? shown[index]->pendingLabel() : QStringLiteral("…");
        m_stepButtons[index]->setChecked(index == m_current);
        m_stepButtons[index]->setText(
            QStringLiteral("%1 %2\n%3")
                .arg(QString::number(index + 1), shown[index]->title(),
                     doneAt ? "✓ " + toDateTime(*doneAt).toString(
                                         localNow() - *doneAt < std::chrono::hours(12) ? "HH:mm" : "MMM d")
                            : pendingLabel));
    }
    inspector().present(current.details());
    if (const QString line = isUsable ? shellLine(session(), current.commandArguments()) : QString();
        line != m_command->text()) {
        m_command->setText(line);
        m_command->setCursorPosition(0);
    }
    if (m_problem && m_problem->isDenied()) {
        showReadProblem(*m_problem);
    } else if (const std::optional<Error>& problem =
                   m_problem ? m_problem : m_controller.status().fileProblem) {
        banner().showMessage(*problem);
    } else if (isUsable) {
        const StepMessage message = current.message();
        banner().showMessage(message.tone, message.headline, message.detail);
    }
}

} // namespace scoreline::views
