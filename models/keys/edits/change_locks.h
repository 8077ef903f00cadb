#pragma once

#include "models/base/error.h"

#include <QHash>

#include <memory>

namespace scoreline::inline keys {

/// Held for as long as a change runs.
class ChangeLock;

/// Distinguishes a change that is running, in any process, from one whose program was killed. Each running
/// change locks a file beside the journal, and the system releases the lock however the program ends.
class ChangeLocks {
public:
    /// An empty path is for a journal that no other process can see.
    explicit ChangeLocks(QString journalPath) : m_journalPath(std::move(journalPath)) {}

    Result<std::shared_ptr<ChangeLock>> take(qint64 id);
    /// Also removes the file that a killed program has left.
    bool isHeld(qint64 id);

private:
    [[nodiscard]] QString pathOf(qint64 id) const;

    QString m_journalPath;
    QHash<qint64, std::weak_ptr<ChangeLock>> m_own;
};

} // namespace scoreline::inline keys
