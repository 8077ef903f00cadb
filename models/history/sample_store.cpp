#include "models/history/sample_store.h"

#include "models/store/locations.h"

namespace scoreline {
namespace {

const QList<QStringList>& migrations()
{
    static const QList<QStringList> steps = {
        {"CREATE TABLE series (id INTEGER PRIMARY KEY, server TEXT NOT NULL, key_hex TEXT NOT NULL,"
         " UNIQUE (server, key_hex))",
         "CREATE TABLE samples (series INTEGER NOT NULL REFERENCES series, time_ms INTEGER NOT NULL,"
         " members INTEGER NOT NULL, bytes INTEGER, interval_ms INTEGER NOT NULL,"
         " PRIMARY KEY (series, time_ms)) WITHOUT ROWID"},
        {"CREATE TABLE marks (series INTEGER NOT NULL REFERENCES series, time_ms INTEGER NOT NULL,"
         " kind TEXT NOT NULL, text TEXT NOT NULL)",
         "CREATE INDEX marks_by_time ON marks (series, time_ms)"}};
    return steps;
}

/// Takes the server and the key.
QString seriesId()
{
    return QStringLiteral("(SELECT id FROM series WHERE server = ? AND key_hex = ?)");
}

/// Never a null string, which Qt would bind as NULL.
QString hexOf(const QByteArray& key)
{
    return key.isEmpty() ? QStringLiteral("") : QString::fromLatin1(key.toHex());
}

qint64 millisecondsOf(Duration duration)
{
    return std::chrono::floor<std::chrono::milliseconds>(duration).count();
}

/// By this machine's clock, so that a server whose clock is far ahead cannot wipe the history.
qint64 oldestKeptAt(Instant time)
{
    return millisecondsOf((std::min(time, localNow()) - sampleRetention).time_since_epoch());
}

Result<Done> addSeries(Sql& sql, const QVariantList& series)
{
    return sql.run("INSERT OR IGNORE INTO series (server, key_hex) VALUES (?, ?)", series);
}

} // namespace

SampleStore::SampleStore(const QString& path, QString server)
    : m_server(std::move(server)), m_database(path, migrations())
{
}

QString SampleStore::defaultPath()
{
    return dataPath("history.sqlite");
}

Task<Done> SampleStore::append(const QByteArray& key, const Sample& sample)
{
    const QVariantList series{m_server, hexOf(key)};
    const QVariantList row{millisecondsOf(sample.time.time_since_epoch()), sample.members,
                           sample.bytes ? QVariant(*sample.bytes) : QVariant(),
                           millisecondsOf(sample.interval)};
    const qint64 oldestKept = oldestKeptAt(sample.time);
    return m_database.run<Done>([=](Sql& sql) {
        return sql.transaction([&] {
            return addSeries(sql, series)
                .and_then([&](Done) {
                    return sql.run("INSERT OR REPLACE INTO samples VALUES (" + seriesId() + ", ?, ?, ?, ?)",
                                   series + row);
                })
                .and_then([&](Done) {
                    return sql.run( // Naming the series lets SQLite use the primary key.
                        "DELETE FROM samples WHERE series IN (SELECT id FROM series) AND time_ms < ?",
                        {oldestKept});
                });
        });
    });
}

Task<QList<Sample>> SampleStore::read(const QByteArray& key, Instant since)
{
    const QVariantList values{m_server, hexOf(key), millisecondsOf(since.time_since_epoch())};
    return m_database.run<QList<Sample>>([values](Sql& sql) {
        QList<Sample> samples;
        const auto readRow = [&](const QVariantList& row) {
            samples.append({.time = Instant(std::chrono::milliseconds(row[0].toLongLong())),
                            .members = row[1].toLongLong(),
                            .bytes = row[2].isNull() ? std::nullopt : std::optional(row[2].toLongLong()),
                            .interval = std::chrono::milliseconds(row[3].toLongLong())});
        };
        return sql
            .run("SELECT time_ms, members, bytes, interval_ms FROM samples WHERE series = " + seriesId() +
                     " AND time_ms >= ? ORDER BY time_ms",
                 values, readRow)
            .map([&](Done) { return samples; });
    });
}

Task<Done> SampleStore::addMark(const QByteArray& key, const Mark& mark)
{
    const QVariantList series{m_server, hexOf(key)};
    const QVariantList row{millisecondsOf(mark.time.time_since_epoch()), mark.kind, mark.text};
    const QVariantList outdated{mark.kind, oldestKeptAt(mark.time)};
    return m_database.run<Done>([=](Sql& sql) {
        return sql.transaction([&] {
            return addSeries(sql, series)
                .and_then([&](Done) {
                    return sql.run("DELETE FROM marks WHERE series = " + seriesId() +
                                       " AND kind = ? AND time_ms < ?",
                                   series + outdated);
                })
                .and_then([&](Done) {
                    return sql.run("INSERT INTO marks VALUES (" + seriesId() + ", ?, ?, coalesce(?, ''))",
                                   series + row);
                });
        });
    });
}

Task<QList<Mark>> SampleStore::readMarks(const QByteArray& key)
{
    const QVariantList series{m_server, hexOf(key)};
    return m_database.run<QList<Mark>>([series](Sql& sql) {
        QList<Mark> marks;
        const auto readRow = [&](const QVariantList& row) {
            marks.prepend({Instant(std::chrono::milliseconds(row[0].toLongLong())), row[1].toString(),
                           row[2].toString()});
        };
        return sql
            .run("SELECT time_ms, kind, text FROM marks WHERE series = " + seriesId() +
                     " ORDER BY time_ms DESC LIMIT 1000",
                 series, readRow)
            .map([&](Done) { return marks; });
    });
}

} // namespace scoreline
