#include "ui/views/migration/migration_controller.h"

#include "models/workspace/connection_manager.h"

namespace scoreline::views {

using namespace indexes;
using namespace training;

MigrationController::MigrationController(const ViewContext& context, ProgressRow& progress)
    : m_context(context), m_progress(progress),
      m_store(context.connections.storePath(MigrationStore::defaultPath()),
              context.session.client.endpoint().address())
{
}

void MigrationController::clear()
{
    m_reading.cancel();
    if (!isBusy()) {
        m_progress.end();
    }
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
    emit outdated();
    emit changed();
}

Shop* MigrationController::shop() const
{
    return m_oldKey.key == shop::orderIndex ? m_context.connections.shop() : nullptr;
}

bool MigrationController::mayWrite()
{
    const Result<Done> writable = session().client.policy().checkWritable();
    if (!writable) {
        emit failed(writable.error());
    }
    return writable.has_value();
}

void MigrationController::saveProgress(Task<Done> update)
{
    m_savingProgress.start(std::move(update), [this](const Result<Done>& kept) {
        if (!kept) {
            emit reported(Tone::Warning, tr("The progress could not be saved."), kept.error().message());
        }
        emit outdated();
    });
}

} // namespace scoreline::views
