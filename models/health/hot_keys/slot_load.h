#pragma once

#include "models/health/hot_keys/survey.h"
#include "models/keys/facts/key_facts.h"

namespace scoreline::health {

/// The sorted sets of one slot, of one hash tag, or of one node.
struct SlotLoad {
    int slot = 0;
    /// The slot's number, the tag, or the node's address.
    QByteArray name;
    qint64 keys = 0;
    qint64 members = 0;
};

/// Those with the most members first.
QList<SlotLoad> fullestSlots(const QList<KeyLoad>& keys, qsizetype maximum);
QList<SlotLoad> fullestTags(const QList<KeyLoad>& keys, qsizetype maximum);

/// Empty unless the server is a cluster.
QList<SlotLoad> fullestNodes(const QList<KeyLoad>& keys, qsizetype maximum);

/// A key used atomically with another key, which a cluster allows only within one slot.
struct RelatedKey {
    /// A key, or the pattern of the records.
    QByteArray name;
    /// "queue companion"
    QString relation;
    /// `nullopt` for records that are spread over many slots.
    std::optional<int> slot;
    bool sharesSlot = false;
};

/// A queue's companions, a library's siblings, and the records.
QList<RelatedKey> relatedKeysOf(const KeyFacts& facts);
/// Whether they all share the slot, and what follows if not, in sentences.
QString relatedKeysText(const QList<RelatedKey>& relatedKeys);

} // namespace scoreline::health
