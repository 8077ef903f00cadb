#pragma once

#include "models/base/error.h"

#include <QSaveFile>

namespace scoreline::inline base {

/// A file that only the user can read, and that atomically replaces an old one at commit().
class OutputFile {
public:
    explicit OutputFile(const QString& path) : m_file(path) {}

    /// Refuses to replace an archive or a database, which may hold the only copy of some data.
    Result<Done> open();
    Result<Done> write(const QByteArray& bytes);
    Result<Done> commit();

private:
    [[nodiscard]] Result<Done> outcome(bool succeeded) const;

    QSaveFile m_file;
};

/// Atomic, so that a crash leaves the old content or the new.
Result<Done> replaceFile(const QString& path, const QByteArray& content);

} // namespace scoreline::inline base
