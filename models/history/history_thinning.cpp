#include "models/history/history_thinning.h"

#include "models/base/store/sql_steps.h"
#include "models/history/history_rows.h"
#include "models/history/history_schema.h"
#include "models/history/sample_store.h"

namespace scoreline::history {
namespace {

/// Each key of a round is thinned once in this many rounds.
constexpr qsizetype roundsPerThinning = 50;
constexpr int maxRowsDeleted = 5000;

void thinSeries(SqlSteps& steps, const QVariant& id, Instant present)
{
    const qint64 oldest = storedTime(present - sampleRetention);
    const auto trim = [&](const QString& rows, const QString& time, qint64 kept) {
        // A large backlog, as in an upgraded file, is deleted in batches.
        steps.run(QStringLiteral("DELETE FROM %1 AND %2 < min(max(?, coalesce((SELECT %2 FROM %1 ORDER BY %2"
                                 " DESC LIMIT 1 OFFSET ?), 0)), coalesce((SELECT %2 FROM %1 ORDER BY %2"
                                 " LIMIT 1 OFFSET ?), 1e18))")
                      .arg(rows, time),
                  {id, oldest, id, kept - 1, id, maxRowsDeleted});
    };
    const QString buckets = QStringLiteral("buckets WHERE series = ? AND width_ms = %1");
    trim("samples WHERE series = ?", "time_ms", samplesKept);
    trim(buckets.arg(minuteWidth), "start_ms", minutesKept);
    steps.run("DELETE FROM " + buckets.arg(hourWidth) + " AND start_ms < ?", {id, oldest - hourWidth});
    steps.run("DELETE FROM shapes WHERE series = ? AND time_ms < ?", {id, oldest});
    for (const auto& [age, width] : {std::pair(1h, 5 * minuteWidth), std::pair(24h, hourWidth)}) {
        // In each interval, keep only the shape with the most members.
        const qint64 before = storedTime(present - age) / width * width;
        steps.run(
            "DELETE FROM shapes WHERE series = ? AND time_ms < ? AND time_ms NOT IN (SELECT time_ms FROM"
            " (SELECT time_ms, max(members) FROM shapes WHERE series = ? AND time_ms < ?"
            " GROUP BY time_ms / ?))",
            {id, before, id, before, width});
    }
}

void deleteIfEmpty(SqlSteps& steps, const QVariant& id)
{
    QString statement = "DELETE FROM series WHERE id = ? AND key_hex <> ?";
    for (const char* table : {"samples", "buckets", "shapes", "marks"}) {
        statement += QStringLiteral(" AND NOT EXISTS (SELECT 1 FROM %1 WHERE series = id)").arg(table);
    }
    steps.run(statement, {id, wholeServer()});
}

void keepWithin(SqlSteps& steps, qint64 maxBytes, qsizetype maxKeys)
{
    const auto pragma = [&](const QString& name) {
        return steps.column("PRAGMA " + name).value(0).toLongLong();
    };
    const auto isTooLarge = [&] {
        return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size") > maxBytes;
    };
    if (!isTooLarge()) {
        return;
    }
    const QVariantList stalest = steps.column("SELECT id FROM series WHERE key_hex <> ? ORDER BY"
                                              " (SELECT max(time_ms) FROM samples WHERE series = id) LIMIT ?",
                                              {wholeServer(), maxKeys});
    for (qsizetype index = 0; index < stalest.size() && isTooLarge(); ++index) {
        for (const char* table : {"samples", "buckets", "shapes", "marks"}) {
            steps.run(QStringLiteral("DELETE FROM %1 WHERE series = ?").arg(table), {stalest[index]});
        }
        deleteIfEmpty(steps, stalest[index]);
    }
}

} // namespace

Instant clampedToNow(Instant time)
{
    return std::min(time, localNow());
}

Result<Done> thinOneStep(Sql& sql, const QString& server, const Round& round, quint32 turn, qint64 maxBytes)
{
    const qsizetype keys = round.readings.size();
    if (keys == 0) {
        return Done{};
    }
    SqlSteps steps(sql);
    const Instant present = clampedToNow(round.readings.first().sample.time);
    for (qsizetype index = turn % roundsPerThinning; index < keys; index += roundsPerThinning) {
        const QVariantList series{server, hexOf(round.readings[index].key)};
        thinSeries(steps, steps.column("SELECT " + seriesId(), series).value(0), present);
    }
    // Keys that are no longer sampled must be thinned too.
    for (const QVariant& id :
         steps.column("SELECT id FROM series WHERE id > ? % (SELECT max(id) FROM series) ORDER BY id LIMIT ?",
                      {qint64{turn} * 7919, 1 + keys / roundsPerThinning})) {
        thinSeries(steps, id, present);
        deleteIfEmpty(steps, id);
    }
    keepWithin(steps, maxBytes, keys + 1);
    return steps.outcome;
}

} // namespace scoreline::history
