#include "models/queues/search/job_filter.h"

#include "models/base/values/bytes.h"

namespace scoreline::queues {
namespace {

QString normalisedState(const QString& name)
{
    return name.simplified().toLower().replace(u' ', u'-').replace(u'_', u'-');
}

/// The words that mean the same in every library.
QStringList commonStateNames()
{
    return {"scheduled", "delayed", "waiting",   "blocked", "claimed",
            "active",    "done",    "completed", "dead",    "failed"};
}

QString commonNameOf(const LibraryLane& lane)
{
    if (lane.state != JobState::Scheduled) {
        return QStringList{"", "active", "completed", "failed"}.value(static_cast<qsizetype>(lane.state));
    }
    if (lane.isReady) {
        return "waiting";
    }
    return lane.meaning ? "delayed" : "blocked";
}

/// A library's title wins over Scoreline's word, so "scheduled" is only that lane in Sidekiq and RQ.
bool isInState(const DescribedQueue& queue, const LibraryLane& lane, const BackingKey& key,
               const QString& state)
{
    const auto hasTitle = [&](const LibraryLane& each) { return normalisedState(each.title) == state; };
    if (std::ranges::any_of(queue.lanes, hasTitle)) {
        return hasTitle(lane);
    }
    if (commonStateNames().contains(state)) {
        return state == jobStateName(lane.state) || state == commonNameOf(lane);
    }
    // BullMQ's `prioritized` and Sidekiq's `retry` are known by their keys.
    const KeyTemplate& name = lane.keys.value(lane.backingKeys.indexOf(key), lane.keys.first()).name;
    return name.ending() == ':' + state.toUtf8() || name.ending() == state.toUtf8();
}

int searchOrderOf(const LibraryLane& lane)
{
    if (lane.state == JobState::Done) {
        return 2;
    }
    return lane.shown.holdsFailures ? 0 : 1;
}

} // namespace

Result<QList<SearchedKey>> keysToSearch(const DescribedQueue& queue, const JobFilter& filter,
                                        const Clock& clock)
{
    const Result<ScoreRange> times = clock.rangeOf(filter.from, filter.to, queue.codec);
    if (!times) {
        return fail(times.error());
    }
    const QString state = normalisedState(filter.state);
    // Without a list of ready jobs, those that wait are the ones that are due.
    const bool wantsDue = state == "waiting" && std::ranges::none_of(queue.lanes, &LibraryLane::isReady);
    QList<SearchedKey> keys;
    for (qsizetype index = 0; index < queue.lanes.size(); ++index) {
        const LibraryLane& lane = queue.lanes[index];
        if (!mayInclude(filter, queue, index)) {
            continue;
        }
        const bool isByScore = lane.shown.key && (lane.meaning != Meaning::Purge || filter.timesAreScores) &&
                               !(filter.onlyFailures && lane.holdsOnlyRetries);
        for (const BackingKey& key : lane.backingKeys) {
            if (wantsDue && lane.meaning == Meaning::Due) {
                const double now = clock.now(queue.codec).value_or(infiniteScore);
                keys.append({index, key, {times->from, std::min(times->to, now)}, isByScore});
            } else if (state.isEmpty() || isInState(queue, lane, key, state)) {
                keys.append({index, key, *times, isByScore});
            }
        }
    }
    std::ranges::stable_sort(keys, {},
                             [&](const SearchedKey& key) { return searchOrderOf(queue.lanes[key.lane]); });
    return keys;
}

bool mayInclude(const JobFilter& filter, const DescribedQueue& queue, qsizetype lane)
{
    const QString state = normalisedState(filter.state);
    const bool isOtherState =
        queue.lanes[lane].failure && !state.isEmpty() && !isInState(queue, queue.lanes[lane], {}, state);
    return !isOtherState && (!filter.onlyFailures || queue.lanes[lane].shown.holdsFailures) &&
           (!filter.includesLane || filter.includesLane(queue, lane));
}

Result<Done> checkStateName(const QString& state, const QList<DescribedQueue>& queues)
{
    const QString wanted = normalisedState(state);
    QStringList known;
    for (const DescribedQueue& queue : queues) {
        for (const LibraryLane& lane : queue.lanes) {
            known << normalisedState(lane.title);
            if (std::ranges::any_of(lane.backingKeys, [&](const BackingKey& key) {
                    return isInState(queue, lane, key, wanted);
                })) {
                return Done{};
            }
        }
    }
    known += commonStateNames();
    known.removeDuplicates();
    if (state.isEmpty() || known.contains(wanted)) {
        return Done{};
    }
    return fail(ErrorKind::BadInput,
                tr("\"%1\" is not a state that can be searched.").arg(previewText(state.toUtf8(), 40)),
                tr("Use one of %1.").arg(known.join(", ")));
}

} // namespace scoreline::queues
