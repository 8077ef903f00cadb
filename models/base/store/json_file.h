#pragma once

#include "models/base/error.h"

#include <QJsonObject>

namespace scoreline::inline base {

inline constexpr qint64 maxJsonFileBytes = qint64{4} * 1024 * 1024;

/// Reads a JSON object whose `format` is at most `newestFormat`, in any Unicode encoding.
Result<QJsonObject> readJsonFile(const QString& path, int newestFormat);

/// Atomic, so that a crash leaves the old content or the new.
Result<Done> replaceFile(const QString& path, const QByteArray& content);
/// The same, and makes the folder if need be.
Result<Done> writeJsonFile(const QString& path, const QJsonObject& content);

/// "FILE, PLACE: CAUSE"
Failure errorInFile(const QString& path, const QString& place, const Error& fault);

} // namespace scoreline::inline base
