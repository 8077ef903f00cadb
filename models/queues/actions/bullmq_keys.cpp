#include "models/queues/actions/bullmq_keys.h"

#include "models/base/values/bytes.h"
#include "models/queues/records/job_snapshot.h"

namespace scoreline::queues {
namespace {

/// The libraries for other languages write their own, lower numbers.
constexpr int newestKnownBullMq = 6;
constexpr qint64 priorityStep = 4'294'967'296;

} // namespace

Task<Done> BullMqKeys::read(Client& client)
{
    const QList<Command> reads{Command("HMGET", key("meta"), "version", "paused", "opts.maxLenEvents"),
                               Command("GET", key("pc")), Command("EXISTS", key("meta-paused"))};
    const QList<Reply> replies = co_await client.callAll(reads);
    const QByteArray& version = replies[0].at(0).bytes;
    m_majorVersion = version.mid(version.indexOf(':') + 1).split('.').first().toInt();
    if (!version.isEmpty() && (!version.startsWith("bullmq:") || m_majorVersion > newestKnownBullMq)) {
        co_return fail(ErrorKind::BadInput,
                       tr("This queue is written by %1, whose layout Scoreline does not know.")
                           .arg(previewText(version, 40)),
                       tr("Nothing was written. It knows BullMQ up to version %1.").arg(newestKnownBullMq));
    }
    if (replies[2].integer == 1) {
        co_return fail(ErrorKind::Conflict, tr("Bull has paused this queue, which BullMQ uses too."),
                       tr("Nothing was written. Resume it with Bull."));
    }
    m_isPaused = !replies[0].at(1).isNil();
    m_maxEvents =
        replies[0].at(2).isNil() ? "10000" : QByteArray::number(wholeNumber(replies[0].at(2).score()));
    m_hasPrioritizedSet = !version.isEmpty() || !replies[1].isNil();
    // An earlier batch may still be on its way.
    m_turn = std::max(m_turn, wholeNumber(replies[1].score()));
    m_waitingList = key(m_isPaused && !pausesInPlace() ? "paused" : "wait");
    m_events = key("events");
    co_return Done{};
}

QList<Guard> BullMqKeys::guards() const
{
    Guard guard = Guard::is(Command("HEXISTS", key("meta"), "paused"), m_isPaused ? 1 : 0);
    guard.pauseLists = {key("wait"), key("paused")};
    return {guard};
}

QList<Command> BullMqKeys::enqueue(const QByteArray& id, double priority, bool isFirst)
{
    if (priority == 0) {
        return {Command(isFirst ? "RPUSH" : "LPUSH", m_waitingList, id)};
    }
    // If a producer takes the same turn meanwhile, the two jobs only tie.
    const double score = priority * priorityStep + static_cast<double>(++m_turn % priorityStep);
    return {Command("INCR", key("pc")), Command("ZADD", key("prioritized"), score, id)};
}

QList<Command> BullMqKeys::wakeUp() const
{
    return m_isPaused ? QList<Command>() : QList<Command>{Command("ZADD", key("marker"), 0, 0)};
}

Command BullMqKeys::event(const char* name, const QList<QByteArray>& fields, bool trims) const
{
    static const QList<QByteArray> words{"XADD", "MAXLEN", "~", "*", "event"};
    return Command((trims ? QList<QByteArray>{words[0], m_events, words[1], words[2], m_maxEvents, words[3],
                                              words[4], name}
                          : QList<QByteArray>{words[0], m_events, words[3], words[4], name}) +
                   fields);
}

} // namespace scoreline::queues
