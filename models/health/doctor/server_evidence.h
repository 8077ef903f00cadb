#pragma once

#include "models/health/capacity/reading.h"

namespace scoreline::health {

/// The settings of the server, or of one node of a cluster.
struct ServerEvidence {
    /// A field of INFO or a setting of CONFIG GET, whichever could be read.
    [[nodiscard]] Result<QByteArray> value(const QByteArray& name) const;
    [[nodiscard]] Result<bool> hasAppendOnlyFile() const;
    [[nodiscard]] Result<ServerMemory> memory() const;

    InfoFields values;
    std::optional<Error> infoProblem;
    std::optional<Error> configProblem;
    bool isReplica = false;
    /// Only on a cluster.
    std::optional<NodeAddress> node;
};

/// Only what the findings need. INFO is asked only if CONFIG GET is refused, to spare the server's ACL log.
Task<ServerEvidence> readServerSettings(Session& session, QByteArray key);

/// Both ask the node that holds `key`, and for settings by name, so that no password is ever read.
Task<ServerEvidence> readServerEvidence(Session& session, QByteArray key);

} // namespace scoreline::health
