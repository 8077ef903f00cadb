#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/keys/session/read_batch.h"

namespace scoreline::inline keys {

/// Determines from related keys and members' records which library owns a sorted set. One instance serves
/// many sets, so that each read is sent once.
class LibraryEvidence {
public:
    /// Queues the reads that determine whether one of these patterns applies.
    void askAbout(const QList<Pattern>& candidates);
    /// The same for the records of these members, once the first reads have been answered.
    void askAboutRecords(const QList<Pattern>& candidates, const QList<Member>& sample);
    void askTypeOf(const QByteArray& key);

    /// The replies come back here when the batch is sent.
    void moveReadsTo(ReadBatch& batch);

    /// nullopt if the read was denied.
    [[nodiscard]] std::optional<QByteArray> typeOf(const QByteArray& key) const;

    /// Merges the first candidate that applies into the key's pattern. Returns the evidence as a sentence.
    QString recognize(KeyFacts& facts, const QList<Pattern>& candidates, const QList<Member>& sample,
                      std::optional<Unit> queueUnit) const;

private:
    enum class Found { No, Yes, Unreadable };

    void ask(const Command& read);
    [[nodiscard]] std::optional<QByteArray> existingKeyOf(const Library& library) const;
    [[nodiscard]] Found findRecord(const Pattern& candidate, const QList<Member>& sample) const;

    QList<Command> m_reads;
    /// By the command's arguments. nullopt until the reply arrives, or if the read was denied.
    QHash<QList<QByteArray>, std::optional<Reply>> m_answers;
};

/// The prefixes under which the key could be part of a queue of BullMQ, Bull or bee-queue: `bull:mail` for
/// `bull:mail:7:unsuccessful`, among others. Such a queue counts its jobs in `PREFIX:id`.
QList<QByteArray> queuePrefixesOf(const QByteArray& key);

} // namespace scoreline::inline keys
