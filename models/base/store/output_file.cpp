#include "models/base/store/output_file.h"

#include "models/base/platform/logging.h"
#include "models/base/values/bytes.h"

#include <QFileInfo>

namespace scoreline::inline base {
namespace {

Result<Done> checkIsReplaceable(const QString& path)
{
    QFile old(path);
    if (!QFileInfo(path).isFile() || !old.open(QIODevice::ReadOnly)) {
        return Done{};
    }
    // An archive that has lost its header still has its entries.
    const QByteArray start = old.readLine(256);
    const bool isArchive = start.contains(R"("scoreline-archive")") || start.startsWith(R"({"check":")");
    if (!isArchive && !start.startsWith("SQLite format 3")) {
        return Done{};
    }
    return fail(ErrorKind::BadInput,
                (isArchive ? tr("%1 is an archive, which may hold the only copy of deleted records.")
                           : tr("%1 is a database."))
                    .arg(displayText(path.toUtf8())),
                tr("It was not changed. Choose another file."));
}

} // namespace

Result<Done> OutputFile::open()
{
    qCInfo(storeLog) << "writing" << m_file.fileName();
    return checkIsReplaceable(m_file.fileName())
        .and_then([this](Done) { return outcome(m_file.open(QIODevice::WriteOnly)); })
        .map([this](Done) {
            // This fails on file systems that have no permissions.
            m_file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
            return Done{};
        });
}

Result<Done> OutputFile::write(const QByteArray& bytes)
{
    return outcome(m_file.write(bytes) == bytes.size());
}

Result<Done> OutputFile::commit()
{
    return checkIsReplaceable(m_file.fileName()).and_then([this](Done) { return outcome(m_file.commit()); });
}

Result<Done> OutputFile::outcome(bool succeeded) const
{
    if (succeeded) {
        return Done{};
    }
    return fail(
        ErrorKind::Storage,
        tr("%1 could not be saved: %2.").arg(displayText(m_file.fileName().toUtf8()), m_file.errorString()),
        tr("Check the folder's permissions and free space."));
}

Result<Done> replaceFile(const QString& path, const QByteArray& content)
{
    OutputFile file(path);
    return file.open().and_then([&](Done) { return file.write(content); }).and_then([&](Done) {
        return file.commit();
    });
}

} // namespace scoreline::inline base
