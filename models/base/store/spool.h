#pragma once

#include "models/base/error.h"

#include <QMutex>

#include <memory>

class QTemporaryFile;

namespace scoreline::inline base {

/// Stores blocks of bytes to be read back by index. The first megabyte stays in memory, and the rest goes to
/// a temporary file. Blocking and thread-safe.
class Spool {
public:
    Spool();
    Q_DISABLE_COPY_MOVE(Spool)
    ~Spool();

    Result<Done> append(const QByteArray& block);
    [[nodiscard]] Result<QByteArray> at(qsizetype number) const;
    [[nodiscard]] qsizetype size() const { return m_size; }

private:
    [[nodiscard]] Failure failure() const;

    mutable QMutex m_mutex;
    QList<QByteArray> m_inMemory;
    qint64 m_bytes = 0;
    std::unique_ptr<QTemporaryFile> m_file;
    /// Where each block in the file starts, and where the last one ends.
    QList<qint64> m_offsets{0};
    std::atomic<qsizetype> m_size = 0;
};

} // namespace scoreline::inline base
