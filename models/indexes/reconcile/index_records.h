#pragma once

#include "models/indexes/reconcile/field_score.h"
#include "models/keys/facts/key_facts.h"
#include "models/keys/facts/record_reader.h"
#include "models/keys/session/full_scan.h"

namespace scoreline::indexes {

/// An index and its records: maps members to records and back, and knows the records' score field.
class IndexRecords {
public:
    /// Uses the mapping in `facts.pattern.records`.
    static Result<IndexRecords> make(const KeyFacts& facts, const std::optional<QByteArray>& scoreField);

    IndexRecords(KeyFacts facts, RecordMapping mapping, std::optional<QByteArray> scoreField);

    /// nullopt if the member does not match the mapping, or maps to the index or a copy of it.
    [[nodiscard]] std::optional<RecordLocation> recordOf(const QByteArray& member) const;
    /// The member for a record's key, or for its field in the hash. nullopt if that is not a record.
    [[nodiscard]] std::optional<QByteArray> memberOf(const QByteArray& recordName) const;
    /// Matches the records' keys, or their fields in the hash.
    [[nodiscard]] QByteArray recordGlob() const;
    /// Gives the records' keys or fields.
    [[nodiscard]] FullScan walk() const;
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
    QByteArray m_baseKey;
};

/// The result of reading a record.
struct RecordState {
    Presence presence = Presence::Unknown;
    /// What the score was read from: a hash's field, or a whole JSON text.
    std::optional<QByteArray> source;
    bool isString = false;
    /// The score field's value.
    std::optional<QByteArray> fieldText;
    std::optional<FieldScore> score;
    /// Why the presence is unknown.
    QString unknownReason;
};

/// Takes a few round trips. An unreadable record is unknown; only a connection error fails the task.
Task<QList<RecordState>> readRecordStates(Session& session, IndexRecords records,
                                          QList<RecordLocation> places);

/// Reads the scores in one round trip. nullopt for a name that is not in the set.
Task<QList<std::optional<double>>> readScores(Session& session, QByteArray key, QList<QByteArray> names);

} // namespace scoreline::indexes
