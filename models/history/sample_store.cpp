#include "models/history/sample_store.h"

#include "models/base/values/number_text.h"
#include "models/history/history_file.h"
#include "models/history/history_rows.h"
#include "models/history/history_schema.h"
#include "models/history/history_thinning.h"
#include "models/history/history_writing.h"

#include <QRandomGenerator>

#include <iostream>

namespace scoreline::history {
namespace {

constexpr int samplesInASparkline = 120;
/// Bucket widths, finest first. 0 means raw samples.
constexpr std::array<qint64, 3> widths{0, minuteWidth, hourWidth};

/// Reads one key's rows. It stops at the first failure.
class SeriesReader {
public:
    SeriesReader(Sql& sql, QVariantList series) : m_sql(sql), m_series(std::move(series)) {}

    /// The time of the oldest sample in the latest `maximum` rows. `nullopt` if there are no rows.
    std::optional<qint64> oldest(qint64 width, qint64 maximum = -1)
    {
        const QString time = width == 0 ? "time_ms" : "first_ms";
        const QString query = "SELECT " + time + rowsOf(width) + " ORDER BY " + orderOf(width);
        std::optional<qint64> found;
        const auto take = [&](const QVariantList& row) { found = row.first().toLongLong(); };
        if (maximum > 0) {
            select(query + " DESC LIMIT 1 OFFSET ?", {maximum - 1}, take);
        }
        if (!found) {
            select(query + " LIMIT 1", {}, take);
        }
        return found;
    }

    /// The rows with a sample in the range, oldest first.
    void rows(qint64 width, const QString& columns, qint64 from, qint64 to, const Sql::RowReader& readRow)
    {
        const QString order = orderOf(width);
        QString query = "SELECT " + columns + rowsOf(width) + " AND " + order + " BETWEEN ? AND ?";
        QVariantList values{from - width, to};
        if (width > 0) {
            query += " AND last_ms >= ? AND first_ms <= ?";
            values << from << to;
        }
        select(query + " ORDER BY " + order, values, readRow);
    }

    QList<Period> periods(qint64 width, qint64 from, qint64 to)
    {
        QList<Period> found;
        rows(width, width == 0 ? sampleColumns() : bucketColumns(), from, to, [&](const QVariantList& row) {
            found.append(width == 0 ? Period(sampleFrom(row)) : periodFrom(row));
        });
        return found;
    }

    void select(const QString& query, const QVariantList& values, const Sql::RowReader& readRow)
    {
        m_outcome = m_outcome.and_then([&](Done) { return m_sql.run(query, m_series + values, readRow); });
    }

    template <typename T>
    Result<T> result(T found) const
    {
        return m_outcome.map([&](Done) { return std::move(found); });
    }

    static QString rowsOf(qint64 width)
    {
        return width == 0 ? " FROM samples WHERE series = " + seriesId()
                          : " FROM buckets WHERE series = " + seriesId() +
                                " AND width_ms = " + QString::number(width);
    }

private:
    static QString orderOf(qint64 width) { return width == 0 ? "time_ms" : "start_ms"; }

