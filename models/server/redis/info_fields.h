#pragma once

#include <QByteArray>
#include <QMap>

namespace scoreline::inline server {

using InfoFields = QMap<QByteArray, QByteArray>;

/// The `name:value` lines of a reply to INFO.
InfoFields infoFieldsOf(const QByteArray& text);

} // namespace scoreline::inline server
