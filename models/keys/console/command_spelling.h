#pragma once

#include <QByteArray>

#include <optional>

namespace scoreline::inline keys {

/// The known command that differs from an unknown one by one typo: an extra, missing or wrong letter, or two
/// swapped letters. `name` is uppercase.
std::optional<QByteArray> commandMeantBy(const QByteArray& name);

} // namespace scoreline::inline keys
