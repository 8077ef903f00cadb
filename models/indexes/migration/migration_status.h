#pragma once

#include "models/indexes/migration/swap.h"
#include "models/keys/timeline/density.h"

namespace scoreline::indexes {

/// Where one migration stands, by the progress file and the server.
struct MigrationStatus {
    [[nodiscard]] bool isCutOver() const;
    /// A rollback to which no new attempt has followed.
    [[nodiscard]] bool isRolledBack() const;
    /// The time of a step, if it still says something about the new key.
    [[nodiscard]] std::optional<Instant> standing(std::optional<Instant> time) const;

    Migration migration;
    KeyFacts newKey;
    std::optional<SwapNote> note;
    /// The set that the cutover kept.
    std::optional<KeyFacts> kept;
    std::optional<Error> fileProblem;
};

/// The new key of the key's latest migration, or else a name for its next.
Task<QByteArray> findNewKey(Session& session, MigrationStore& store, QByteArray key);

/// A few bounded reads. `unitIfEmpty` is for a new key that has no scores yet.
Task<MigrationStatus> readMigrationStatus(Session& session, MigrationStore& store, QByteArray key,
                                          QByteArray newKey, Unit unitIfEmpty);

/// The picture of a key on the axis of the request, which may be in another unit.
Task<Density> readDensityOnAxis(Session& session, DensityRequest request, KeyFacts key);

} // namespace scoreline::indexes
