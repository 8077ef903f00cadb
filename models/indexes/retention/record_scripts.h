#pragma once

// The scripts that work on one record at a time, so that no single command holds the server for long.

#include "models/base/async/batch_size.h"
#include "models/base/async/batch_work.h"
#include "models/indexes/archive/archive_entry.h"
#include "models/keys/session/session.h"

#include <QElapsedTimer>

namespace scoreline::indexes {

/// `most`, or fewer where the throttle is so low that whole batches would come in bursts.
qint64 throttledSize(qint64 most, const Steering& steering);

/// True if one script cannot hold both keys.
bool areInDifferentSlots(const Session& session, const QByteArray& one, const QByteArray& other);

/// True for an error reply that may be CROSSSLOT. If it was, areInDifferentSlots() knows by now.
bool isRefusal(const Result<Reply>& reply);

/// True if the ACL or the scope forbids one of the command's keys.
bool isAboutAKey(const Result<Reply>& reply);

/// The server's time, or else this machine's, in milliseconds since 1970.
qint64 millisecondsNow(const Session& session);

/// A call of a script that follows lua/retention/record.lua. It touches only the record and the index given.
Command recordCommand(const Script& script, const std::optional<RecordPlace>& place,
                      const std::optional<QByteArray>& index, const QList<QByteArray>& arguments);

/// What remains until an expiry, for a script that writes a record. Empty if there is none.
QByteArray ttlArgument(std::optional<qint64> expiry, qint64 now);

/// A record as it was at one instant.
struct RecordCopy {
    enum class State { Copied, Absent, TooLarge, Unsupported, Unknown };

    /// The TTL in milliseconds that the record has by now if nobody touched it, or -1.
    [[nodiscard]] qint64 ttlByNow() const;

    State state = State::Unknown;
    std::optional<RecordContent> content;
    /// Tells later whether the record is still the same.
    QByteArray fingerprint;
    /// About how many bytes it has.
    qint64 size = 0;
    qint64 ttl = -1;
    QElapsedTimer age;
    /// The type that is unsupported, or why it is unknown.
    QString obstacle;
};

/// Copies the first of these records: as many as fit in a batch, and at least one.
Task<QList<RecordCopy>> copyRecords(Session& session, QList<RecordPlace> places);

} // namespace scoreline::indexes
