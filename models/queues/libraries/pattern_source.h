#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/queues/libraries/library_source.h"

namespace scoreline::queues {

/// The queue of a library of which only a pattern is known: its sorted sets, and where its records are.
class PatternSource : public LibrarySource {
public:
    /// Empty if none of the library's sets holds jobs.
    static QList<LibraryLane> lanesOf(const Session& session, const KeyFacts& facts);

    PatternSource(Session& session, const KeyFacts& facts, QList<LibraryLane> lanes);

    [[nodiscard]] QString libraryTitle() const override;

protected:
    Task<Outlook> survey(Answers answers, Concern concern) override;
    Task<QList<Sighting>> describe(QList<Sighting> sightings, Depth depth) override;
    [[nodiscard]] QByteArray idIn(const QByteArray& member) const override;

private:
    [[nodiscard]] std::optional<RecordPlace> recordOf(const Sighting& sighting) const;
    Task<Sighting> readPayload(Sighting sighting, QByteArray recordType);
    Task<QByteArray> readFields(QByteArray hash);

    QString m_library;
    std::optional<RecordMapping> m_records;
    QByteArray m_firstKey;
};

} // namespace scoreline::queues
