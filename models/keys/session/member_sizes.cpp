#include "models/keys/session/member_sizes.h"

#include "models/base/values/number_text.h"
#include "models/server/redis/wire_format.h"

namespace scoreline::inline keys {
namespace {

/// MEMORY USAGE is exact for a key with at most this many members.
constexpr qint64 membersMeasured = 1000;
constexpr qsizetype maxKeysKept = 20'000;
/// An average this high may hide a few far larger members.
constexpr qint64 highAverage = qint64{16} * 1024;
constexpr qsizetype firstEndsAtOnce = 8;
constexpr qsizetype maxEndsAtOnce = 64;
constexpr auto sizeLifetime = 30s;
/// MEMORY USAGE is cheap to repeat, so a key is readable again soon after its large members are removed.
constexpr auto tooLargeLifetime = 1s;
constexpr auto largeReplyLifetime = 1min;

/// The command that counts the members that this one reads, or nullptr if it reads none.
const char* counterFor(const Command& command)
{
    static const QHash<QByteArray, const char*> counters{
        {"ZRANGE", "ZCARD"}, {"ZSCAN", "ZCARD"}, {"LRANGE", "LLEN"}, {"HSCAN", "HLEN"}, {"SSCAN", "SCARD"}};
    return counters.value(command.arguments().first());
}

const QByteArray& keyOf(const Command& read)
{
    return read.arguments().at(1);
}

bool isScan(const Command& read)
{
    return read.arguments().first().endsWith("SCAN");
}

qint64 membersAskedBy(const Command& read)
{
    const QList<QByteArray>& words = read.arguments();
    if (isScan(read)) {
        return words.value(words.lastIndexOf("COUNT") + 1).toLongLong();
    }
    if (const qsizetype limit = words.indexOf("LIMIT", 4); limit >= 0) {
        return words.value(limit + 2).toLongLong();
    }
    return words.value(3).toLongLong() - words.value(2).toLongLong() + 1;
}

qint64 membersIn(const Reply& reply, const Command& read)
{
    if (isScan(read)) {
        return reply.at(1).size() / (read.arguments().first() == "SSCAN" ? 1 : 2);
    }
    return reply.size() / (read.arguments().last() == "WITHSCORES" ? 2 : 1);
}

bool isOverLimit(const Result<QList<Result<Reply>>>& replies)
{
    return !replies && replies.error().detail == ErrorDetail::ReplyTooLarge;
}

qint64 countThatFits(qint64 wanted, std::optional<qint64> total, qint64 each, qint64 maxBytes)
{
    return total && *total <= maxBytes ? wanted
                                       : std::min(wanted, std::max<qint64>(maxBytes / (each + 1), 1));
}

} // namespace

Error tooLargeToSample()
{
    return {
        ErrorKind::BadInput,
        tr("The key is too large to sample: it has members of over %1, and Redis cannot send part of one.")
            .arg(byteSizeText(maxBytesPerRead)),
        tr("Store large values in separate keys, and only their ids in the set.")};
}

MemberSizes::MemberSizes(ServerSession& session) : m_session(session), m_sizes(maxKeysKept) {}

Task<Done> MemberSizes::measure(QList<QByteArray> sortedSets)
{
    QList<Command> reads =
        mapped(sortedSets, [](const QByteArray& key) { return Command("ZRANGE", key, 0, 0); });
    return measureFor(std::move(reads));
}

Task<Done> MemberSizes::measureFor(QList<Command> reads)
{
    QSet<QByteArray> seen;
    QList<Command> unmeasured;
    QList<Command> probes;
    const bool asksMemory = !m_session.permissions.isReadDeniedRecently("MEMORY USAGE");
    for (const Command& read : std::as_const(reads)) {
        if (counterFor(read) == nullptr || !sizeOf(keyOf(read)).validUntil.hasExpired() ||
            seen.contains(keyOf(read))) {
            continue;
        }
        seen.insert(keyOf(read));
        unmeasured.append(read);
        probes.append(Command(counterFor(read), keyOf(read)));
        if (asksMemory) {
            probes.append(Command("MEMORY", "USAGE", keyOf(read), "SAMPLES", membersMeasured));
        }
    }
    if (probes.isEmpty()) {
        co_return Done{};
    }
    QList<Result<Reply>> replies = co_await m_session.permissions.readEach(std::move(probes));
    const Result<Reply> notAsked = fail(ErrorKind::CommandDenied, QString());
    QList<Command> unclear;
    for (const Command& read : std::as_const(unmeasured)) {
        const Result<Reply> count = replies.takeFirst();
        const Result<Reply> memory = asksMemory ? replies.takeFirst() : notAsked;

        if (noteMeasured(keyOf(read), count, memory, unmeasured.size() > 1) && !isScan(read)) {
            unclear.append(read);
        }
    }
    co_return co_await readEnds(unclear);
}

bool MemberSizes::noteMeasured(const QByteArray& key, const Result<Reply>& count, const Result<Reply>& memory,
                               bool isOneOfMany)
{
    const qint64 members = count ? count->integer : 0;
    Size size{.validUntil = QDeadlineTimer(sizeLifetime)};
    if (memory && count) {
        size.total = memory->integer;
        size.average = size.largest = memory->integer / std::max<qint64>(members, 1);
    }
    const bool isTooLarge = size.largest > maxBytesPerRead;
    if (isTooLarge) {
        size.validUntil.setRemainingTime(tooLargeLifetime);
    }
    m_sizes.insert(key, new Size(size));
    if (members == 0 || isTooLarge) {
        return false;
    }
    // MEMORY USAGE samples only the start of a long key. For many keys, one more round trip is cheap.
    return !size.total || (isOneOfMany && members > membersMeasured) ||
           (*size.total > maxBytesPerRead && size.average > highAverage);
}

Task<Done> MemberSizes::readEnds(QList<Command> reads)
{
    for (qsizetype atOnce = firstEndsAtOnce; !reads.isEmpty();) {
        QList<Command> ends;
        while (!reads.isEmpty() && ends.size() < 2 * atOnce) {
            const Command read = reads.takeFirst();
            const char* name = read.arguments().first().constData();
            ends << Command(name, keyOf(read), 0, 0) << Command(name, keyOf(read), -1, -1);
        }
        const QList<Result<Reply>> replies = co_await readEachMeasured(ends);
        qint64 bytes = 0;
        for (qsizetype index = 0; index < ends.size(); index += 2) {
            const qint64 first = replies[index].value_or(Reply()).byteCount();
            const qint64 last = replies[index + 1].value_or(Reply()).byteCount();
            bytes += first + last;
            if (Size* size = m_sizes.object(keyOf(ends[index])); size != nullptr && !size->total) {
                size->average = std::min(first, last);
            }
        }
        atOnce = bytes > maxBatchBytes ? 1 : std::min(atOnce * firstEndsAtOnce, maxEndsAtOnce);
    }
    co_return Done{};
}

void MemberSizes::noteReply(const Command& command, qint64 members, qint64 bytes)
{
    Size* size = m_sizes.object(keyOf(command));
    if (size == nullptr || members == 0) {
        return;
    }
    if (size->total) {
        size->total = std::max(*size->total, bytes);
    }
    if (bytes / members > size->largest) {
        size->largest = bytes / members;
        if (bytes > maxBatchBytes) {
            size->validUntil.setRemainingTime(largeReplyLifetime);
        }
    }
}

MemberSizes::Size MemberSizes::sizeOf(const QByteArray& key) const
{
    const Size* size = m_sizes.object(key);
    return size != nullptr ? *size : Size();
}

Result<Done> MemberSizes::check(const QByteArray& key) const
{
    if (sizeOf(key).largest <= maxBytesPerRead) {
        return Done{};
    }
    return fail(tooLargeToSample());
}

Result<Done> MemberSizes::checkRead(const Command& command) const
{
    if (counterFor(command) == nullptr) {
        return Done{};
    }
    const QByteArray& key = keyOf(command);
    return check(key).and_then([&](Done) -> Result<Done> {
        const qint64 bytes = bytesOf(key, membersAskedBy(command));
        // The margin lets through a count that was chosen from an earlier size estimate.
        if (bytes <= 2 * maxBytesPerRead) {
            return Done{};
        }
        return fail(ErrorKind::BadInput,
                    tr("%1 of this key total about %2, which is too large for one read.")
                        .arg(membersText(membersAskedBy(command)), byteSizeText(bytes)),
                    tr("Ask for fewer members at a time."));
    });
}

qint64 MemberSizes::fitting(const QByteArray& key, qint64 wanted, qint64 maxBytes) const
{
    const Size size = sizeOf(key);
    return countThatFits(wanted, size.total, size.largest, maxBytes);
}

qint64 MemberSizes::stepOf(const QByteArray& key, qint64 wanted, qint64 maxBytes) const
{
    const Size size = sizeOf(key);
    return countThatFits(wanted, size.total, size.average, maxBytes);
}

qint64 MemberSizes::bytesOf(const QByteArray& key, qint64 count) const
{
    const Size size = sizeOf(key);
    return std::min(size.average * count, size.total.value_or(size.average * count));
}

QList<QList<QByteArray>> MemberSizes::groups(const QList<QByteArray>& keys, qint64 membersEach) const
{
    QList<QList<QByteArray>> all;
    qint64 room = 0;
    for (const QByteArray& key : keys) {
        const qint64 largest = sizeOf(key).largest;
        const qint64 bytes = largest > maxBytesPerRead ? 0 : largest * membersEach;
        if (all.isEmpty() || bytes > room) {
            all.emplaceBack();
            room = maxBytesPerRead;
        }
        all.last().append(key);
        room -= bytes;
    }
    return all;
}

Task<Reply> MemberSizes::read(Command command)
{
    QList<Command> commands{std::move(command)};
    QList<Result<Reply>> outcomes = co_await readEach(std::move(commands));
    co_return outcomes.takeFirst();
}

Task<QList<Reply>> MemberSizes::readAll(QList<Command> commands)
{
    QList<Result<Reply>> outcomes = co_await readEach(std::move(commands));
    QList<Reply> replies;
    for (Result<Reply>& outcome : outcomes) {
        replies.append(co_await std::move(outcome));
    }
    co_return replies;
}

Task<QList<Result<Reply>>> MemberSizes::readEach(QList<Command> commands)
{
    co_await measureFor(commands);
    co_return co_await readEachMeasured(std::move(commands));
}

Task<QList<Result<Reply>>> MemberSizes::readEachMeasured(QList<Command> commands)
{
    QList<Result<Reply>> outcomes;
    QList<Command> sent;
    for (const Command& command : std::as_const(commands)) {
        outcomes.append(checkRead(command).map([](Done) { return Reply(); }));
        if (outcomes.last()) {
            sent.append(command);
        }
    }
    Result<QList<Result<Reply>>> received = co_await attempt(m_session.permissions.readEach(sent));
    if (isOverLimit(received)) {
        received = co_await attempt(readOneByOne(sent));
    }
    QList<Result<Reply>> replies = co_await std::move(received);
    for (qsizetype index = 0; index < outcomes.size(); ++index) {
        Result<Reply>& outcome = outcomes[index];
        if (outcome) {
            outcome = replies.takeFirst();
        }
        if (const Command& command = commands.at(index); outcome && counterFor(command) != nullptr) {
            noteReply(command, membersIn(*outcome, command), outcome->byteCount());
        }
    }
    co_return outcomes;
}

/// A reply with large members that measuring missed has closed the connection. This finds their key, so that
/// the other commands still get replies.
Task<QList<Result<Reply>>> MemberSizes::readOneByOne(QList<Command> commands)
{
    QList<Result<Reply>> outcomes;
    m_session.client.retryNow();
    for (const Command& command : std::as_const(commands)) {
        if (const Result<Done> fits = checkRead(command); !fits) {
            outcomes.append(fail(fits.error()));
            continue;
        }
        const QList<Command> alone{command};
        const Result<QList<Result<Reply>>> received = co_await attempt(m_session.permissions.readEach(alone));
        if (isOverLimit(received) && counterFor(command) != nullptr) {
            m_session.client.retryNow();
            m_sizes.insert(keyOf(command), new Size{.largest = maxReplyBytes,
                                                    .validUntil = QDeadlineTimer(largeReplyLifetime)});
            outcomes.append(fail(tooLargeToSample()));
        } else {
            outcomes += co_await received;
        }
    }
    co_return outcomes;
}

} // namespace scoreline::inline keys
