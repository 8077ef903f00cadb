#include "models/keys/session/full_scan.h"

#include <QCryptographicHash>

namespace scoreline::inline keys {
namespace {

constexpr int namesPerStep = 500;
/// Members and the values of a hash can be large.
constexpr int initialCountWithinKey = 8;
constexpr qsizetype namesRemembered = 4096;
/// A longer name is remembered by its digest.
constexpr qsizetype maxNameLengthRemembered = 1024;
constexpr qint64 maxGrowth = 10;
constexpr qint64 growthAlwaysAllowed = 100'000;
constexpr qint64 sampledRuns = 10;

} // namespace

FullScan::FullScan(CursorWalk walk)
    : m_walk(std::move(walk)), m_perStep(isOverKeys() ? namesPerStep : initialCountWithinKey, namesPerStep)
{
}

FullScan FullScan::overMembers(const QByteArray& key, qint64 size)
{
    FullScan walk(CursorWalk(Command("ZSCAN", key)));
    walk.m_namesLeft = size * maxGrowth + growthAlwaysAllowed;
    return walk;
}

FullScan FullScan::overFields(const QByteArray& hash, const QByteArray& glob)
{
    return FullScan(CursorWalk(Command("HSCAN", hash), glob));
}

FullScan FullScan::overKeys(const QByteArray& glob)
{
    return FullScan(CursorWalk::overKeys(glob));
}

Task<QList<Member>> FullScan::step(Session& session)
{
    if (m_walk.isAtStart()) {
        co_await checkSlotsStayed(session);
    }
    MemberSizes& sizes = session.sizes;
    const QList<Command> walked{m_walk.scan()};
    co_await sizes.measureFor(walked);
    const qint64 count =
        isOverKeys() ? m_perStep.count() : sizes.stepOf(m_walk.scan().arguments().at(1), m_perStep.count());
    const Reply reply = co_await sizes.read(m_walk.nextCommand(count));
    if (isOverKeys() && !session.client.server().knowsAllPrimaries) {
        co_return fail(ErrorKind::CommandDenied,
                       tr("%1 has no permission to list the cluster's nodes, so some keys cannot be found.")
                           .arg(session.client.endpoint().userName()),
                       tr("Ask for the ACL rule +cluster|slots."));
    }
    co_await m_walk.advance(reply);
    const Reply& items = reply.at(1);
    const bool hasScores = m_walk.scan().name() == "ZSCAN";
    const qsizetype stride = isOverKeys() ? 1 : 2;
    m_perStep.adaptTo(items.byteCount() * stride / std::max<qsizetype>(items.size(), 1));
    QList<Member> found;
    for (qsizetype index = 0; index < items.size(); index += stride) {
        if (isNew(items.at(index).bytes)) {
            found.append({items.at(index).bytes, hasScores ? items.at(index + 1).score().value_or(0) : 0});
        }
    }
    if (m_namesLeft && (*m_namesLeft -= items.size() / stride) < 0 && !isFinished()) {
        co_return fail(ErrorKind::Conflict, tr("The set is growing faster than it can be read."),
                       tr("Try again when there are fewer writes to it."));
    }
    if (isFinished()) {
        co_await checkSlotsStayed(session);
    }
    co_return found;
}

Task<Done> FullScan::checkSlotsStayed(Session& session)
{
    if (isOverKeys()) {
        co_await m_resharding.read(session.client);
    }
    if (m_resharding.haveSlotsMoved()) {
        co_return fail(ErrorKind::Conflict,
                       tr("The cluster moved slots during the scan, so some keys may have been missed."),
                       tr("Run it again once the resharding has ended."));
    }
    co_return Done{};
}

bool FullScan::isNew(const QByteArray& whole)
{
    const QByteArray name = whole.size() > maxNameLengthRemembered
                                ? QCryptographicHash::hash(whole, QCryptographicHash::Sha1)
                                : whole;
    if (m_recent.contains(name) || m_earlier.contains(name)) {
        return false;
    }
    if (m_recent.size() >= namesRemembered) {
        m_earlier = std::exchange(m_recent, {});
    }
    m_recent.insert(name);
    return true;
}

QList<QByteArray> namesOf(const QList<Member>& members)
{
    return mapped(members, &Member::name);
}

ProgressControl withEstimatedTotal(ProgressControl control)
{
    if (control.onProgress) {
        control.onProgress = [show = control.onProgress](Progress progress) {
            if (progress.total && progress.done > *progress.total) {
                progress.total.reset();
            }
            show(progress);
        };
    }
    return control;
}

Task<QList<Member>> sampleMembers(Session& session, QByteArray key, qint64 size, qint64 count)
{
    count = session.sizes.fitting(key, count);
    const qint64 runs = size <= count ? 1 : std::min(sampledRuns, count);
    const qint64 length = count / runs;
    QList<Command> reads;
    for (qint64 run = 0; run < runs; ++run) {
        const qint64 first = runs == 1 ? 0 : (size - length) * run / (runs - 1);
        reads.append(Command("ZRANGE", key, first, first + length - 1, "WITHSCORES"));
    }
    const QList<Reply> replies = co_await session.sizes.readAll(reads);
    QList<Member> members;
    for (const Reply& reply : replies) {
        members += membersOf(reply);
    }
    co_return members;
}

} // namespace scoreline::inline keys
