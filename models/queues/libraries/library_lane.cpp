#include "models/queues/libraries/library_lane.h"

namespace scoreline::queues {
namespace {

JobLane usualLane(JobState state)
{
    if (state == JobState::Scheduled) {
        return {.state = state, .title = tr("Scheduled"), .timeHeading = tr("Due")};
    }
    if (state == JobState::Claimed) {
        return {.state = state, .title = tr("Claimed"), .timeHeading = tr("Lease ends")};
    }
    if (state == JobState::Done) {
        return {.state = state, .title = tr("Done"), .timeHeading = tr("Finished")};
    }
    return {.state = state, .title = tr("Dead"), .timeHeading = tr("Failed")};
}

} // namespace

LibraryLane LibraryLane::timed(JobState state, Meaning meaning, const QByteArray& key, Unit unit)
{
    LibraryLane lane = listed(state, {{BackingKey::Kind::SortedSet, key}});
    lane.shown.key = key;
    lane.shown.codec = ScoreCodec(unit);
    lane.meaning = meaning;
    if (meaning == Meaning::Purge) {
        lane.shown.timeHeading = tr("Kept until");
    }
    return lane;
}

LibraryLane LibraryLane::listed(JobState state, QList<BackingKey> backingKeys)
{
    return {.shown = usualLane(state), .backingKeys = std::move(backingKeys)};
}

LibraryLane LibraryLane::ready(QList<BackingKey> backingKeys)
{
    LibraryLane lane = listed(JobState::Scheduled, std::move(backingKeys)).titled(tr("Ready"));
    lane.isReady = true;
    return lane;
}

LibraryLane LibraryLane::blocked(const QByteArray& sortedSet)
{
    return listed(JobState::Scheduled, {{BackingKey::Kind::SortedSet, sortedSet}}).titled(tr("Blocked"));
}

LibraryLane LibraryLane::titled(const QString& title) const
{
    LibraryLane lane = *this;
    lane.shown.title = title;
    return lane;
}

LibraryLane LibraryLane::searched() const
{
    LibraryLane lane = *this;
    lane.isSearched = true;
    return lane;
}

} // namespace scoreline::queues
