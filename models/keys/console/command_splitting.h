#pragma once

#include "models/base/error.h"

#include <QByteArray>

namespace scoreline::inline keys {

/// Splits a line as redis-cli's prompt does. Double quotes take `\xNN`, `\n`, `\r`, `\t`, `\b`, `\a` and an
/// escaped character; single quotes take only `\'`. A blank line has no words. The error never quotes the
/// line, which may hold a password.
Result<QList<QByteArray>> splitCommandLine(const QString& line);

/// Reads the escape whose backslash is at `at`, as within double quotes, and moves `at` past it. A character
/// must follow the backslash.
char readEscape(const QByteArray& text, qsizetype& at);

} // namespace scoreline::inline keys
