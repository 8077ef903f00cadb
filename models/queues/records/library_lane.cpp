#include "models/queues/records/library_lane.h"

namespace scoreline::queues {
namespace {

QString timeHeadingOf(const StateDescription& description)
{
    if (description.meaning == Meaning::Purge) {
        return tr("Kept until");
    }
    return QStringList{tr("Due"), tr("Lease ends"), tr("Finished")}.value(
        static_cast<qsizetype>(description.state), tr("Failed"));
}

} // namespace

LibraryLane::LibraryLane(const StateDescription& description, const QueueAddress& queue)
    : StateDescription(description), shown{.state = state,
                                           .title = title,
                                           .timeHeading = timeHeadingOf(description),
                                           .codec = ScoreCodec(unit),
                                           .actions = actions,
                                           .holdsFailures = state == JobState::Dead || holdsOnlyRetries}
{
    if (!isPerWorker() && (isShared() || !queue.isInstallation())) {
        backingKeys = mapped(keys, [&](const Key& key) { return BackingKey{key.kind, key.name.key(queue)}; });
    }
    if (meaning) {
        shown.key = backingKeys.first().key;
    }
    if (isShared() && !queue.isInstallation()) {
        shown.title = tr("%1, all queues").arg(title);
    }
}

void LibraryLane::setNames(const QueueAddress& queue, const Result<QList<QByteArray>>& names)
{
    failure = names ? std::nullopt : std::optional(names.error());
    backingKeys.clear();
    for (const QByteArray& name : names.value_or(QList<QByteArray>())) {
        for (const Key& key : std::as_const(keys)) {
            backingKeys.append({key.kind, key.name.key({queue.library, queue.prefix, name}, name)});
        }
    }
}

} // namespace scoreline::queues
