#include "ui/views/migration/migration_desk.h"

#include "models/workspace/connection_manager.h"

namespace scoreline::views {

using namespace indexes;
using namespace training;

MigrationDesk::MigrationDesk(const ViewContext& context, ProgressRow& progress)
    : m_context(context), m_progress(progress),
      m_store(context.connections.storePath(MigrationStore::defaultPath()),
              context.session.client.endpoint().address())
{
}

void MigrationDesk::clear()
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

void MigrationDesk::setStatus(const MigrationStatus& status)
{
    m_status = status;
    m_isReady = true;
    // As any application must after a cutover, the shop goes back to the one name.
    if (shop() != nullptr && status.isCutOver()) {
        shop()->setOrderMigration({.newKey = shop()->orderMigration().newKey});
    }
    emit changed();
}

void MigrationDesk::chooseUnit(Unit unit)
{
    m_unit = unit;
    m_status.newKey.codec = ScoreCodec(unit);
    emit outdated();
    emit changed();
}

Shop* MigrationDesk::shop() const
{
    return m_oldKey.key == shop::orderIndex ? m_context.connections.shop() : nullptr;
}

bool MigrationDesk::mayWrite()
{
    const Result<Done> writable = session().client.policy().checkWritable();
    if (!writable) {
        emit failed(writable.error());
    }
    return writable.has_value();
}

void MigrationDesk::keep(Task<Done> update)
{
    m_keeping.start(std::move(update), [this](const Result<Done>& kept) {
        if (!kept) {
            emit reported(Tone::Warning, tr("The progress was not kept."), kept.error().message());
        }
        emit outdated();
    });
}

} // namespace scoreline::views
