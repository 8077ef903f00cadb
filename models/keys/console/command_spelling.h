#pragma once

#include <QByteArray>

#include <optional>

namespace scoreline::inline keys {

/// The known command that differs from an unknown one by a single slip: a letter too many, missing or wrong,
/// or two that are swapped. `name` is in capitals.
std::optional<QByteArray> commandMeantBy(const QByteArray& name);

} // namespace scoreline::inline keys
