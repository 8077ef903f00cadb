#include "models/indexes/retention/record_deleter.h"

#include "models/base/values/bytes.h"

namespace scoreline::indexes {
namespace {

using Outcome = Deletion::Outcome;

Command discardCommand(const Deletion& deletion, const std::optional<RecordLocation>& place,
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
    // Merge only after a certain deletion. Otherwise, missing items may have been removed by a client.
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

/// The scripts hit an ACL denial before their first write, but are not rolled back after any other error.
bool mayHaveRun(const Error& error)
{
    return error.kind == ErrorKind::UnknownOutcome || error.kind == ErrorKind::ServerRefused;
}

} // namespace

Task<Done> RecordDeleter::run(QList<Deletion>& batch)
{
    m_failure.reset();
    Deletions sameSlot;
    for (Deletion& deletion : batch) {
        if (!isInOtherSlot(deletion)) {
            sameSlot.append(&deletion);
        }
    }
    co_await deleteInOneStep(sameSlot);
    // Collected only now, because a CROSSSLOT error may have revealed more cross-slot records.
    Deletions crossSlot;
    for (Deletion& deletion : batch) {
        if (deletion.outcome == Outcome::Pending && isInOtherSlot(deletion)) {
            crossSlot.append(&deletion);
        }
    }
    if (!crossSlot.isEmpty() && !m_failure) {
        co_await deleteAcrossSlots(crossSlot);
    }
    co_return m_failure ? Result<Done>(fail(*m_failure)) : Done{};
}

Task<Done> RecordDeleter::deleteInOneStep(Deletions sameSlot)
{
    const QList<Command> commands = mapped(sameSlot, [&](const Deletion* deletion) {
        return discardCommand(*deletion, deletion->place, m_index);
    });
    const QList<Result<Reply>> replies = co_await send(sameSlot, commands);
    for (qsizetype at = 0; at < replies.size(); ++at) {
        const bool isCrossSlot = isServerError(replies[at]) && isInOtherSlot(*sameSlot[at]);
        if (!isCrossSlot && isRecordGone(*sameSlot[at], replies[at])) {
            sameSlot[at]->outcome = Outcome::Removed;
        }
    }
    co_return Done{};
}

Task<Done> RecordDeleter::deleteAcrossSlots(Deletions crossSlot)
{
    crossSlot = co_await withUnchangedScore(crossSlot);
    crossSlot = co_await withUndoPermission(crossSlot);
    const Deletions gone = co_await deleteRecords(crossSlot);
    co_await removeFromIndex(gone);
    const Deletions refreshed = co_await findRefreshed(crossSlot);
    co_return co_await putBack(refreshed);
}

Task<RecordDeleter::Deletions> RecordDeleter::withUnchangedScore(Deletions crossSlot)
{
    // Removes nothing. If ZREM is denied, that must show before any record is deleted.
    QList<Command> commands{Command("ZREM", m_index, randomHex(16))};
    for (const Deletion* deletion : std::as_const(crossSlot)) {
        commands.append(Command("ZSCORE", m_index, deletion->member.name));
    }
    const QList<Reply> scores = co_await m_session.client.callAll(commands);
    Deletions unchanged;
    for (qsizetype at = 0; at < crossSlot.size(); ++at) {
        if (scores[at + 1].score() == crossSlot[at]->member.score) {
            unchanged.append(crossSlot[at]);
        } else {
            crossSlot[at]->outcome = Outcome::ScoreChanged;
        }
    }
    co_return unchanged;
}

/// Drops the records that this user could not restore, so that they are not deleted.
Task<RecordDeleter::Deletions> RecordDeleter::withUndoPermission(Deletions crossSlot)
{
    if (!m_deniedWrites && !crossSlot.isEmpty()) {
        static const Script script("retention/denied_writes");
        const Command ask(script, {m_index}, {});
        const Reply denied = co_await m_session.client.call(ask);
        m_deniedWrites.emplace();
        for (const Reply& command : denied.items) {
            m_deniedWrites->append(command.bytes);
        }
    }
    Deletions safe;
    for (Deletion* deletion : std::as_const(crossSlot)) {
        QList<QByteArray> lacking =
            deletion->copy.content ? commandsToPutBack(*deletion->copy.content) : QList<QByteArray>();
        lacking.removeIf([this](const QByteArray& command) { return !m_deniedWrites->contains(command); });
        if (lacking.isEmpty()) {
            safe.append(deletion);
        } else {
            deletion->outcome = Outcome::Denied;
            deletion->unknownReason =
                tr("A cross-slot sweep needs permission to restore a record. Ask for the ACL rule +%1.")
                    .arg(QString::fromLatin1(lacking.join(" +")));
        }
    }
    co_return safe;
}

/// Returns the deletions whose record is gone.
Task<RecordDeleter::Deletions> RecordDeleter::deleteRecords(Deletions crossSlot)
{
    const QList<Command> commands = mapped(crossSlot, [](const Deletion* deletion) {
        return discardCommand(*deletion, deletion->place, std::nullopt);
    });
    const QList<Result<Reply>> replies = co_await send(crossSlot, commands);
    Deletions gone;
    for (qsizetype at = 0; at < replies.size(); ++at) {
        if (isRecordGone(*crossSlot[at], replies[at])) {
            gone.append(crossSlot[at]);
        }
    }
    co_return gone;
}

Task<Done> RecordDeleter::removeFromIndex(Deletions gone)
{
    const QList<Command> commands = mapped(
        gone, [&](const Deletion* deletion) { return discardCommand(*deletion, std::nullopt, m_index); });
    const QList<Result<Reply>> replies = co_await send(gone, commands);
    for (qsizetype at = 0; at < replies.size(); ++at) {
        if (!replies[at]) {
            m_failure = replies[at].error();
        } else if (replies[at]->bytes == "absent") {
            gone[at]->outcome = Outcome::Removed;
        } else {
            // Counts as raced until the record has been restored.
            const bool isRefreshed = replies[at]->bytes == "moved" && gone[at]->isDeleted;
            gone[at]->outcome = isRefreshed ? Outcome::Raced : Outcome::ScoreChanged;
        }
    }
    co_return Done{};
}

/// The deletions whose score changed while their record was deleted. After a failure, also those for which
/// that cannot be ruled out.
Task<RecordDeleter::Deletions> RecordDeleter::findRefreshed(Deletions crossSlot)
{
    Deletions refreshed;
    Deletions unsettled;
    QList<Command> reads;
    for (Deletion* deletion : std::as_const(crossSlot)) {
        if (deletion->outcome == Outcome::Raced) {
            refreshed.append(deletion);
        } else if (deletion->outcome == Outcome::Pending && deletion->copy.content &&
                   (deletion->isDeleted || deletion->isOutcomeUnknown)) {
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
    const QList<Command> commands = mapped(refreshed, [&](const Deletion* deletion) {
        return putBackCommand(*deletion, millisecondsNow(m_session));
    });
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
        // A client may have pushed to the deleted list's key, and two lists cannot be merged.
        const bool isWhole = reply->bytes != "newer" || deletion.copy.content->type != "list";
        deletion.isDeleted = deletion.isDeleted && !isWhole;
        if (isWhole && deletion.outcome == Outcome::Raced) {
            deletion.outcome = Outcome::PutBack;
        }
    }
    co_return Done{};
}

/// One command per deletion. Returns an empty list if the connection fails.
Task<QList<Result<Reply>>> RecordDeleter::send(Deletions deletions, QList<Command> commands)
{
    const Result<QList<Result<Reply>>> replies = co_await attempt(m_session.client.callEach(commands));
    if (!replies) {
        m_failure = replies.error();
        for (Deletion* deletion : std::as_const(deletions)) {
            deletion->isOutcomeUnknown = mayHaveRun(*m_failure);
        }
    }
    co_return replies.value_or(QList<Result<Reply>>());
}

/// Applies the reply of a discard.lua call that included the record.
bool RecordDeleter::isRecordGone(Deletion& deletion, const Result<Reply>& reply)
{
    if (isKeyDenied(reply)) {
        deletion.outcome = Outcome::Denied;
        deletion.unknownReason = reply.error().message();
    } else if (!reply) {
        m_failure = reply.error();
        deletion.isOutcomeUnknown = mayHaveRun(*m_failure);
    } else if (reply->bytes == "deleted" || reply->bytes == "absent") {
        deletion.isDeleted = reply->bytes == "deleted";
        return true;
    } else {
        deletion.outcome = reply->bytes == "changed" ? Outcome::Changed : Outcome::ScoreChanged;
    }
    return false;
}

bool RecordDeleter::isInOtherSlot(const Deletion& deletion) const
{
    return areInDifferentSlots(m_session, m_index, deletion.place.key);
}

} // namespace scoreline::indexes
