#include "models/transfer/member_export.h"

#include "models/transfer/member_lines.h"

#include <QSaveFile>

#include <algorithm>

namespace scoreline {
namespace {

constexpr qint64 firstPageRows = 16;
constexpr qint64 fewestPageRows = 2;
constexpr qint64 mostPageRows = 2'000;
constexpr qint64 pageBytes = 2LL * 1024 * 1024;

/// Walks a range by rank. Each page must begin with a member that is already behind the walk: one ZRANGE is
/// atomic, so that proves that nothing lies between two pages, however the ranks have shifted.
class RankWalk {
public:
    RankWalk(ScoreRange range, qint64 below) : m_range(range), m_start(std::max<qint64>(below - 1, 0)) {}

    [[nodiscard]] bool isFinished() const { return m_finished; }
    [[nodiscard]] Command nextRead(const QByteArray& key) const
    {
        return Command("ZRANGE", key, m_start, m_start + m_rows - 1, "WITHSCORES");
    }

    /// The page's members that are new and in range.
    QList<Member> take(const Reply& reply)
    {
        QList<Member> page = membersOf(reply);
        if (m_start > 0 && (page.isEmpty() || !isBehind(page.first()))) {
            m_start = std::max<qint64>(m_start - m_stepBack, 0);
            m_stepBack *= 2;
            m_ranksShift = true;
            return {};
        }
        m_finished = page.size() < m_rows || page.last().score > m_range.to;
        m_start += page.size() - (m_ranksShift ? std::max<qint64>(page.size() / 8, 1) : 1);
        m_stepBack = firstPageRows;
        const qint64 rowsThatFit = pageBytes * page.size() / std::max<qint64>(reply.byteCount(), 1);
        m_rows = std::clamp(std::min(m_rows * 4, rowsThatFit), fewestPageRows, mostPageRows);

        page.removeIf([&](const Member& member) { return isBehind(member) || member.score > m_range.to; });
        if (!page.isEmpty()) {
            m_last = page.last();
        }
        return page;
    }

private:
    [[nodiscard]] bool isBehind(const Member& member) const
    {
        if (!m_last) {
            return member.score < m_range.from;
        }
        return member.score == m_last->score ? member.name <= m_last->name : member.score < m_last->score;
    }

    ScoreRange m_range;
    qint64 m_start;
    qint64 m_rows = firstPageRows;
    qint64 m_stepBack = firstPageRows;
    std::optional<Member> m_last;
    bool m_ranksShift = false;
    bool m_finished = false;
};

QByteArray linesOf(const QList<Member>& members, const ExportRequest& request)
{
    const auto line = request.format == ExportFormat::Csv ? csvLine : jsonLine;
    QByteArray lines;
    for (const Member& member : members) {
        lines += line(member, request.facts.timeOf(member.score));
    }
    return lines;
}

Failure unwritable(const QSaveFile& file)
{
    return fail(ErrorKind::Storage,
                tr("%1 could not be written: %2.").arg(file.fileName(), file.errorString()),
                tr("Choose another place, or make room there."));
}

Task<Done> append(QSaveFile& file, QByteArray chunk)
{
    if (file.write(chunk) != chunk.size()) {
        co_return unwritable(file);
    }
    co_return Done{};
}

Task<Batch> exportPage(Session& session, const ExportRequest& request, const ExportSink& sink, RankWalk& walk,
                       qint64& written)
{
    const Reply reply = co_await session.client.call(walk.nextRead(request.facts.key));
    const QList<Member> members = walk.take(reply);
    if (!members.isEmpty()) {
        co_await sink(linesOf(members, request));
    }
    written += members.size();
    co_return Batch{.handled = members.size(), .isLast = walk.isFinished()};
}

} // namespace

Task<qint64> exportMembers(Session& session, ExportRequest request, ExportSink sink, Steering steering)
{
    const QByteArray key = request.facts.key;
    if (request.range.from > request.range.to) {
        co_return fail(ErrorKind::BadInput, tr("The range ends before it starts."),
                       tr("Give the earlier end first."));
    }
    const QList<Command> counts{Command("ZCOUNT", key, "-inf", exclusiveBound(request.range.from)),
                                Command("ZCOUNT", key, request.range.from, request.range.to)};
    const QList<Reply> counted = co_await session.client.callAll(counts);
    if (request.format == ExportFormat::Csv) {
        co_await sink(csvHeader());
    }
    qint64 written = 0;
    RankWalk walk(request.range, counted[0].integer);
    const NextBatch nextPage = [&] { return exportPage(session, request, sink, walk, written); };
    const Ending ending = co_await runBatches(counted[1].integer, steering, nextPage);
    if (ending.stopped) {
        co_return fail(ErrorKind::Stopped, tr("The export was stopped, and no file was written."));
    }
    co_return written;
}

Task<qint64> exportToFile(Session& session, ExportRequest request, QString path, Steering steering)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly)) {
        co_return unwritable(file);
    }
    const ExportSink sink = [&file](const QByteArray& chunk) { return append(file, chunk); };
    const qint64 written = co_await exportMembers(session, request, sink, steering);
    if (!file.commit()) {
        co_return unwritable(file);
    }
    co_return written;
}

} // namespace scoreline
