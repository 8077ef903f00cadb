#include "models/queues/descriptions/queue_names.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

namespace scoreline::queues {
namespace {

constexpr qsizetype maxNamedQueues = 5;

QList<KeyTemplate> templatesOf(const LibraryDescription& library)
{
    QList<KeyTemplate> all = library.foundBy + library.otherKeys;
    all << library.installationKey << library.key;
    for (const StateDescription& state : library.states) {
        all += mapped(state.keys, &StateDescription::Key::name);
    }
    all.removeIf([](const KeyTemplate& name) { return name.hasId(); });
    return all;
}

} // namespace

QByteArray keyOf(const QueueAddress& queue)
{
    const LibraryDescription& library = descriptionOf(queue.library);
    const KeyTemplate& key = queue.isInstallation() ? library.installationKey : library.key;
    return key.isEmpty() ? queue.name : key.key(queue);
}

QByteArray nameOf(const QueueAddress& queue)
{
    if (queue.isInstallation()) {
        return tr("all %1 queues").arg(libraryTitleOf(queue.library)).toUtf8();
    }
    return queue.group.isEmpty() ? queue.name : queue.name + " › " + queue.group;
}

QString qualifiedNameOf(const QueueAddress& queue)
{
    const QString name = previewText(nameOf(queue));
    if (queue.prefix == descriptionOf(queue.library).usualPrefix) {
        return name;
    }
    const bool isKeyStart = !queue.isInstallation() && (queue.prefix.isEmpty() || queue.prefix.endsWith(':'));
    return isKeyStart ? previewText(queue.prefix) + name
                      : tr("%1 under %2").arg(name, previewText(queue.prefix));
}

QString queueTitle(const QueueAddress& queue)
{
    const QString library = libraryTitleOf(queue.library);
    if (!queue.group.isEmpty()) {
        return tr("Stream %1, group %2").arg(previewText(queue.name), previewText(queue.group));
    }
    if (!queue.isInstallation()) {
        return tr("%1 queue %2").arg(library, qualifiedNameOf(queue));
    }
    return queue.prefix.isEmpty() ? tr("%1 queues").arg(library)
                                  : tr("%1 queues under %2").arg(library, previewText(queue.prefix));
}

QString queueNamesText(const QList<QByteArray>& names)
{
    QStringList shown =
        mapped(names.mid(0, maxNamedQueues), [](const QByteArray& name) { return previewText(name, 60); });
    return names.size() > maxNamedQueues
               ? tr("%1 and %2 more").arg(shown.join(", "), countText(names.size() - maxNamedQueues))
               : shown.join(", ");
}

std::optional<QueueAddress> addressIn(const LibraryDescription& library, const QByteArray& key)
{
    std::optional<QueueAddress> best;
    qsizetype bestLength = -1;
    for (const KeyTemplate& name : templatesOf(library)) {
        const std::optional<KeyTemplate::Match> match = name.match(key, library.usualPrefix);
        if (const qsizetype length = name.infix().size() + name.ending().size();
            match && length > bestLength) {
            best = {library.library, match->prefix, match->name};
            bestLength = length;
        }
    }
    return best;
}

QList<QByteArray> ownKeysOf(const QueueAddress& queue)
{
    QList<QByteArray> keys{keyOf(queue)};
    for (const StateDescription& state : descriptionOf(queue.library).states) {
        for (const StateDescription::Key& key : state.keys) {
            if (!key.name.hasId() && key.name.hasQueue() != queue.isInstallation()) {
                keys.append(key.name.key(queue));
            }
        }
    }
    return keys;
}

} // namespace scoreline::queues
