#pragma once

#include "models/keys/facts/key_facts.h"

namespace scoreline::inline keys {

/// What the keys beside a sorted set, and its members' records, say about which library it belongs to. One of
/// these serves many sets, so that each read is sent once.
class LibraryEvidence {
public:
    /// Notes the reads that tell whether one of these patterns holds.
    void askAbout(const QList<Pattern>& candidates);
    /// The same for the records of these members, once the first reads have been answered.
    void askAboutRecords(const QList<Pattern>& candidates, const QList<Member>& sample);
    void askTypeOf(const QByteArray& key);

    /// The reads that were noted since the last answer().
    [[nodiscard]] const QList<Command>& reads() const { return m_reads; }
    void answer(const QList<Result<Reply>>& replies);

    /// Nothing if the user may not ask.
    [[nodiscard]] std::optional<QByteArray> typeOf(const QByteArray& key) const;

    /// Adds the first candidate that holds to the key's pattern, and gives the evidence as a sentence.
    QString recognize(KeyFacts& facts, const QList<Pattern>& candidates, const QList<Member>& sample,
                      std::optional<Unit> queueUnit) const;

private:
    enum class Found { No, Yes, Hidden };

    void ask(const Command& read);
    [[nodiscard]] std::optional<QByteArray> existingKeyOf(const Library& library) const;
    [[nodiscard]] Found findRecord(const Pattern& candidate, const QList<Member>& sample) const;

    QList<Command> m_reads;
    /// By the read's words. Nothing while it is unanswered, or if it was refused.
    QHash<QList<QByteArray>, std::optional<Reply>> m_answers;
};

/// The prefixes under which the key could be part of a queue of BullMQ, Bull or bee-queue: `bull:mail` for
/// `bull:mail:7:unsuccessful`, among others. Such a queue counts its jobs in `PREFIX:id`.
QList<QByteArray> queuePrefixesOf(const QByteArray& key);

} // namespace scoreline::inline keys
