#pragma once

#include "models/queues/records/described_queue.h"
#include "models/queues/records/job_fields.h"

namespace scoreline::queues {

/// Reads a few fields of very many jobs of one lane, with one command for each job. It may be used on any
/// thread.
class FieldReader {
public:
    /// `names` are those of the library's description. It leaves out the ones that the library lacks.
    FieldReader(DescribedQueue queue, qsizetype lane, const QList<QByteArray>& names);

    /// nullopt if the member holds the whole job, or no field is wanted.
    [[nodiscard]] std::optional<Command> readOf(const QByteArray& id) const;
    /// `reply` is the answer to readOf(), or nil.
    [[nodiscard]] JobFields fieldsOf(const QByteArray& member, const Reply& reply) const;

private:
    [[nodiscard]] JobFields fieldsOfHash(const Reply& reply) const;

    DescribedQueue m_queue;
    RecordDescription m_record;
    /// Has only the wanted fields.
    LibraryDescription m_wanted;
    bool m_wantsPayload;
    /// HMGET, a place for the key, and the hash's fields.
    QList<QByteArray> m_hashRead{"HMGET", {}};
    /// The name of each of those fields, if no path leads into one.
    QList<QByteArray> m_directNames;
    /// The record's key without the id at its end.
    QByteArray m_keyStart;
};

/// A flat list of names and values as a JSON object.
QByteArray jsonOfPairs(const Reply& pairs);

} // namespace scoreline::queues
