#pragma once

// Scripts that handle one record at a time, so that no single command blocks the server for long.

#include "models/base/async/batch_work.h"
#include "models/indexes/archive/archive_entry.h"
#include "models/keys/session/session.h"

#include <QElapsedTimer>

namespace scoreline::indexes {

/// The given batch size, reduced if the throttle is so low that full batches would come in bursts.
qint64 throttledSize(qint64 maximum, const ProgressControl& control);

/// True if one script cannot access both keys.
bool areInDifferentSlots(const Session& session, const QByteArray& one, const QByteArray& other);

/// True for an error reply that may be CROSSSLOT. If it was, areInDifferentSlots() now reflects that.
bool isServerError(const Result<Reply>& reply);

/// True if the ACL or the scope denies one of the command's keys.
bool isKeyDenied(const Result<Reply>& reply);

/// The server's time, or else this machine's, in milliseconds since 1970.
qint64 millisecondsNow(const Session& session);

/// Calls a script that uses lua/retention/record.lua. It accesses only the given record and index.
Command recordCommand(const Script& script, const std::optional<RecordLocation>& place,
                      const std::optional<QByteArray>& index, const QList<QByteArray>& arguments);

/// The remaining TTL, as an argument for a script that writes a record. Empty if there is no expiry.
QByteArray ttlArgument(std::optional<qint64> expiry, qint64 now);

/// A snapshot of a record.
struct RecordCopy {
    enum class State { Copied, Absent, TooLarge, Unsupported, Unknown };

    /// The record's current TTL in milliseconds if nobody has changed it, or -1.
    [[nodiscard]] qint64 ttlByNow() const;

    State state = State::Unknown;
    std::optional<RecordContent> content;
    /// Used later to check that the record is unchanged.
    QByteArray fingerprint;
    /// Approximate, in bytes.
    qint64 size = 0;
    qint64 ttl = -1;
    QElapsedTimer age;
    /// The unsupported type, or why the state is unknown.
    QString unknownReason;
};

/// Copies the first of these records: as many as fit in a batch, and at least one.
Task<QList<RecordCopy>> copyRecords(Session& session, QList<RecordLocation> places);

} // namespace scoreline::indexes
