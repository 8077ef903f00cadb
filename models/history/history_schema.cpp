#include "models/history/history_schema.h"

#include "models/history/history_rows.h"
#include "models/server/session/known_servers.h"

namespace scoreline::history {
namespace {

/// Adds the sample `new` to its bucket. The columns of `later` measures follow the bucket's last sample.
QString bucketUpdate(qint64 width, std::span<const Measure> later)
{
    const QString extremes = "%1_low = coalesce(min(%1_low, excluded.%1_low), %1_low, excluded.%1_low),"
                             " %1_high = coalesce(max(%1_high, excluded.%1_high), %1_high, excluded.%1_high)";
    const auto forLater = [&](const QString& form) {
        return later.empty() ? QString() : ", " + forEachMeasure(form, later);
    };
    const QString opensLongerGap =
        "excluded.first_ms > due_ms AND excluded.first_ms - last_ms > coalesce(gap_to_ms - gap_from_ms, 0)";
    const QString isLatest = "excluded.last_ms >= last_ms";
    return QStringLiteral(
               "INSERT INTO buckets SELECT new.series, %1, new.time_ms / %1 * %1, new.time_ms, new.time_ms,"
               " new.time_ms + new.interval_ms * 3 / 2 + 500, NULL, NULL, new.scaled OR new.members > %2,"
               " %3, new.members, new.bytes%7 WHERE 1 ON CONFLICT (series, width_ms, start_ms) DO UPDATE SET"
               " first_ms = min(first_ms, excluded.first_ms), last_ms = max(last_ms, excluded.last_ms),"
               " due_ms = max(due_ms, excluded.due_ms), estimated = max(estimated, excluded.estimated),"
               " gap_from_ms = CASE WHEN %4 THEN last_ms ELSE gap_from_ms END,"
               " gap_to_ms = CASE WHEN %4 THEN excluded.first_ms ELSE gap_to_ms END,"
               " last_members = CASE WHEN %5 THEN excluded.last_members ELSE last_members END,"
               " last_bytes = CASE WHEN %5 THEN excluded.last_bytes ELSE last_bytes END, %6")
        .arg(QString::number(width), QString::number(membersSampledForMemory),
             forEachMeasure("new.%1, new.%1", keyMeasures), opensLongerGap, isLatest,
             forEachMeasure(extremes, keyMeasures) + forLater(extremes), forLater("new.%1, new.%1"));
}

QString bucketTrigger(std::span<const Measure> later)
{
    return "CREATE TRIGGER fill_buckets AFTER INSERT ON samples BEGIN " + bucketUpdate(minuteWidth, later) +
           "; " + bucketUpdate(hourWidth, later) + "; END";
}

QStringList firstSchema()
{
    QString otherMeasures;
    for (const Measure measure : keyMeasures) {
        if (measure != Measure::Members && measure != Measure::Bytes) {
            otherMeasures += measureName(measure) + " INTEGER, ";
        }
    }
    return {
        // `state` is a key's encoding, or a server's run id, as it was last seen.
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma)
        "CREATE TABLE series (id INTEGER PRIMARY KEY, server TEXT NOT NULL, key_hex TEXT NOT NULL,"
        " state TEXT, UNIQUE (server, key_hex))",
        "CREATE TABLE samples (series INTEGER NOT NULL REFERENCES series, time_ms INTEGER NOT NULL,"
        " members INTEGER NOT NULL, bytes INTEGER, interval_ms INTEGER NOT NULL,"
        " scaled INTEGER NOT NULL DEFAULT 0, " +
            otherMeasures + "PRIMARY KEY (series, time_ms)) WITHOUT ROWID",
        "CREATE TABLE marks (series INTEGER NOT NULL REFERENCES series, time_ms INTEGER NOT NULL,"
        " kind TEXT NOT NULL, text TEXT NOT NULL)",
        "CREATE INDEX marks_by_time ON marks (series, time_ms)",
        QStringLiteral("CREATE TABLE watches (server TEXT NOT NULL, text_hex TEXT NOT NULL,"
                       " is_glob INTEGER NOT NULL, PRIMARY KEY (server, text_hex, is_glob)) WITHOUT ROWID"),
        QStringLiteral(
            "CREATE TABLE shapes (series INTEGER NOT NULL REFERENCES series, time_ms INTEGER NOT NULL,"
            " members INTEGER NOT NULL, unit TEXT NOT NULL, start REAL NOT NULL, step REAL NOT NULL,"
            " outside INTEGER NOT NULL, past INTEGER NOT NULL, counts TEXT NOT NULL,"
            " PRIMARY KEY (series, time_ms)) WITHOUT ROWID"),
        "CREATE TABLE buckets (series INTEGER NOT NULL REFERENCES series, width_ms INTEGER NOT NULL,"
        " start_ms INTEGER NOT NULL, first_ms INTEGER NOT NULL, last_ms INTEGER NOT NULL,"
        " due_ms INTEGER NOT NULL, gap_from_ms INTEGER, gap_to_ms INTEGER, estimated INTEGER NOT NULL, " +
            forEachMeasure("%1_low INTEGER, %1_high INTEGER", keyMeasures) +
            ", last_members INTEGER NOT NULL, last_bytes INTEGER,"
            " PRIMARY KEY (series, width_ms, start_ms)) WITHOUT ROWID",
        bucketTrigger({})};
}

/// Earlier versions stored a sweep's count only as the first number in its text.
QStringList addMarkCounts()
{
    QString nonDigits = "text";
    for (int digit = 0; digit < 10; ++digit) {
        nonDigits = QStringLiteral("replace(%1, '%2', '')").arg(nonDigits).arg(digit);
    }
    return {"ALTER TABLE marks ADD COLUMN members INTEGER NOT NULL DEFAULT 0",
            "UPDATE marks SET members = CAST(replace(ltrim(text, " + nonDigits +
                "), ',', '') AS INTEGER) WHERE kind = 'sweep'"};
}

/// `added` must follow the earlier ones in `allMeasures`.
QStringList addMeasures(std::span<const Measure> added)
{
    QStringList statements;
    for (const Measure measure : added) {
        for (const char* form :
             {"samples ADD COLUMN %1", "buckets ADD COLUMN %1_low", "buckets ADD COLUMN %1_high"}) {
            statements << "ALTER TABLE " + QString(form).arg(measureName(measure)) + " INTEGER";
        }
    }
    const std::span upToAdded = std::span(allMeasures).first(static_cast<std::size_t>(added.back()) + 1);
    return statements << "DROP TRIGGER fill_buckets" << bucketTrigger(upToAdded.subspan(keyMeasures.size()));
}

} // namespace

const QList<QStringList>& historyMigrations()
{
    static const QList<QStringList> steps{firstSchema(),
                                          {knownServersTable()},
                                          addMarkCounts(),
                                          addMeasures(queueMeasures),
                                          addMeasures(limiterMeasures)};
    return steps;
}

QStringList historyProbes()
{
    return {"SELECT id, server, key_hex, state FROM series LIMIT 1",
            "SELECT series, time_ms, kind, text, members FROM marks LIMIT 1",
            "SELECT server, text_hex, is_glob FROM watches LIMIT 1",
            "SELECT address, name, fingerprint, turn FROM servers LIMIT 1",
            "EXPLAIN INSERT INTO samples (series) VALUES (0)",
            "SELECT series, " + sampleColumns() + " FROM samples LIMIT 1",
            "SELECT series, " + bucketColumns() + " FROM buckets LIMIT 1",
            "SELECT series, " + shapeColumns() + " FROM shapes LIMIT 1"};
}

} // namespace scoreline::history
