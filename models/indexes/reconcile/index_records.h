#pragma once

#include "models/indexes/reconcile/field_score.h"
#include "models/keys/facts/key_facts.h"
#include "models/keys/facts/record_lens.h"
#include "models/keys/session/cursor_walk.h"

namespace scoreline::indexes {

/// An index and its records: the way from a member to its record and back, and where a record has its score.
class IndexRecords {
public:
    /// With the mapping in `facts.pattern.records`.
    static Result<IndexRecords> make(const KeyFacts& facts, const std::optional<QByteArray>& scoreField);

    IndexRecords(KeyFacts facts, RecordMapping mapping, std::optional<QByteArray> scoreField);

    /// Nothing if the member does not fit the mapping, or leads to the index or a copy of it.
    [[nodiscard]] std::optional<RecordPlace> recordOf(const QByteArray& member) const;
    /// The member for a record's key, or for its field in the hash. Nothing if that is no record.
    [[nodiscard]] std::optional<QByteArray> memberOf(const QByteArray& recordName) const;
    /// Matches the records' keys, or their fields in the hash.
    [[nodiscard]] QByteArray recordGlob() const;
    /// Gives the records' keys or fields.
    [[nodiscard]] CursorWalk walk() const;
    [[nodiscard]] std::optional<FieldScore> scoreIn(const QByteArray& fieldText) const;

    [[nodiscard]] const KeyFacts& facts() const { return m_facts; }
    [[nodiscard]] const QByteArray& index() const { return m_facts.key; }
    [[nodiscard]] const RecordMapping& mapping() const { return m_mapping; }
    [[nodiscard]] const std::optional<QByteArray>& scoreField() const { return m_scoreField; }

private:
    [[nodiscard]] bool isIndexOrCopy(const QByteArray& key) const;

    KeyFacts m_facts;
    RecordMapping m_mapping;
    std::optional<QByteArray> m_scoreField;
    QByteArray m_firstName;
};

/// One look at a record.
struct RecordState {
    Presence presence = Presence::Unknown;
    /// What the score was read from: a hash's field, or a whole JSON text.
    std::optional<QByteArray> source;
    bool isString = false;
    /// The score field's value.
    std::optional<QByteArray> fieldText;
    std::optional<FieldScore> score;
    /// Why the presence is unknown.
    QString obstacle;
};

/// A few round trips. A record that may not be read is unknown; only the connection fails the task.
Task<QList<RecordState>> readRecordStates(Session& session, IndexRecords records, QList<RecordPlace> places);

/// Each name's score in one round trip. Nothing for one that is not in the set.
Task<QList<std::optional<double>>> readScores(Session& session, QByteArray key, QList<QByteArray> names);

} // namespace scoreline::indexes
