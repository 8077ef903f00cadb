#include "models/base/async/operation_runner.h"
#include "models/base/platform/logging.h"

namespace scoreline::inline base {

OperationRunner::OperationRunner()
{
    // Showing the counts takes longer than a fast batch. At the command log's interval, both would delay the
    // same frame.
    m_nextUpdate.setInterval(std::chrono::milliseconds(250));
    m_nextUpdate.setSingleShot(true);
    m_nextUpdate.callOnTimeout(this, &OperationRunner::advanced);
}

void OperationRunner::cancelRead()
{
    if (isReading()) {
        m_task.cancel();
        end();
    }
}

Result<Done> OperationRunner::checkIdle() const
{
    if (m_name.isEmpty()) {
        return Done{};
    }
    return fail(ErrorKind::Conflict, tr("%1 is still running.").arg(m_name),
                tr("Wait for it to finish, or stop it."));
}

QString OperationRunner::stateText() const
{
    if (m_name.isEmpty()) {
        return {};
    }
    return m_progress.done > 0 || m_progress.total ? tr("%1 is at %2.").arg(m_name, m_progress.text())
                                                   : tr("%1 is starting.").arg(m_name);
}

ProgressControl OperationRunner::begin(const QString& name)
{
    Q_ASSERT(m_name.isEmpty());
    m_task.cancel();
    // The name may hold a key or a member.
    qCInfo(operationLog) << (name.isEmpty() ? "started a read" : "started an operation");
    m_name = name;
    m_isRunning = true;
    m_stop = std::stop_source();
    m_progress = {};
    emit runningChanged(true);
    const auto takeProgress = [this](const Progress& latest) {
        if (std::exchange(m_progress, latest).done == 0) {
            emit advanced();
        } else if (!m_nextUpdate.isActive()) {
            m_nextUpdate.start();
        }
    };
    return {.stop = m_stop.get_token(), .onProgress = takeProgress, .maxPerSecond = [this] {
                return m_maxPerSecond;
            }};
}

void OperationRunner::end()
{
    Q_ASSERT(m_isRunning);
    m_nextUpdate.stop();
    m_name.clear();
    m_isRunning = false;
    emit runningChanged(false);
}

} // namespace scoreline::inline base
