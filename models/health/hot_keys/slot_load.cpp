#include "models/health/hot_keys/slot_load.h"

#include "models/base/values/number_text.h"
#include "models/keys/patterns/queue_layout.h"
#include "models/server/redis/key_slots.h"

#include <QMap>

namespace scoreline::health {
namespace {

/// Skips a key for which `nameOf` returns an empty name.
QList<SlotLoad> fullest(const QList<KeyLoad>& keys, qsizetype maximum, QByteArray (*nameOf)(const KeyLoad&))
{
    QMap<QByteArray, SlotLoad> groups;
    for (const KeyLoad& load : keys) {
        if (const QByteArray name = nameOf(load); !name.isEmpty()) {
            SlotLoad& group = groups[name];
            group = {slotOf(load.key), name, group.keys + 1, group.members + load.members};
        }
    }
    QList<SlotLoad> loads = groups.values();
    std::stable_sort(loads.begin(), loads.end(),
                     [](const SlotLoad& a, const SlotLoad& b) { return a.members > b.members; });
    return loads.mid(0, maximum);
}

} // namespace

QList<SlotLoad> fullestNodes(const QList<KeyLoad>& keys, qsizetype maximum)
{
    return fullest(keys, maximum, [](const KeyLoad& load) { return load.node.toUtf8(); });
}

QList<SlotLoad> fullestSlots(const QList<KeyLoad>& keys, qsizetype maximum)
{
    return fullest(keys, maximum, [](const KeyLoad& load) { return QByteArray::number(slotOf(load.key)); });
}

QList<SlotLoad> fullestTags(const QList<KeyLoad>& keys, qsizetype maximum)
{
    return fullest(keys, maximum, [](const KeyLoad& load) { return hashTagOf(load.key); });
}

QList<RelatedKey> relatedKeysOf(const KeyFacts& facts)
{
    QList<RelatedKey> relatedKeys;
    const int home = slotOf(facts.key);
    const auto add = [&](const QList<QByteArray>& names, const QString& relation) {
        for (const QByteArray& name : names) {
            if (name != facts.key &&
                std::ranges::find(relatedKeys, name, &RelatedKey::name) == relatedKeys.end()) {
                relatedKeys.append({name, relation, slotOf(name), slotOf(name) == home});
            }
        }
    };
    if (const std::optional<QByteArray> owner = ownerQueue(facts.key); owner || facts.hasQueueLayout) {
        add(QueueKeys(owner.value_or(facts.key)).all(), tr("queue companion"));
    }
    if (const std::optional<Library>& library = facts.pattern.library) {
        add(library->lanes + library->ifKeys, tr("%1 sibling").arg(library->name));
    }
    if (const std::optional<RecordMapping>& records = facts.pattern.records; records && records->hash()) {
        add({*records->hash()}, tr("record hash"));
    } else if (records) {
        // Only a hash tag before the wildcard is the same for every record.
        const QByteArray fixed = records->recordPattern().left(records->recordPattern().indexOf('*'));
        const std::optional<int> slot =
            hashTagOf(fixed).isEmpty() ? std::nullopt : std::optional(slotOf(fixed));
        relatedKeys.append({records->recordPattern(), tr("records"), slot, slot == home});
    }
    return relatedKeys;
}

QString relatedKeysText(const QList<RelatedKey>& relatedKeys)
{
    if (relatedKeys.isEmpty()) {
        return tr("No other key is known to need the same slot.");
    }
    const qint64 apart = std::ranges::count(relatedKeys, false, &RelatedKey::sharesSlot);
    if (apart == 0) {
        return tr("All related keys are in the same slot.");
    }
    return tr("Related keys in another slot: %1 of %2. A cluster rejects a script that uses them with this "
              "key, unless all the names share one hash tag.")
        .arg(countText(apart), countText(relatedKeys.size()));
}

} // namespace scoreline::health
