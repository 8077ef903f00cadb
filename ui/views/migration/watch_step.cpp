#include "ui/views/migration/watch_step.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/list_table.h"

#include <QCheckBox>
#include <QComboBox>

namespace scoreline::views {

using namespace indexes;
using namespace training;

namespace {

constexpr qsizetype maxSamples = 120;
constexpr qsizetype samplesPerTrend = 6;
constexpr std::array<int, 4> readShares = {0, 10, 50, 100};

QString signedText(qint64 count)
{
    return (count < 0 ? QStringLiteral("−") : QStringLiteral("+")) + countText(std::abs(count));
}

} // namespace

WatchStep::WatchStep(MigrationController& migrationController)
    : MigrationStep(migrationController, tr("Dual-write")),
      m_table(new ListTable("drift", tr("Drift"),
                            {{tr("Seen at")},
                             {tr("Old key"), 90, true},
                             {tr("New key"), 90, true},
                             {tr("Gap"), 70, true},
                             {tr("Highest members"), 140}})),
      m_shopControls(new QWidget), m_dualWrites(new QCheckBox(tr("The shop writes each order to both keys"))),
      m_readShare(new QComboBox), m_reads(statusLabel("shopReads", "muted")),
      m_watching(
          std::chrono::seconds(1),
          [this] {
              return sampleDrift(controller().session(), controller().oldKey(), controller().newKey());
          },
          [this](const Result<Comparison>& drift) { take(drift); })
{
    m_dualWrites->setObjectName("dualWrites");
    setNames(m_readShare, "readShare", tr("Share of the shop's reads that go to the new key"));
    for (const int share : readShares) {
        m_readShare->addItem(tr("%1% of its reads from the new key").arg(share), share);
    }
    QVBoxLayout* controls = column({m_dualWrites});
    m_shopControls->setLayout(controls);
    QHBoxLayout* reads = row({m_readShare, {m_reads, 1}});
    controls->addLayout(reads);
    addItems(content(), {{m_table, 1}, m_shopControls});
    connect(m_dualWrites, &QCheckBox::clicked, this, &WatchStep::configureShop);
    connect(m_readShare, &QComboBox::activated, this, &WatchStep::configureShop);
}

std::optional<Instant> WatchStep::doneAt() const
{
    return status().ifCurrentAttempt(status().migration.inSyncAt);
}

StepMessage WatchStep::message() const
{
    if (const std::optional<StepMessage> blocked = blockingMessage()) {
        return *blocked;
    }
    if (m_problem || m_samples.isEmpty()) {
        return m_problem ? StepMessage{Tone::Danger, m_problem->cause, m_problem->remedy}
                         : StepMessage{Tone::Neutral, {}, tr("Reading…")};
    }
    const DriftSample& latest = m_samples.first();
    const qint64 oldGain = latest.oldMembers - earlierSample().oldMembers;
    const qint64 newGain = latest.newMembers - earlierSample().newMembers;
    const bool hasMoved = oldGain != 0 || newGain != 0;
    const QString trend =
        hasMoved ? tr("In the last %1, the old key's size changed by %2 and the new key's by %3.")
                       .arg(durationText(
                                std::chrono::round<std::chrono::seconds>(latest.time - earlierSample().time)),
                            signedText(oldGain), signedText(newGain))
                 : tr("Neither key has changed in size lately.");
    if (latest.differences == 0) {
        return {hasMoved ? Tone::Good : Tone::Neutral,
                tr("The highest %1 agree.").arg(membersText(latest.same)), trend};
    }
    if (oldGain != newGain) {
        return {Tone::Warning, tr("The keys are drifting apart."),
                trend + u' ' + tr("Does the application write to both?")};
    }
    return {Tone::Warning, tr("%1 of the highest members differ.").arg(countText(latest.differences)),
            trend + u' ' +
                tr("Once dual-writes are on, backfill again to add the members from before that.")};
}

Details WatchStep::details() const
{
    Details details(tr("Watch the dual-writes"));
    details.paragraph(
        tr("Your application does this step. Scoreline only watches: each second it counts both keys "
           "and compares their hundred highest members."));
    details.heading(tr("Write to both"))
        .paragraph(
            tr("Send every add, move and removal to both keys, the new one first or both in one transaction. "
               "Then backfill once more."));
    details.heading(tr("Move the reads"))
        .paragraph(
            tr("To try the new key, send a growing share of reads to it. Send them back to the old name just "
               "before the cutover, which renames the new key."));
    if (controller().shop() != nullptr) {
        details.heading(tr("On the practice server"))
            .paragraph(
                tr("The practice shop acts as the application, and really sends these writes and reads."));
    }
    return details;
}

QStringList WatchStep::commandArguments() const
{
    return QStringList{"compare"} + bothKeys() << "--every"
                                               << "1s"
                                               << "--count"
                                               << "60";
}

void WatchStep::restart()
{
    m_watching.setActive(false);
    m_samples.clear();
    m_problem.reset();
    m_table->setRows({}, tr("Nothing to watch."));
}

void WatchStep::showState()
{
    m_watching.setActive(isVisible() && !window()->isMinimized() && controller().isReady() &&
                         !blockingMessage());
    const Shop* shop = controller().shop();
    m_shopControls->setVisible(shop != nullptr);
    m_shopControls->setEnabled(!status().isCutOver());
    if (shop != nullptr) {
        const Shop::OrderMigration& migration = shop->orderMigration();
        const bool isThisKey = migration.newKey && migration.newKey->key == controller().newKey().key;
        m_dualWrites->setChecked(isThisKey && migration.dualWrites);
        m_readShare->setCurrentIndex(m_readShare->findData(isThisKey ? migration.percentOfReads : 0));
        m_reads->setText(
            tr("Read so far: %1 from the old key, %2 from the new")
                .arg(countText(shop->orderReads().fromOld), countText(shop->orderReads().fromNew)));
    }
}

void WatchStep::showEvent(QShowEvent* /*event*/)
{
    // A trend must not span the time during which the step was hidden.
    restart();
    showState();
}

void WatchStep::hideEvent(QHideEvent* /*event*/)
{
    m_watching.setActive(false);
}

void WatchStep::take(const Result<Comparison>& drift)
{
    m_problem = drift ? std::nullopt : std::optional(drift.error());
    if (drift) {
        m_samples.prepend({controller().session().clock.runningTime(), drift->first.members,
                           drift->second.members, drift->same, drift->differences()});
        m_samples.resize(std::min(m_samples.size(), maxSamples));
        QList<TableRow> rows;
        for (const DriftSample& sample : std::as_const(m_samples)) {
            const qint64 gap = sample.newMembers - sample.oldMembers;
            rows.append(
                {isoText(sample.time).toLatin1(),
                 {{zonedTimeText(sample.time)},
                  {countText(sample.oldMembers)},
                  {countText(sample.newMembers)},
                  {gap == 0 ? QStringLiteral("0") : signedText(gap)},
                  sample.differences == 0
                      ? TableCell{tr("✓ agree"), Colour::Good}
                      : TableCell{tr("▲ %1 differ").arg(countText(sample.differences)), Colour::Warning}}});
        }
        m_table->setRows(rows, {});
        if (!doneAt() && drift->differences() == 0 && drift->first.members != earlierSample().oldMembers) {
            controller().saveProgress(controller().store().update(
                controller().newKey().key, [key = controller().oldKey().key](Migration& migration) {
                    migration.key = key;
                    migration.inSyncAt = localNow();
                }));
        }
    }
    emit controller().changed();
}

const WatchStep::DriftSample& WatchStep::earlierSample() const
{
    return m_samples[std::min(m_samples.size(), samplesPerTrend) - 1];
}

void WatchStep::configureShop()
{
    if (Shop* shop = controller().shop()) {
        shop->setOrderMigration({IndexCopy{controller().newKey().key, controller().newKey().codec},
                                 m_dualWrites->isChecked(), m_readShare->currentData().toInt()});
        emit controller().changed();
    }
}

} // namespace scoreline::views
