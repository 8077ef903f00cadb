#include "models/base/store/spool.h"

#include "models/base/values/bytes.h"

#include <QDir>
#include <QTemporaryFile>

namespace scoreline::inline base {
namespace {

constexpr qint64 maxBytesInMemory = qint64{1024} * 1024;

} // namespace

Spool::Spool() = default;
Spool::~Spool() = default;

Result<Done> Spool::append(const QByteArray& block)
{
    const QMutexLocker locked(&m_mutex);
    m_bytes += block.size();
    if (m_bytes <= maxBytesInMemory) {
        m_inMemory.append(block);
    } else {
        if (!m_file) {
            // On Linux the file has no name until fileName() is called, so a crash leaves nothing.
            m_file = std::make_unique<QTemporaryFile>();
            m_file->open();
        }
        if (!m_file->isOpen() || !m_file->seek(m_offsets.last()) || m_file->write(block) != block.size() ||
            !m_file->flush()) {
            return failure();
        }
        m_offsets.append(m_offsets.last() + block.size());
    }
    ++m_size;
    return Done{};
}

Result<QByteArray> Spool::at(qsizetype number) const
{
    const QMutexLocker locked(&m_mutex);
    Q_ASSERT(number >= 0 && number < m_size);
    if (number < m_inMemory.size()) {
        return m_inMemory.at(number);
    }
    const qint64 start = m_offsets.at(number - m_inMemory.size());
    const qint64 length = m_offsets.at(number - m_inMemory.size() + 1) - start;
    QByteArray block = m_file->seek(start) ? m_file->read(length) : QByteArray();
    if (block.size() != length) {
        return failure();
    }
    return block;
}

Failure Spool::failure() const
{
    return fail(ErrorKind::Storage,
                tr("A temporary file in %1 cannot be used: %2.")
                    .arg(displayText(QDir::tempPath().toUtf8()), m_file->errorString()),
                tr("Make room there, or name another folder in TMPDIR."));
}

} // namespace scoreline::inline base
