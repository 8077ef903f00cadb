#include "ui/views/migration/migration_controller.h"

namespace scoreline::views {

using namespace indexes;
using namespace training;

void MigrationController::clear()
{
    m_view.runner().cancelRead();
    m_status = MigrationStatus();
    m_isReady = false;
    m_unit.reset();
    emit changed();
}

void MigrationController::setStatus(const MigrationStatus& status)
{
    m_status = status;
    m_isReady = true;
    // After a cutover the shop, like any application, must go back to using only the original key name.
    if (shop() != nullptr && status.isCutOver()) {
        shop()->setOrderMigration({.newKey = shop()->orderMigration().newKey});
    }
    emit changed();
}

void MigrationController::chooseUnit(Unit unit)
{
    m_unit = unit;
    m_status.newKey.codec = ScoreCodec(unit);
    m_view.refresh();
    emit changed();
}

Shop* MigrationController::shop() const
{
    return m_oldKey.key == shop::orderIndex ? m_view.context().source.shop() : nullptr;
}

void MigrationController::report(Tone tone, const QString& headline, const QString& detail,
                                 const Action& action) const
{
    m_view.notice().showMessage(tone, headline, detail, action);
    m_view.context().history.sampleSoon();
}

void MigrationController::saveProgress(Task<Done> update)
{
    m_savingProgress.start(std::move(update), [this](const Result<Done>& kept) {
        if (!kept) {
            report(Tone::Warning, tr("The progress could not be saved."), kept.error().message());
        }
        m_view.refresh();
    });
}

} // namespace scoreline::views
