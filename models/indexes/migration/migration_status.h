#pragma once

#include "models/indexes/migration/swap.h"
#include "models/keys/timeline/density.h"

namespace scoreline::indexes {

/// The state of one migration, from the progress file and the server.
struct MigrationStatus {
    [[nodiscard]] bool isCutOver() const;
    /// True after a rollback, until a new attempt starts.
    [[nodiscard]] bool isRolledBack() const;
    /// A step's time, or nullopt if the step belongs to an earlier attempt.
    [[nodiscard]] std::optional<Instant> ifCurrentAttempt(std::optional<Instant> time) const;

    Migration migration;
    KeyFacts newKey;
    std::optional<SwapMarker> note;
    /// The set that the cutover kept.
    std::optional<KeyFacts> kept;
    std::optional<Error> fileProblem;
};

/// The new key of the key's latest migration, or else a suggested name for the next one.
Task<QByteArray> findNewKey(Session& session, MigrationStore& store, QByteArray key);

/// A few bounded reads. `unitIfEmpty` is for a new key that has no scores yet.
Task<MigrationStatus> readMigrationStatus(Session& session, MigrationStore& store, QByteArray key,
                                          QByteArray newKey, Unit unitIfEmpty);

/// Reads a key's density on the request's axis, which may be in another unit.
Task<Density> readDensityOnAxis(Session& session, DensityRequest request, KeyFacts key);

} // namespace scoreline::indexes
