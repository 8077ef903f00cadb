#pragma once

#include "models/health/capacity/capacity_reading.h"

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

/// Reads only what the findings need. Sends INFO only if CONFIG GET is denied or there is a memory limit, to
/// keep the ACL LOG short.
Task<ServerEvidence> readServerSettings(Session& session, QByteArray key);

/// Both functions query the node that holds `key`. They get settings by name, so no password is ever read.
Task<ServerEvidence> readServerEvidence(Session& session, QByteArray key);

} // namespace scoreline::health
