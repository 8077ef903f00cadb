#include "models/keys/import_export/member_export.h"

#include "models/base/async/background.h"
#include "models/base/store/output_file.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/import_export/member_lines.h"
#include "models/keys/import_export/member_sorter.h"
#include "models/keys/import_export/rank_walk.h"
#include "models/keys/session/full_scan.h"

namespace scoreline::inline keys {
namespace {

/// A range with no more than this share of the set is cheaper to read twice than the set is to scan.
constexpr qint64 narrowRangeOneIn = 10;
constexpr qsizetype membersCheckedAfterwards = 16;

using Sorter = std::shared_ptr<MemberSorter>;

Failure stopped()
{
    return fail(ErrorKind::Stopped, tr("The export was stopped, and no file was written."));
}

/// Reads the members to export into a sorter.
class ExportReader {
public:
    ExportReader(Session& session, const ExportRequest& request, ProgressControl control)
        : m_session(session), m_key(request.facts.key), m_range(request.range),
          m_control(withEstimatedTotal(std::move(control)))
    {
    }

    Task<Sorter> read()
    {
        const Counts counts = co_await count();
        if (counts.members == 0) {
            co_return fail(ErrorKind::BadInput, tr("%1 does not exist.").arg(previewText(m_key)),
                           tr("Nothing was exported. Check the name and the database."));
        }
        if (counts.inRange * narrowRangeOneIn <= counts.members) {
            const size_t first = co_await walkRange(counts);
            const size_t second = co_await walkRange(counts);
            const Counts after = co_await count();
            if (first == second && m_found == after.inRange && 2 * after.members >= counts.members) {
                co_return m_sorter;
            }
        }
        co_await scanSet(counts);
        co_return m_sorter;
    }

private:
    struct Counts {
        qint64 members = 0;
        qint64 belowRange = 0;
        qint64 inRange = 0;
    };

    Task<Counts> count()
    {
        const QList<Command> reads{Command("ZCARD", m_key),
                                   Command("ZCOUNT", m_key, "-inf", exclusiveBound(m_range.from)),
                                   Command("ZCOUNT", m_key, m_range.from, m_range.to)};
        const QList<Reply> replies = co_await m_session.client.callAll(reads);
        co_return Counts{replies[0].integer, replies[1].integer, replies[2].integer};
    }

    /// Returns a hash of the members read. If two walks agree, the range did not change.
    Task<size_t> walkRange(Counts counts)
    {
        RankWalk walk(m_range, counts.belowRange);
        size_t hash = 0;
        const NextBatch next = [&] { return nextPage(walk, hash); };
        co_await collect(counts.inRange, next);
        co_return hash;
    }

    Task<Batch> nextPage(RankWalk& walk, size_t& hash)
    {
        const QList<Member> page = walk.take(co_await m_session.client.call(walk.nextRead(m_key)));
        for (const Member& member : page) {
            hash = qHashMulti(hash, member.name, member.score);
        }
        co_await keep(page);
        co_return Batch{.handled = page.size(), .isLast = walk.isFinished()};
    }

    /// ZSCAN returns every member that is present throughout, even if rescored. But it ends silently if the
    /// key is deleted.
    Task<Done> scanSet(Counts before)
    {
        FullScan walk = FullScan::overMembers(m_key, before.members);
        const NextBatch next = [&] { return nextStep(walk); };
        co_await collect(before.inRange, next);
        QList<Command> reads{Command("ZCARD", m_key)};
        for (const QByteArray& name : std::as_const(m_firstNames)) {
            reads.append(Command("ZSCORE", m_key, name));
        }
        const QList<Reply> replies = co_await m_session.client.callAll(reads);
        const qint64 after = replies.first().integer;
        const bool isReplaced = m_firstNames.size() == membersCheckedAfterwards &&
                                std::all_of(replies.begin() + 1, replies.end(), std::mem_fn(&Reply::isNil));
        const bool wasCutShort = 10 * m_scanned < 9 * std::min(before.members, after);
        if (isReplaced || wasCutShort || 2 * after < before.members) {
            co_return fail(ErrorKind::Conflict,
                           tr("%1 was deleted, replaced or mostly emptied during the export. It had %2, and "
                              "now has %3.")
                               .arg(previewText(m_key), membersText(before.members), countText(after)),
                           tr("No file was written. Export it again."));
        }
        co_return Done{};
    }

    Task<Batch> nextStep(FullScan& walk)
    {
        QList<Member> members = co_await walk.step(m_session);
        m_scanned += members.size();
        m_firstNames += namesOf(members.mid(0, membersCheckedAfterwards - m_firstNames.size()));
        members.removeIf([this](const Member& member) { return !m_range.contains(member.score); });
        co_await keep(members);
        co_return Batch{.handled = members.size(), .isLast = walk.isFinished()};
    }

    Task<Done> collect(qint64 expected, NextBatch next)
    {
        m_sorter = std::make_shared<MemberSorter>();
        m_found = 0;
        const BatchOutcome ending = co_await runBatches(expected, m_control, next);
        co_return ending.stopped ? Result<Done>(stopped()) : Done{};
    }

    Task<Done> keep(QList<Member> members)
    {
        m_found += members.size();
        m_sorter->add(members);
        if (!m_sorter->isFull()) {
            co_return Done{};
        }
        const std::function<Result<Done>()> spill = [sorter = m_sorter] { return sorter->spill(); };
        co_return co_await runInBackground(spill);
    }

    Session& m_session;
    QByteArray m_key;
    ScoreRange m_range;
    ProgressControl m_control;
    /// Shared with the thread that sorts, which may outlive an export that is dropped.
    Sorter m_sorter;
    qint64 m_found = 0;
    qint64 m_scanned = 0;
    QList<QByteArray> m_firstNames;
};

struct Lines {
    QByteArray text;
    qint64 count = 0;
};

Task<Lines> nextLines(const Sorter& sorter, const ExportRequest& request)
{
    return runInBackground<Lines>([sorter, request] {
        return sorter->next().map([&](const QList<Member>& members) {
            const auto line = request.format == ExportFormat::Csv ? csvLine : jsonLine;
            Lines lines{.count = members.size()};
            for (const Member& member : members) {
                lines.text += line(member, request.facts.timeOf(member.score));
            }
            return lines;
        });
    });
}

Task<Done> append(OutputFile& file, QByteArray chunk)
{
    co_return file.write(chunk);
}

} // namespace

Task<qint64> exportMembers(Session& session, ExportRequest request, ExportSink sink, ProgressControl control)
{
    if (request.range.from > request.range.to) {
        co_return fail(ErrorKind::BadInput, tr("The range ends before it starts."),
                       tr("Give the earlier end first."));
    }
    ExportReader reader(session, request, control);
    const Sorter sorter = co_await reader.read();
    if (request.format == ExportFormat::Csv) {
        co_await sink(csvHeader());
    }
    qint64 written = 0;
    while (!control.stop.stop_requested()) {
        const Lines lines = co_await nextLines(sorter, request);
        if (lines.count == 0) {
            co_return written;
        }
        co_await sink(lines.text);
        written += lines.count;
    }
    co_return stopped();
}

Task<qint64> exportToFile(Session& session, ExportRequest request, QString path, ProgressControl control)
{
    OutputFile file(path);
    co_await file.open();
    const ExportSink sink = [&file](const QByteArray& chunk) { return append(file, chunk); };
    const qint64 written = co_await exportMembers(session, request, sink, control);
    co_await file.commit();
    co_return written;
}

} // namespace scoreline::inline keys
