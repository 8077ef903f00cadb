#pragma once

#include "models/core/error.h"

#include <QStringList>

namespace scoreline {

/// The file as UTF-8 without a byte order mark, whichever encoding it has. A guess is added to `notes`.
Result<QByteArray> readFileText(const QString& path, qint64 maxBytes, QStringList& notes);

/// The line that starts at `at`, which moves past its end: LF, CRLF or CR.
QByteArrayView takeLine(QByteArrayView text, qsizetype& at);

} // namespace scoreline
