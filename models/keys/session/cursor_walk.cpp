#include "models/keys/session/cursor_walk.h"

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

CursorWalk::CursorWalk(Command start, QByteArray glob)
    : m_start(std::move(start)), m_glob(std::move(glob)),
      m_perStep(m_start.name() == "SCAN" ? namesPerStep : initialCountWithinKey, namesPerStep)
{
}

CursorWalk CursorWalk::overMembers(const QByteArray& key, qint64 size)
{
    CursorWalk walk(Command("ZSCAN", key), "*");
    walk.m_namesLeft = size * maxGrowth + growthAlwaysAllowed;
    return walk;
}

CursorWalk CursorWalk::overFields(const QByteArray& hash, const QByteArray& glob)
{
    return {Command("HSCAN", hash), glob};
}

CursorWalk CursorWalk::overKeys(const QByteArray& glob)
{
    return {Command("SCAN"), glob};
}

Task<QList<Member>> CursorWalk::step(Session& session)
{
    if (m_cursor == "0") {
        co_await checkSlotsStayed(session);
    }
    MemberSizes& sizes = session.sizes;
    const QList<Command> walked{m_start};
    co_await sizes.measureFor(walked);
    Command read = m_start;
    const qint64 count = m_perStep.count();
    read.add(m_cursor, "COUNT",
             m_start.name() == "SCAN" ? count : sizes.stepOf(m_start.arguments().at(1), count));
    if (m_glob != "*") {
        read.add("MATCH", m_glob);
    }
    const Reply reply = co_await sizes.read(read);
    if (m_start.name() == "SCAN" && !session.client.server().knowsAllPrimaries) {
        co_return fail(ErrorKind::CommandDenied,
                       tr("%1 has no permission to list the cluster's nodes, so some keys cannot be found.")
                           .arg(session.client.endpoint().userName()),
                       tr("Ask for the ACL rule +cluster|slots."));
    }
    const QByteArray before = std::exchange(m_cursor, reply.at(0).bytes);
    m_isFinished = m_cursor == "0";
    if (!m_isFinished && (m_cursor == before || m_cursor.isEmpty())) {
        co_return fail(ErrorKind::ServerRefused, tr("The server's scan cursor does not advance."),
                       tr("Connect to the server itself, not through a proxy."));
    }
    const Reply& items = reply.at(1);
    const bool hasScores = m_start.name() == "ZSCAN";
    const qsizetype stride = m_start.name() == "SCAN" ? 1 : 2;
    m_perStep.adaptTo(items.byteCount() * stride / std::max<qsizetype>(items.size(), 1));
    QList<Member> found;
    for (qsizetype index = 0; index < items.size(); index += stride) {
        if (isNew(items.at(index).bytes)) {
            found.append({items.at(index).bytes, hasScores ? items.at(index + 1).score().value_or(0) : 0});
        }
    }
    if (m_namesLeft && (*m_namesLeft -= items.size() / stride) < 0 && !m_isFinished) {
        co_return fail(ErrorKind::Conflict, tr("The set is growing faster than it can be read."),
                       tr("Try again when there are fewer writes to it."));
    }
    if (m_isFinished) {
        co_await checkSlotsStayed(session);
    }
    co_return found;
}

Task<Done> CursorWalk::checkSlotsStayed(Session& session)
{
    if (m_start.name() == "SCAN") {
        co_await m_resharding.read(session.client);
    }
    if (m_resharding.haveSlotsMoved()) {
        co_return fail(ErrorKind::Conflict,
                       tr("The cluster moved slots during the scan, so some keys may have been missed."),
                       tr("Run it again once the resharding has ended."));
    }
    co_return Done{};
}

bool CursorWalk::isNew(const QByteArray& whole)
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
    QList<QByteArray> names;
    names.reserve(members.size());
    for (const Member& member : members) {
        names.append(member.name);
    }
    return names;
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
