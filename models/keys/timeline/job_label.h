#pragma once

#include <QString>

#include <optional>

namespace scoreline::inline keys {

/// A label such as "HardWorker 3f2a91c0" for a member that is a JSON job, since such members all start alike.
/// nullopt if it has no class or id field.
std::optional<QString> jsonJobLabel(const QByteArray& member);

} // namespace scoreline::inline keys
