#include "models/indexes/migration/migration_status.h"

namespace scoreline::indexes {

bool MigrationStatus::isCutOver() const
{
    return note && note->kind == SwapKind::Cutover && note->incoming == newKey.key;
}

bool MigrationStatus::isRolledBack() const
{
    return note && note->kind == SwapKind::Rollback && newKey.members == 0;
}

std::optional<Instant> MigrationStatus::ifCurrentAttempt(std::optional<Instant> time) const
{
    const bool isOfEarlierAttempt = newKey.members == 0 || (note && time < note->time);
    return isCutOver() || !isOfEarlierAttempt ? time : std::nullopt;
}

Task<QByteArray> findNewKey(Session& session, MigrationStore& store, QByteArray key)
{
    const std::optional<SwapMarker> note = co_await readSwapMarker(session, key);
    const Result<QList<Migration>> migrations = co_await attempt(store.load());
    const bool isCutOver = note && note->kind == SwapKind::Cutover;
    for (const Migration& migration : migrations.value_or(QList<Migration>())) {
        const bool isOvertaken = isCutOver && !migration.position && migration.filledAt < note->time;
        if (migration.key == key && migration.newKey != key && !isOvertaken) {
            co_return migration.newKey;
        }
    }
    if (isCutOver) {
        co_return note->incoming;
    }
    co_return co_await suggestNewKey(session, key);
}

Task<MigrationStatus> readMigrationStatus(Session& session, MigrationStore& store, QByteArray key,
                                          QByteArray newKey, Unit unitIfEmpty)
{
    if (key == newKey) {
        co_return fail(ErrorKind::BadInput, tr("The new key must have a different name from the old key."));
    }
    MigrationStatus status;
    const Result<Migration> migration = co_await attempt(store.find(newKey));
    status.migration = migration.value_or(Migration());
    status.fileProblem = migration ? std::nullopt : std::optional(migration.error());
    status.newKey = co_await describeKey(session, newKey, unitIfEmpty);
    // These units cannot be guessed from the scores' magnitude, but the backfill saved its unit.
    const QList<std::optional<Unit>> unguessable{Unit::Plain, Unit::MillisecondsWithSequence,
                                                 Unit::NegatedSeconds, Unit::SnowflakeId};
    if (status.newKey.members > 0 && unguessable.contains(status.migration.unit) &&
        !status.newKey.pattern.unit) {
        status.newKey.codec = ScoreCodec(*status.migration.unit);
    }
    status.note = co_await readSwapMarker(session, key);
    if (status.isCutOver() && status.note->keptAs) {
        status.kept = co_await describeKey(session, *status.note->keptAs);
    }
    co_return status;
}

Task<Density> readDensityOnAxis(Session& session, DensityRequest request, KeyFacts key)
{
    request.key = key.key;
    if (key.codec == request.codec || !key.codec.isTime() || !request.codec.isTime()) {
        co_return co_await readDensity(session, request);
    }
    const double factor = key.codec.unitsPerSecond() / request.codec.unitsPerSecond();
    const ScoreRange range = request.range;
    request.codec = key.codec;
    request.range = {range.from * factor, range.to * factor};
    request.previous = Density();
    Density density = co_await readDensity(session, request);
    density.range = range;
    density.step /= factor;
    for (double& edge : density.histogram.edges) {
        edge /= factor;
    }
    for (Member& mark : density.marks) {
        mark.score /= factor;
    }
    co_return density;
}

} // namespace scoreline::indexes
