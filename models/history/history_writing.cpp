#include "models/history/history_writing.h"

#include "models/base/store/sql_steps.h"
#include "models/base/values/bytes.h"
#include "models/history/history_rows.h"
#include "models/history/history_thinning.h"
#include "models/history/node_runs.h"
#include "models/history/sample_store.h"

namespace scoreline::history {
namespace {

/// Older builds of SQLite allow only 999 parameters per statement.
constexpr qsizetype rowsPerStatement = 50;
constexpr int marksKept = 1000;

/// `start` ends in VALUES, and `form` is the placeholder list for one row.
void insert(SqlSteps& steps, const QString& start, const QString& form, const QList<QVariantList>& rows)
{
    for (qsizetype first = 0; first < rows.size(); first += rowsPerStatement) {
        const QList<QVariantList> part = rows.mid(first, rowsPerStatement);
        QVariantList values;
        for (const QVariantList& row : part) {
            values += row;
        }
        steps.run(start + QStringList(part.size(), form).join(u','), values);
    }
}

void addSeries(SqlSteps& steps, const QList<QVariantList>& series)
{
    insert(steps, "INSERT OR IGNORE INTO series (server, key_hex) VALUES ", "(?, ?)", series);
}

/// Each row starts with the server and the key.
void insertInSeries(SqlSteps& steps, const QString& table, const QString& columns,
                    const QList<QVariantList>& rows)
{
    insert(steps, "INSERT OR REPLACE INTO " + table + " (series, " + columns + ") VALUES ",
           u'(' + seriesId() + QString(", ?").repeated(columns.count(u',') + 1) + u')', rows);
}

void addMark(SqlSteps& steps, const QVariantList& series, const Mark& mark)
{
    addSeries(steps, {series});
    const QString sameKindClause = " FROM marks WHERE series = " + seriesId() + " AND kind = ?";
    const QVariantList kind = series + QVariantList{mark.kind};
    steps.run("DELETE" + sameKindClause + " AND time_ms < max(?, coalesce((SELECT time_ms" + sameKindClause +
                  " ORDER BY time_ms DESC LIMIT 1 OFFSET ?), 0))",
              kind + QVariantList{storedTime(clampedToNow(mark.time) - sampleRetention)} + kind +
                  QVariantList{marksKept - 2});
    steps.run("INSERT INTO marks VALUES (" + seriesId() + ", ?, ?, coalesce(?, ''), ?)",
              series + QVariantList{storedTime(mark.time), mark.kind, mark.text, mark.members});
}

/// Returns the previous state if it differs. The state is stored so that two samplers add only one mark.
std::optional<QString> changeState(SqlSteps& steps, const QVariantList& series, const QString& state)
{
    const QString before =
        steps.column("SELECT state FROM series WHERE server = ? AND key_hex = ?", series).value(0).toString();
    if (before == state) {
        return std::nullopt;
    }
    steps.run("UPDATE series SET state = ? WHERE server = ? AND key_hex = ?", QVariantList{state} + series);
    return before.isEmpty() ? std::nullopt : std::optional(before);
}

void noteServerRun(SqlSteps& steps, const QString& server, const ServerRun& run)
{
    const QVariantList series{server, wholeServer()};
    addSeries(steps, {series});
    const std::optional<QString> before = changeState(steps, series, hexOf(run.id));
    const QStringList nodes =
        before ? nodesWithNewRuns(QByteArray::fromHex(before->toLatin1()), run.id) : QStringList();
    if (run.id.isEmpty() || !nodes.isEmpty()) {
        addMark(steps, series,
                {run.startedAt, Mark::restart,
                 nodes.value(0).isEmpty()
                     ? tr("The server was restarted, or another took its place.")
                     : tr("The node %1 was restarted, or has become a primary.").arg(nodes.join(", "))});
    }
}

} // namespace

Result<Done> writeRound(Sql& sql, const QString& server, const Round& round)
{
    QList<QVariantList> series;
    QList<QVariantList> samples;
    QList<QVariantList> shapes;
    for (const Reading& reading : round.readings) {
        series.append({server, hexOf(reading.key)});
        samples.append(series.last() + sampleRow(reading.sample));
        if (reading.shape) {
            shapes.append(series.last() + shapeRow(*reading.shape));
        }
    }
    SqlSteps steps(sql);
    addSeries(steps, series);
    insertInSeries(steps, "samples", sampleColumns(), samples);
    insertInSeries(steps, "shapes", shapeColumns(), shapes);
    for (qsizetype index = 0; index < series.size(); ++index) {
        const Reading& reading = round.readings[index];
        const QString encoding = previewText(reading.encoding, 40);
        if (const auto before =
                encoding.isEmpty() ? std::nullopt : changeState(steps, series[index], encoding)) {
            addMark(steps, series[index],
                    {reading.sample.time, Mark::encoding, tr("From %1 to %2.").arg(*before, encoding)});
        }
    }
    if (round.serverRun) {
        noteServerRun(steps, server, *round.serverRun);
    }
    return steps.outcome;
}

Result<Done> writeMark(Sql& sql, const QVariantList& series, const Mark& mark)
{
    SqlSteps steps(sql);
    addMark(steps, series, mark);
    return steps.outcome;
}

} // namespace scoreline::history
