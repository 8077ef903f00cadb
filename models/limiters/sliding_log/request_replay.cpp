#include "models/limiters/sliding_log/request_replay.h"

#include "models/base/values/number_text.h"
#include "models/limiters/sliding_log/request_units.h"
#include "models/limiters/sliding_log/rule_hints.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

/// Moves a window forward over the times that it is given.
class SlidingTimes {
public:
    explicit SlidingTimes(double width) : m_width(width) {}

    qint64 countAt(double now)
    {
        // The same arithmetic as in admit.lua, so that both round the same way at the boundary.
        while (!m_times.isEmpty() && m_times.first() <= now - m_width) {
            m_times.removeFirst();
        }
        return m_times.size();
    }
    void add(double at) { m_times.append(at); }
    [[nodiscard]] double oldest() const { return m_times.first(); }

private:
    double m_width;
    QList<double> m_times;
};

} // namespace

RequestReplay RequestReplay::sliding(const QList<double>& times, qint64 limit, double width)
{
    RequestReplay replay;
    SlidingTimes window(width);
    for (const double at : times) {
        replay.verdicts.append({at, window.countAt(at) < limit});
        if (replay.verdicts.last().admitted) {
            window.add(at);
        }
    }
    return replay;
}

RequestReplay RequestReplay::fixed(const QList<double>& times, qint64 limit, double width)
{
    RequestReplay replay;
    double counter = -infiniteScore;
    qint64 count = 0;
    for (const double at : times) {
        const double present = std::floor(at / width);
        count = present == std::exchange(counter, present) ? count + 1 : 1;
        replay.verdicts.append({at, count <= limit});
    }
    return replay;
}

qint64 RequestReplay::admitted() const
{
    return std::ranges::count_if(verdicts, std::mem_fn(&RequestVerdict::admitted));
}

WorstWindow RequestReplay::worstWindow(double width) const
{
    WorstWindow worst;
    SlidingTimes window(width);
    for (const RequestVerdict& verdict : verdicts) {
        if (!verdict.admitted) {
            continue;
        }
        const qint64 count = window.countAt(verdict.at) + 1;
        window.add(verdict.at);
        if (count > worst.count) {
            worst = {count, {window.oldest(), verdict.at}};
        }
    }
    return worst;
}

QString WhatIf::summary() const
{
    const qint64 total = recorded.verdicts.size();
    if (total == 0) {
        return tr("The key has no requests to replay.");
    }
    const QString replayed = countText(total, tr("%1 recorded request"), tr("%1 recorded requests"));
    return tr("At %1, %2 of %3 would have been denied.")
        .arg(target.rule.text(), sliding.denied() == 0 ? tr("none") : countText(sliding.denied()), replayed);
}

QStringList WhatIf::caveats() const
{
    QStringList notes;
    if (recordsDenials(target.facts)) {
        notes.append(tr("%1 records denied requests, so those are replayed too. Unlike that library, the "
                        "replay does not count a denied request against later ones.")
                         .arg(target.facts.pattern.library->name));
    } else {
        notes.append(
            tr("Denied requests are missing unless the limiter records them, so a looser rule may have "
               "admitted more than this shows."));
    }
    notes.append(
        trimsToLimit(target.facts)
            ? tr("Requests that were pruned or trimmed are gone, so the replay starts with an empty window.")
            : tr("Requests that were pruned are gone, so the replay starts with an empty window."));
    if (leftOut > 0) {
        notes.append(tr("Only the newest %1 were replayed; %2 older ones were left out.")
                         .arg(countText(recorded.verdicts.size()), countText(leftOut)));
    }
    return notes;
}

Task<WhatIf> replayRecorded(Session& session, LimiterKey target)
{
    const KeyFacts& facts = target.facts;
    const LimiterRule& rule = target.rule;
    const double now = co_await session.clock.now(facts.codec);
    const double end = now + clockLagTolerance(session.clock, rule, facts.codec);
    const RecordedRequests requests =
        co_await readRequests(session, facts.key, facts.codec, end, maxReplayedRequests);
    WhatIf result{.target = target, .now = now};
    result.requests = requests.newest;
    QList<double> times;
    for (const Member& request : requests.newest) {
        times.append(request.score);
        result.recorded.verdicts.append({request.score, true});
    }
    result.sliding = RequestReplay::sliding(times, rule.limit, rule.width);
    result.fixed = RequestReplay::fixed(times, rule.limit, rule.width);
    result.leftOut = std::max<qint64>(requests.total - requests.newest.size(), 0);
    co_return result;
}

} // namespace scoreline::limiters