    Sql& m_sql;
    QVariantList m_series;
    Result<Done> m_outcome = Done{};
};

/// Thinning is gradual, so hide expired rows that it has not deleted yet.
qint64 keptSince(Instant from)
{
    return storedTime(std::max(from, localNow() - sampleRetention));
}

Result<qint64> changeWatches(Sql& sql, const QString& server, const QList<Watch>& watches, bool watched)
{
    qint64 count = 0;
    const auto recount = [&](Done) {
        return sql.run("SELECT count(*) FROM watches WHERE server = ?", {server},
                       [&](const QVariantList& row) { count = row.first().toLongLong(); });
    };
    Result<Done> outcome = recount({});
    const qint64 before = count;
    for (const Watch& watch : watches) {
        if (watch.text.size() > maxWatchLength) {
            return fail(ErrorKind::BadInput, tr("This name is too long to watch."),
                        tr("Use a glob of at most %1 bytes.").arg(countText(maxWatchLength)));
        }
        outcome = outcome.and_then([&](Done) {
            return sql.run(watched ? "INSERT OR IGNORE INTO watches VALUES (?, ?, ?)"
                                   : "DELETE FROM watches WHERE server = ? AND text_hex = ? AND is_glob = ?",
                           {server, hexOf(watch.text), watch.isGlob ? 1 : 0});
        });
    }
    outcome = outcome.and_then(recount);
    if (watched && count > maxWatchedKeys) {
        return fail(ErrorKind::BadInput,
                    tr("A watch list holds at most %1 entries.").arg(countText(maxWatchedKeys)),
                    tr("Remove some, or watch a glob."));
    }
    return outcome.map([&](Done) { return std::abs(count - before); });
}

} // namespace

QByteArray seriesNameOf(const QueueAddress& queue)
{
    return QList<QByteArray>{{}, "queue", queue.library.toUtf8(), queue.prefix, queue.name, queue.group}.join(
        '\0');
}

QByteArray seriesNameOfFamily(const QByteArray& glob)
{
    return QList<QByteArray>{{}, "family", glob}.join('\0');
}

SampleStore::SampleStore(const QString& path, QString address, qint64 maxBytes)
    : m_server{.address = std::move(address)}, m_maxBytes(maxBytes),
      // Start at random, so that a process that takes only one round does not always thin the same keys.
      m_turn(QRandomGenerator::global()->generate()), m_file(std::make_shared<HistoryFile>(path)),
      m_worker(inMemory, {})
{
}

SampleStore::~SampleStore()
{
    if (const QString notice = takeNotice(); !notice.isEmpty()) {
        std::cerr << notice.toStdString() << '\n';
    }
    // The worker finishes queued work even if nobody awaits it.
    TaskSlot().start(m_worker.run<Done>([file = m_file](Sql& /*unused*/) {
        file->close();
        return Done{};
    }),
                     [](const Result<Done>& /*closed*/) {});
}

template <typename T>
Task<T> SampleStore::run(std::function<Result<T>(Sql&)> work)
{
    return m_worker.run<T>(
        [file = m_file, work = std::move(work)](Sql& /*unused*/) { return file->run(work); });
}

template <typename T>
Task<T> SampleStore::readSeries(std::function<Result<T>(Sql&, const QString&)> work)
{
    return run<T>([server = m_server, work = std::move(work)](Sql& sql) {
        return findServerName(sql, server).and_then([&](const QString& name) { return work(sql, name); });
    });
}

Task<Done> SampleStore::writeSeries(const ServerAtAddress& server,
                                    std::function<Result<Done>(Sql&, const QString&)> work)
{
    return run<Done>([server, work = std::move(work)](Sql& sql) {
        return sql.transaction([&] {
            return noteServer(sql, server).and_then([&](const QString& name) { return work(sql, name); });
        });
    });
}

Task<Done> SampleStore::identifyServer(Session& session)
{
    const Result<ServerFingerprint> fingerprint = co_await attempt(readFingerprint(session));
    setServer(fingerprint.value_or(server()));
    co_return Done{};
}

QString SampleStore::defaultPath()
{
    return dataPath("history.sqlite");
}

QString SampleStore::takeNotice()
{
    return m_file->takeNotice();
}

Task<Done> SampleStore::record(const Round& round)
{
    return writeSeries({m_server.address, round.server.isEmpty() ? server() : round.server},
                       [round, turn = m_turn++, maxBytes = m_maxBytes](Sql& sql, const QString& server) {
                           return writeRound(sql, server, round).and_then([&](Done) {
                               return thinOneStep(sql, server, round, turn, maxBytes);
                           });
                       });
}

Task<Done> SampleStore::append(const QByteArray& key, const Sample& sample)
{
    return record({.readings = {{.key = key, .sample = sample}}});
}

Task<QList<Sample>> SampleStore::read(const QByteArray& key, Instant since)
{
    return readSeries<QList<Sample>>([key, from = keptSince(since)](Sql& sql, const QString& server) {
        SeriesReader reader(sql, {server, hexOf(key)});
        QList<Sample> samples;
        qint64 end = std::numeric_limits<qint64>::max();
        for (const qint64 width : widths) {
            const QString columns =
                width == 0 ? sampleColumns() : "last_ms, width_ms, estimated, last_members, last_bytes";
            QList<Sample> earlier;
            reader.rows(width, columns, from, end, [&](const QVariantList& row) {
                if (row.first().toLongLong() <= end) {
                    earlier.append(sampleFrom(row));
                }
            });
            samples = earlier + samples;
            end = samples.isEmpty() ? end : storedTime(samples.first().time) - 1;
        }
        return reader.result(samples);
    });
}

Task<QList<Period>> SampleStore::readPeriods(const QByteArray& key, Instant from, Instant to)
{
    return readSeries<QList<Period>>(
        [key, start = keptSince(from), end = storedTime(to)](Sql& sql, const QString& server) {
            SeriesReader reader(sql, {server, hexOf(key)});
            const qint64 needed = std::max(start, reader.oldest(hourWidth).value_or(start));
            qint64 width = hourWidth;
            if (reader.oldest(0, samplesKept).value_or(end) <= needed) {
                width = 0;
            } else if (reader.oldest(minuteWidth, minutesKept).value_or(end) <= needed) {
                width = minuteWidth;
            }
            return reader.result(reader.periods(width, start, end));
        });
}

Task<QList<Period>> SampleStore::readAllPeriods(const QByteArray& key, Instant from, Instant to)
{
    return readSeries<QList<Period>>([key, start = keptSince(from),
                                      end = storedTime(to)](Sql& sql, const QString& server) {
        SeriesReader reader(sql, {server, hexOf(key)});
        QList<Period> periods;
        qint64 next = start;
        for (std::size_t tier = widths.size(); tier-- > 0;) {
            // If the finer rows cover only part of a bucket, return the whole bucket, which may hold a peak.
            const std::optional<qint64> finer = tier > 0 ? reader.oldest(widths.at(tier - 1)) : std::nullopt;
            periods += reader.periods(widths.at(tier), next, finer ? std::min(end, *finer - 1) : end);
            next = periods.isEmpty() ? next : storedTime(periods.last().last) + 1;
        }
        return reader.result(periods);
    });
}

Task<QList<QList<Sample>>> SampleStore::readTrends(const QList<QByteArray>& keys, Measure measure,
                                                   Instant since)
{
    const QString column = measureName(measure);
    return readForEach(keys,
                       "SELECT max(time_ms), max(interval_ms, 15000), scaled, " + column +
                           SeriesReader::rowsOf(0) + " AND time_ms >= ? AND " + column +
                           " IS NOT NULL GROUP BY time_ms / 10000 ORDER BY 1 DESC",
                       {keptSince(since)});
}

Task<QList<QList<Sample>>> SampleStore::readLatest(const QList<QByteArray>& keys, Instant since)
{
    return readForEach(keys,
                       "SELECT time_ms, interval_ms, scaled, members" + SeriesReader::rowsOf(0) +
                           " AND time_ms >= ? ORDER BY time_ms DESC LIMIT ?",
                       {keptSince(since), samplesInASparkline});
}

Task<QList<QList<Sample>>> SampleStore::readForEach(const QList<QByteArray>& keys, const QString& query,
                                                    const QVariantList& values)
{
    using Lists = QList<QList<Sample>>;
    return readSeries<Lists>([keys, query, values](Sql& sql, const QString& server) {
        Result<Lists> lists = Lists();
        for (qsizetype index = 0; lists && index < keys.size(); ++index) {
            SeriesReader reader(sql, {server, hexOf(keys[index])});
            QList<Sample> samples;
            reader.select(query, values, [&](const QVariantList& row) { samples.prepend(sampleFrom(row)); });
            lists->append(samples);
            lists = reader.result(*lists);
        }
        return lists;
    });
}

Task<QList<Shape>> SampleStore::readShapes(const QByteArray& key, Instant since)
{
    return readSeries<QList<Shape>>([key, from = keptSince(since)](Sql& sql, const QString& server) {
        SeriesReader reader(sql, {server, hexOf(key)});
        QList<Shape> shapes;
        reader.select("SELECT " + shapeColumns() + " FROM shapes WHERE series = " + seriesId() +
                          " AND time_ms >= ? ORDER BY time_ms",
                      {from}, [&](const QVariantList& row) {
                          if (const std::optional<Shape> shape = shapeFrom(row)) {
                              shapes.append(*shape);
                          }
                      });
        return reader.result(shapes);
    });
}

Task<Done> SampleStore::addMark(const QByteArray& key, const Mark& mark)
{
    return writeSeries(m_server, [key, mark](Sql& sql, const QString& server) {
        return writeMark(sql, {server, hexOf(key)}, mark);
    });
}

Task<QList<Mark>> SampleStore::readMarks(const QByteArray& key)
{
    return readSeries<QList<Mark>>([key](Sql& sql, const QString& server) {
        SeriesReader reader(sql, {server, hexOf(key)});
        QList<Mark> marks;
        reader.select(
            "SELECT time_ms, kind, text, members FROM marks WHERE series IN (" + seriesId() + ", " +
                seriesId() + ") ORDER BY time_ms DESC LIMIT 1000",
            {server, wholeServer()}, [&](const QVariantList& row) {
                marks.prepend({timeFrom(row[0]), row[1].toString(), row[2].toString(), row[3].toLongLong()});
            });
        return reader.result(marks);
    });
}

Task<QList<Watch>> SampleStore::readWatches()
{
    return run<QList<Watch>>([server = m_server.address](Sql& sql) {
        QList<Watch> watches;
        return sql
            .run("SELECT text_hex, is_glob FROM watches WHERE server = ? ORDER BY text_hex, is_glob",
                 {server},
                 [&](const QVariantList& row) {
                     watches.append({QByteArray::fromHex(row[0].toByteArray()), row[1].toBool()});
                 })
            .map([&](Done) { return watches; });
    });
}

Task<qint64> SampleStore::setWatched(const QList<Watch>& watches, bool watched)
{
    return run<qint64>([server = m_server.address, watches, watched](Sql& sql) {
        Result<qint64> changed = 0;
        const auto change = [&] {
            changed = changeWatches(sql, server, watches, watched);
            return changed.map([](qint64 /*count*/) { return Done{}; });
        };
        return sql.transaction(change).and_then([&](Done) { return changed; });
    });
}

} // namespace scoreline::history
