#pragma once

// The only use of libzip and yaml-cpp.

#include "models/base/error.h"

#include <QJsonValue>

namespace scoreline::inline server {

/// One file of a zip archive, which may unpack to at most `maxBytes`. Nothing is written to the disk.
Result<QByteArray> unzip(const QByteArray& archive, const char* name, qint64 maxBytes);

/// Every scalar becomes a string. An error never quotes the text.
Result<QJsonValue> yamlAsJson(const QByteArray& text);

} // namespace scoreline::inline server
