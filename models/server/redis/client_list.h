#pragma once

#include <QByteArray>

namespace scoreline::inline server {

/// A field after the id, from one line of CLIENT LIST. It is empty if the line does not have it.
[[nodiscard]] QByteArray fieldOfClient(const QByteArray& line, const QByteArray& name);

} // namespace scoreline::inline server
