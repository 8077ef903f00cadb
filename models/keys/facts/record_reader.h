#pragma once

#include "models/keys/session/session.h"

namespace scoreline::inline keys {

enum class Presence {
    Present,
    Missing,
    Unknown, ///< The read was denied.
};

struct RecordSummary {
    /// "hash, 412 B", "already gone", "unknown: cannot be read"
    [[nodiscard]] QString text() const;

    Presence presence = Presence::Unknown;
    /// Redis's name for the key's type, or `field`.
    QByteArray type;
    std::optional<qint64> bytes;
    /// Why the presence is unknown.
    QString unknownReason;
};

struct Record {
    RecordSummary summary;
    /// A string's or a field's value.
    std::optional<QByteArray> value;
    /// A hash's fields.
    QList<std::pair<QByteArray, QByteArray>> fields;
    /// True if there is more than was read.
    bool isCut = false;
};

/// Whether each record exists, and how large it is, without its content where that can be avoided.
Task<QList<RecordSummary>> summarizeRecords(Session& session, QList<RecordLocation> places);

/// The start of one record's content.
Task<Record> readRecord(Session& session, RecordLocation place);

} // namespace scoreline::inline keys
