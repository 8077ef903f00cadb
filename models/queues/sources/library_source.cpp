#include "models/queues/sources/library_source.h"

#include "models/base/values/number_text.h"
#include "models/queues/status/library_code.h"

namespace scoreline::queues {
namespace {

constexpr qsizetype rememberedBytes = qsizetype{32} * 1024 * 1024;
constexpr qsizetype bytesPerRememberedMember = 200;

} // namespace

LibrarySource::LibrarySource(const std::shared_ptr<QueueReader>& reader, const DescribedQueue& queue)
    : JobSource(reader, queue.address, queue.codec, queue.shownLanes()), m_queue(queue),
      m_status(reader, queue, trend()), m_members(rememberedBytes)
{
}

Task<QueueStatus> LibrarySource::readStatus()
{
    return m_status.read();
}

Task<DescribedQueue> LibrarySource::describe()
{
    co_await findBackingKeys();
    co_return m_queue;
}

void LibrarySource::noteFound(const FoundJob& job)
{
    remember(job.id, job.item);
}

Task<QList<JobSnapshot>> LibrarySource::loadDetails(QList<JobSnapshot> snapshots, Depth depth)
{
    snapshots = co_await m_queue.code->resolveIds(reader(), m_queue, snapshots);
    co_return co_await readRecords(reader(), m_queue, snapshots, depth);
}

Task<Done> LibrarySource::findBackingKeys()
{
    // NOLINTNEXTLINE(modernize-loop-convert): the list may be copied while this waits.
    for (qsizetype index = 0; index < m_queue.lanes.size(); ++index) {
        Result<QList<QByteArray>> names;
        if (m_queue.lanes[index].isPerWorker()) {
            names = co_await attempt(readNames(reader(), m_queue.key(m_queue.library->workersKey)));
        } else if (!m_queue.lanes[index].isShared() && address().isInstallation()) {
            names = co_await attempt(readQueueNames(reader(), address()));
        } else {
            continue;
        }
        m_queue.lanes[index].setNames(address(), names);
    }
    co_return Done{};
}

ReadBatch LibrarySource::sizeReads() const
{
    ReadBatch batch;
    for (const LibraryLane& lane : m_queue.lanes) {
        for (const BackingKey& backingKey : lane.backingKeys) {
            batch.request("size " + backingKey.key, backingKey.readSize());
        }
    }
    return batch;
}

Task<JobPage> LibrarySource::readJobs(qsizetype lane, PageRequest request)
{
    if (lane < 0 || lane >= m_queue.lanes.size()) {
        co_return fail(ErrorKind::BadInput, tr("This queue has no such lane."));
    }
    JobPage page;
    QList<BackingKeyItem> items;
    if (const std::optional<QByteArray> key = m_queue.lanes[lane].shown.key) {
        // A permission probe: its denial is cached, whereas the page's own reads would be denied every time.
        co_await reader().readOne(Command("ZCOUNT", *key, 0, 0));
        const MemberPage members = co_await readMembers(lane, request);
        page = {.total = members.inRange, .offset = members.offset};
        for (const MemberRow& row : members.rows) {
            items.append({*key, row.member.name, row.member.score, row.rank});
        }
    } else {
        items = co_await readListed(lane, request, page);
    }
    QList<JobSnapshot> snapshots =
        mapped(items, [&](const BackingKeyItem& item) { return rememberedSnapshotOf(lane, item); });
    snapshots = co_await loadDetails(snapshots, request.withContent ? Depth::Content : Depth::Row);
    for (const JobSnapshot& snapshot : std::as_const(snapshots)) {
        page.jobs.append(snapshot.job);
    }
    co_return co_await withExcerpts(page);
}

Task<QList<BackingKeyItem>> LibrarySource::readListed(qsizetype lane, PageRequest request, JobPage& page)
{
    if (request.startRank.value_or(request.offset) < 0 || request.count < 1 || request.count > maxPageRows) {
        co_return fail(ErrorKind::BadInput, tr("The requested rows are out of range."),
                       tr("Request 1 to %1 rows, starting at row 0 or later.").arg(countText(maxPageRows)));
    }
    co_await findBackingKeys();
    const QList<BackingKey> backingKeys = m_queue.lanes[lane].backingKeys;
    ReadBatch batch;
    for (const BackingKey& backingKey : backingKeys) {
        batch.request("size " + backingKey.key, backingKey.readSize());
    }
    const BatchReplies results = co_await reader().read(batch);
    page.total = co_await sizeOf(lane, results);
    page.offset = request.offset;
    if (request.startRank) {
        page.offset =
            std::max<qint64>(request.reversed ? page.total - 1 - *request.startRank : *request.startRank, 0);
    }
    const qint64 count = std::clamp<qint64>(page.total - page.offset, 0, request.count);
    qint64 first = request.reversed ? page.total - page.offset - count : page.offset;

    QList<BackingKeySlice> slices;
    for (const BackingKey& backingKey : backingKeys) {
        const qint64 from = std::max<qint64>(first, 0);
        const qint64 to = std::min(first + count, sizeOf(backingKey, results));
        if (from < to) {
            slices.append({backingKey, from, to - from});
        }
        first -= sizeOf(backingKey, results);
    }
    QList<BackingKeyItem> items = co_await readSlices(reader(), slices);
    if (request.reversed) {
        std::reverse(items.begin(), items.end());
    }
    co_return items;
}

JobSnapshot LibrarySource::rememberedSnapshotOf(qsizetype lane, const BackingKeyItem& item)
{
    const JobSnapshot snapshot = snapshotOf(m_queue, lane, item);
    remember(snapshot.job.id, item);
    return snapshot;
}

QByteArray LibrarySource::idOf(qsizetype lane, const QByteArray& member)
{
    return rememberedSnapshotOf(lane, {m_queue.lanes[lane].backingKeys.first().key, member}).job.id;
}

void LibrarySource::remember(const QByteArray& id, const BackingKeyItem& item)
{
    if (id != item.member) {
        m_members.insert(id, new BackingKeyItem{item.key, item.member},
                         item.member.size() + bytesPerRememberedMember);
    }
}

Result<qint64> LibrarySource::sizeOf(qsizetype lane, const BatchReplies& results) const
{
    if (m_queue.lanes[lane].failure) {
        return fail(*m_queue.lanes[lane].failure);
    }
    qint64 size = 0;
    for (const BackingKey& backingKey : m_queue.lanes[lane].backingKeys) {
        if (const std::optional<Error> failure = results.failure("size " + backingKey.key)) {
            return fail(*failure);
        }
        size += sizeOf(backingKey, results);
    }
    return size;
}

qint64 LibrarySource::sizeOf(const BackingKey& backingKey, const BatchReplies& results)
{
    return results.count("size " + backingKey.key).value_or(0);
}

} // namespace scoreline::queues
