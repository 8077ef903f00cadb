#pragma once

#include "models/base/error.h"

#include <QStringConverter>

namespace scoreline::inline base {

/// UTF-16 or UTF-32, with or without a byte order mark, if a file starts like one. Otherwise UTF-8.
QStringConverter::Encoding unicodeEncodingOf(QByteArrayView start);

/// A whole file as UTF-8, without a byte order mark. Invalid UTF-8 is passed on, for the parser to report.
QByteArray fileAsUtf8(const QByteArray& bytes);

/// Reads a small file, and gives it through fileAsUtf8().
Result<QByteArray> readTextFile(const QString& path, qint64 maxBytes);

} // namespace scoreline::inline base
