#include "models/indexes/retention/record_deleter.h"

#include "models/base/values/bytes.h"

namespace scoreline::indexes {
namespace {

using Outcome = Deletion::Outcome;

Command discardCommand(const Deletion& deletion, const std::optional<RecordPlace>& place,
                       const std::optional<QByteArray>& index)
{
    static const Script script("retention/discard", "retention/record");
    return recordCommand(script, place, index,
                         {deletion.member.name, scoreText(deletion.member.score), deletion.copy.fingerprint,
                          QByteArray::number(deletion.copy.ttlByNow())});
}

Command putBackCommand(const Deletion& deletion, qint64 now)
{
    static const Script script("retention/put_back", "retention/record");
    const RecordContent& record = *deletion.copy.content;
    // What a record lacks that may never have been deleted, a client has taken out.
    const QList<QByteArray> leading{record.type, ttlArgument(record.keyExpiry, now),
                                    ttlArgument(record.fieldExpiry, now), deletion.isDeleted ? "merge" : ""};
    return recordCommand(script, deletion.place, std::nullopt, leading + record.values);
}

QList<QByteArray> commandsToPutBack(const RecordContent& record)
{
    static const QHash<QByteArray, QByteArray> writers{{"string", "set"}, {"list", "rpush"},
                                                       {"set", "sadd"},   {"zset", "zadd"},
                                                       {"hash", "hset"},  {"field", "hset"}};
    QList<QByteArray> commands{writers[record.type]};
    if (record.keyExpiry) {
        commands.append("pexpire");
    }
    if (record.fieldExpiry) {
        commands.append("hpexpire");
    }
    return commands;
}

/// The scripts meet a denial before their first write, but are not rolled back after any other error.
bool mayHaveRun(const Error& error)
{
    return error.kind == ErrorKind::UnknownOutcome || error.kind == ErrorKind::ServerRefused;
}

} // namespace

Task<Done> RecordDeleter::run(QList<Deletion>& batch)
{
    m_failure.reset();
    Deletions near;
    for (Deletion& deletion : batch) {
        if (!isFar(deletion)) {
            near.append(&deletion);
        }
    }
    co_await deleteInOneStep(near);
    // Only now, because CROSSSLOT may have shown that more of them are far.
    Deletions far;
    for (Deletion& deletion : batch) {
        if (deletion.outcome == Outcome::Pending && isFar(deletion)) {
            far.append(&deletion);
        }
    }
    if (!far.isEmpty() && !m_failure) {
        co_await deleteAcrossSlots(far);
    }
    co_return m_failure ? Result<Done>(fail(*m_failure)) : Done{};
}

Task<Done> RecordDeleter::deleteInOneStep(Deletions near)
{
    QList<Command> commands;
    for (const Deletion* deletion : std::as_const(near)) {
        commands.append(discardCommand(*deletion, deletion->place, m_index));
    }
    const QList<Result<Reply>> replies = co_await send(near, commands);
    for (qsizetype at = 0; at < replies.size(); ++at) {
        const bool isCrossSlot = isRefusal(replies[at]) && isFar(*near[at]);
        if (!isCrossSlot && isRecordGone(*near[at], replies[at])) {
            near[at]->outcome = Outcome::Unlisted;
        }
    }
    co_return Done{};
}

Task<Done> RecordDeleter::deleteAcrossSlots(Deletions far)
{
    far = co_await withUnchangedScore(far);
    far = co_await withWayBack(far);
    const Deletions gone = co_await deleteRecords(far);
    co_await unlist(gone);
    const Deletions refreshed = co_await findRefreshed(far);
    co_return co_await putBack(refreshed);
}

Task<RecordDeleter::Deletions> RecordDeleter::withUnchangedScore(Deletions far)
{
    // It removes nothing, but a ZREM that is denied must fail before any record has gone.
    QList<Command> commands{Command("ZREM", m_index, randomHex(16))};
    for (const Deletion* deletion : std::as_const(far)) {
        commands.append(Command("ZSCORE", m_index, deletion->member.name));
    }
    const QList<Reply> scores = co_await m_session.client.callAll(commands);
    Deletions unchanged;
    for (qsizetype at = 0; at < far.size(); ++at) {
        if (scores[at + 1].score() == far[at]->member.score) {
            unchanged.append(far[at]);
        } else {
            far[at]->outcome = Outcome::Moved;
        }
    }
    co_return unchanged;
}

/// A record that this user could not put back is not deleted.
Task<RecordDeleter::Deletions> RecordDeleter::withWayBack(Deletions far)
{
    if (!m_deniedWrites && !far.isEmpty()) {
        static const Script script("retention/denied_writes");
        const Command ask(script, {m_index}, {});
        const Reply denied = co_await m_session.client.call(ask);
        m_deniedWrites.emplace();
        for (const Reply& command : denied.items) {
            m_deniedWrites->append(command.bytes);
        }
    }
    Deletions safe;
    for (Deletion* deletion : std::as_const(far)) {
        QList<QByteArray> lacking =
            deletion->copy.content ? commandsToPutBack(*deletion->copy.content) : QList<QByteArray>();
        lacking.removeIf([this](const QByteArray& command) { return !m_deniedWrites->contains(command); });
        if (lacking.isEmpty()) {
            safe.append(deletion);
        } else {
            deletion->outcome = Outcome::Forbidden;
            deletion->obstacle =
                tr("Across slots, a sweep must be able to put a record back. Ask for the ACL "
                   "rule +%1.")
                    .arg(QString::fromLatin1(lacking.join(" +")));
        }
    }
    co_return safe;
}

/// Gives those whose record is gone.
Task<RecordDeleter::Deletions> RecordDeleter::deleteRecords(Deletions far)
{
    QList<Command> commands;
    for (const Deletion* deletion : std::as_const(far)) {
        commands.append(discardCommand(*deletion, deletion->place, std::nullopt));
    }
    const QList<Result<Reply>> replies = co_await send(far, commands);
    Deletions gone;
    for (qsizetype at = 0; at < replies.size(); ++at) {
        if (isRecordGone(*far[at], replies[at])) {
            gone.append(far[at]);
        }
    }
    co_return gone;
}

Task<Done> RecordDeleter::unlist(Deletions gone)
{
    QList<Command> commands;
    for (const Deletion* deletion : std::as_const(gone)) {
        commands.append(discardCommand(*deletion, std::nullopt, m_index));
    }
    const QList<Result<Reply>> replies = co_await send(gone, commands);
    for (qsizetype at = 0; at < replies.size(); ++at) {
        if (!replies[at]) {
            m_failure = replies[at].error();
        } else if (replies[at]->bytes == "absent") {
            gone[at]->outcome = Outcome::Unlisted;
        } else {
            // Raced, until it has been put back.
            const bool isRefreshed = replies[at]->bytes == "moved" && gone[at]->isDeleted;
            gone[at]->outcome = isRefreshed ? Outcome::Raced : Outcome::Moved;
        }
    }
    co_return Done{};
}

/// Those whose score has moved as their record was deleted. After a failure, also those of which that cannot
/// be ruled out.
Task<RecordDeleter::Deletions> RecordDeleter::findRefreshed(Deletions far)
{
    Deletions refreshed;
    Deletions unsettled;
    QList<Command> reads;
    for (Deletion* deletion : std::as_const(far)) {
        if (deletion->outcome == Outcome::Raced) {
            refreshed.append(deletion);
        } else if (deletion->outcome == Outcome::Pending && deletion->copy.content &&
                   (deletion->isDeleted || deletion->isInDoubt)) {
            unsettled.append(deletion);
            reads.append(Command("ZSCORE", m_index, deletion->member.name));
        }
    }
    if (!unsettled.isEmpty()) {
        m_session.client.retryNow();
    }
    const Result<QList<Reply>> scores = co_await attempt(m_session.client.callAll(reads));
    for (qsizetype at = 0; at < unsettled.size(); ++at) {
        const double copied = unsettled[at]->member.score;
        if (!scores || scores->at(at).score().value_or(copied) != copied) {
            refreshed.append(unsettled[at]);
        }
    }
    co_return refreshed;
}

Task<Done> RecordDeleter::putBack(Deletions refreshed)
{
    QList<Command> commands;
    for (const Deletion* deletion : std::as_const(refreshed)) {
        commands.append(putBackCommand(*deletion, millisecondsNow(m_session)));
    }
    Result<QList<Result<Reply>>> replies = co_await attempt(m_session.client.callEach(commands));
    if (!replies) {
        // These may be the only copies, and the script overwrites nothing, so it is safe to send twice.
        m_session.client.retryNow();
        replies = co_await attempt(m_session.client.callEach(commands));
    }
    for (qsizetype at = 0; at < refreshed.size(); ++at) {
        Deletion& deletion = *refreshed[at];
        const Result<Reply> reply = replies ? replies->at(at) : fail(replies.error());
        if (!reply) {
            m_failure = m_failure.value_or(reply.error());
            continue;
        }
        // A client may have pushed onto what it took for the old list, and two lists cannot be merged.
        const bool isWhole = reply->bytes != "newer" || deletion.copy.content->type != "list";
        deletion.isDeleted = deletion.isDeleted && !isWhole;
        if (isWhole && deletion.outcome == Outcome::Raced) {
            deletion.outcome = Outcome::PutBack;
        }
    }
    co_return Done{};
}

/// One command for each. If the connection fails, there are no replies.
Task<QList<Result<Reply>>> RecordDeleter::send(Deletions deletions, QList<Command> commands)
{
    const Result<QList<Result<Reply>>> replies = co_await attempt(m_session.client.callEach(commands));
    if (!replies) {
        m_failure = replies.error();
        for (Deletion* deletion : std::as_const(deletions)) {
            deletion->isInDoubt = mayHaveRun(*m_failure);
        }
    }
    co_return replies.value_or(QList<Result<Reply>>());
}

/// Takes in a reply of discard.lua that was given the record.
bool RecordDeleter::isRecordGone(Deletion& deletion, const Result<Reply>& reply)
{
    if (isAboutAKey(reply)) {
        deletion.outcome = Outcome::Forbidden;
        deletion.obstacle = reply.error().message();
    } else if (!reply) {
        m_failure = reply.error();
        deletion.isInDoubt = mayHaveRun(*m_failure);
    } else if (reply->bytes == "deleted" || reply->bytes == "absent") {
        deletion.isDeleted = reply->bytes == "deleted";
        return true;
    } else {
        deletion.outcome = reply->bytes == "changed" ? Outcome::Changed : Outcome::Moved;
    }
    return false;
}

bool RecordDeleter::isFar(const Deletion& deletion) const
{
    return areInDifferentSlots(m_session, m_index, deletion.place.key);
}

} // namespace scoreline::indexes
