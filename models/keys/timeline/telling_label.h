#pragma once

#include <QString>

#include <optional>

namespace scoreline::inline keys {

/// "HardWorker 3f2a91c0" for a member that is a job as JSON, whose first bytes are like all the others'.
/// Nothing if it has no field that names its class or its id.
std::optional<QString> tellingLabel(const QByteArray& member);

} // namespace scoreline::inline keys
