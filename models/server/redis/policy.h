#pragma once

#include "models/base/error.h"
#include "models/server/redis/command.h"

#include <memory>

namespace scoreline::inline server {

class ReplayedMoment;

/// Client-side restrictions, checked before a command is sent.
struct Policy {
    [[nodiscard]] bool covers(const QByteArray& key) const;
    [[nodiscard]] bool allowsWrites() const { return !readOnly && !isReplica && !recording; }
    [[nodiscard]] Result<Done> checkWritable() const;
    [[nodiscard]] Result<Done> check(const Command& command) const;
    /// This policy plus the restrictions of `other`. Fails for a scope that is not clearly within this one.
    [[nodiscard]] Result<Policy> narrowedBy(const Policy& other) const;
    /// The globs as one line, `*` when there are none.
    [[nodiscard]] QString scopeText() const;

    bool operator==(const Policy&) const = default;

    bool readOnly = true;
    /// Globs of the keys that may be read or written. Empty means every key.
    QList<QByteArray> scope;
    /// Set by the client while its server is a replica, which no setting makes writable.
    bool isReplica = false;
    /// Set if the server only replays a recording.
    std::shared_ptr<ReplayedMoment> recording;
};

} // namespace scoreline::inline server
