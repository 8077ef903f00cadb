#include "models/queues/libraries/library_lane.h"

namespace scoreline::queues {
namespace {

QString timeHeadingOf(JobState state)
{
    return QStringList{tr("Due"), tr("Lease ends"), tr("Finished")}.value(static_cast<qsizetype>(state),
                                                                          tr("Failed"));
}

} // namespace

LibraryLane LibraryLane::timed(const QString& title, JobState state, Meaning meaning, const QByteArray& key,
                               Unit unit)
{
    LibraryLane lane = listed(title, state, {{BackingKey::Kind::SortedSet, key}});
    lane.shown.key = key;
    lane.shown.codec = ScoreCodec(unit);
    lane.meaning = meaning;
    if (meaning == Meaning::Purge) {
        lane.shown.timeHeading = tr("Kept until");
    }
    return lane;
}

LibraryLane LibraryLane::listed(const QString& title, JobState state, QList<BackingKey> backingKeys)
{
    return {.shown = {.state = state, .title = title, .timeHeading = timeHeadingOf(state)},
            .backingKeys = std::move(backingKeys)};
}

LibraryLane LibraryLane::ready(const QString& title, QList<BackingKey> backingKeys)
{
    LibraryLane lane = listed(title, JobState::Scheduled, std::move(backingKeys));
    lane.isReady = true;
    return lane;
}

LibraryLane LibraryLane::blocked(const QString& title, const QByteArray& sortedSet)
{
    return listed(title, JobState::Scheduled, {{BackingKey::Kind::SortedSet, sortedSet}});
}

LibraryLane LibraryLane::searched() const
{
    LibraryLane lane = *this;
    lane.isSearched = true;
    return lane;
}

} // namespace scoreline::queues
