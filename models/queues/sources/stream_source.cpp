#include "models/queues/sources/stream_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/libraries/stream_group.h"
#include "models/queues/records/field_reader.h"

#include <QRegularExpression>

namespace scoreline::queues {
namespace {

/// A stream has no ranks, so a page is read together with all entries before it.
constexpr qint64 maxListedEntries = 1000;

QByteArray fieldsText(const Reply& fields)
{
    QStringList lines;
    for (qsizetype index = 0; index + 1 < fields.size(); index += 2) {
        lines << previewText(fields.at(index).bytes) + ": " +
                     displayText(fields.at(index + 1).bytes.left(maxShownBytes));
    }
    return lines.join(u'\n').toUtf8().left(maxShownBytes);
}

} // namespace

StreamSource::StreamSource(const std::shared_ptr<QueueReader>& reader, const DescribedQueue& queue)
    : JobSource(reader, queue.address, queue.codec, queue.shownLanes()), m_queue(queue),
      m_status(reader, queue, trend())
{
}

Task<QueueStatus> StreamSource::readStatus()
{
    const QueueStatus status = co_await m_status.read();
    m_lag = status.waiting;
    co_return status;
}

Task<Reply> StreamSource::readGroup()
{
    const Command read("XINFO", "GROUPS", address().name);
    const Reply groups = co_await reader().readOne(read);
    co_return groupIn(groups, address());
}

Task<JobPage> StreamSource::readJobs(qsizetype lane, PageRequest request)
{
    const qint64 offset = request.startRank.value_or(request.offset);
    if (offset < 0 || offset >= maxListedEntries || request.count < 1) {
        co_return fail(
            ErrorKind::BadInput,
            tr("Only the first %1 entries of a lane can be listed.").arg(countText(maxListedEntries)),
            tr("Find an entry by its id."));
    }
    const qint64 count = std::min(offset + request.count, maxListedEntries);
    const Reply group = co_await readGroup();
    const Command read =
        lane == PendingEntries
            ? Command("XPENDING", address().name, address().group, "-", "+", count)
            : Command("XRANGE", address().name, QByteArray('(' + group.field("last-delivered-id").bytes), "+",
                      "COUNT", count);
    const Reply rows = co_await reader().readOne(read);
    const qint64 total =
        lane == PendingEntries ? group.field("pending").integer : m_lag.value_or(maxListedEntries);
    JobPage page{.total = rows.size() < count ? rows.size() : std::max(total, count), .offset = offset};
    for (qsizetype index = offset; index < rows.size(); ++index) {
        page.jobs.append(lane == PendingEntries ? pendingJobOf(rows.at(index), reader().realNow())
                                                : undeliveredJobOf(rows.at(index)));
        if (request.withContent && lane == UndeliveredEntries) {
            page.jobs.last().excerpt = jsonOfPairs(rows.at(index).at(1));
        }
    }
    co_return co_await withExcerpts(page);
}

Task<Job> StreamSource::readJob(QByteArray id)
{
    static const QRegularExpression entryId(R"(^\d{1,19}-\d{1,19}\z)");
    if (!QString::fromLatin1(id).contains(entryId)) {
        co_return fail(ErrorKind::BadInput,
                       tr("\"%1\" is not the id of a stream entry.").arg(previewText(id, 60)),
                       tr("Give one such as 1700000000000-0."));
    }
    const Reply group = co_await readGroup();
    ReadBatch batch;
    batch.request("entry", Command("XRANGE", address().name, id, id));
    batch.request("undelivered",
                  Command("XRANGE", address().name, QByteArray('(' + group.field("last-delivered-id").bytes),
                          id, "COUNT", 1));
    batch.request("pending", Command("XPENDING", address().name, address().group, id, id, 1));
    const BatchReplies replies = co_await reader().read(batch);
    co_await replies.checkAll();
    const Reply& entry = replies.at("entry").at(0);
    const double now = reader().realNow();
    Job job{.id = id, .why = tr("The stream has no such entry. It may have been trimmed or deleted.")};
    if (replies.at("pending").size() > 0) {
        job = pendingJobOf(replies.at("pending").at(0), now);
        job.isOrphan = entry.isNil();
        job.why = tr("It was delivered to the consumer %1 %2, and has not been acknowledged.")
                      .arg(job.owner, relativeTime(*job.claimedAt, now));
        if (job.isOrphan) {
            job.why += u' ' + tr("The entry itself has been trimmed or deleted.");
        }
    } else if (!entry.isNil() && replies.at("undelivered").size() > 0) {
        job = undeliveredJobOf(entry);
        const QueueStatus status = co_await readStatus();
        job.why = (QStringList{tr("No consumer of the group has read it yet.")} + status.obstacles +
                   status.unknowns)
                      .join(u' ');
    } else if (!entry.isNil()) {
        job.state = JobState::Done;
        job.why = tr("The group has read past it, and it is not pending.");
    }
    if (!entry.isNil()) {
        job.payload = fieldsText(entry.at(1));
        job.data = entry.byteCount() <= maxShownBytes ? jsonOfPairs(entry.at(1)) : QByteArray();
    }
    if (const std::optional<double> added = timeOfEntry(id); added && job.state != JobState::Missing) {
        job.events.append({*added, tr("added")});
    }
    if (job.claimedAt) {
        job.events.append({*job.claimedAt, tr("delivered to %1").arg(job.owner)});
    }
    co_return job;
}

} // namespace scoreline::queues
