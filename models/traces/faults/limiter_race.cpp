// A request is added on the strength of a count, and another was added in between.

#include "models/traces/faults/detector.h"

namespace scoreline::traces {
namespace {

/// A count is for a request that is being answered, so its add follows soon.
constexpr Duration maxTimeToAdd = 5s;
/// One connection may carry many requests at once. Older counts were those of denied requests.
constexpr qsizetype maxOpenCounts = 64;
constexpr Duration maxTimeBetweenOpenCounts = 100ms;

class LimiterRaceDetector : public Detector {
public:
    using Detector::Detector;

    void take(const Step& step) override
    {
        if (m_requests.size() > maxRemembered) {
            m_requests.clear();
            m_lastAdds.clear();
        }
        const QByteArray name = step.name();
        // Programs use these for much else, so the key must also be named or declared as a limiter.
        const bool isAmbiguous =
            name == "GET" || name == "SET" || name.startsWith("INCR") || name == "ZRANGEBYSCORE";
        if (isAmbiguous && findings().hintsOf(step.key).role != Role::Window) {
            return;
        }
        const bool addsMember = name == "ZADD" && (!step.isKnown || step.size > step.sizeBefore);
        if (step.operation == Operation::Count || (isAmbiguous && !step.isWrite)) {
            count(step);
        } else if (addsMember || isAmbiguous) {
            add(step);
        } else if (step.isWrite && step.client != noClient) {
            // ZCARD makes sense only after a prune. If the client's first command is one, and a prune or a
            // TTL follows, the recording began at the end of a request that had added first.
            Requests& requests = m_requests[pairOf(step)];
            if (requests.beganWithZcard && step.atomic == Atomic::No) {
                requests.counts.clear();
            }
            requests.beganWithZcard = false;
        }
    }

private:
    struct Count {
        qint64 step = 0;
        qint64 group = 0;
        Instant time;
        std::optional<qint64> value;
        qint64 addsBefore = 0;
    };

    /// Of one client on one key.
    struct Requests {
        QList<Count> counts;
        /// Adds that came without a count. A limiter that adds first and counts afterwards is safe.
        qint64 uncountedAdds = 0;
        qint64 groupOfLastAdd = -1;
        bool beganWithZcard = false;
    };

    struct Add {
        qint64 step = 0;
        qint64 group = 0;
        std::optional<qint64> countStep;
        /// Of the key so far.
        qint64 total = 0;
    };

    void count(const Step& step)
    {
        const bool isFirst = !m_requests.contains(pairOf(step));
        Requests& requests = m_requests[pairOf(step)];
        requests.beganWithZcard = isFirst && step.name() == "ZCARD";
        if (requests.groupOfLastAdd == step.group || requests.uncountedAdds > 0) {
            requests.uncountedAdds = std::clamp<qint64>(requests.uncountedAdds - 1, 0, maxOpenCounts);
            return;
        }
        requests.counts.removeIf([&](const Count& earlier) {
            return earlier.group == step.group || step.time - earlier.time > maxTimeBetweenOpenCounts;
        });
        if (requests.counts.size() == maxOpenCounts) {
            requests.counts.removeFirst();
        }
        const std::optional<qint64> value = step.name() == "GET" ? step.size : step.count;
        requests.counts.append({step.number, step.group, step.time, value, m_lastAdds.value(step.key).total});
    }

    void add(const Step& step)
    {
        Requests& requests = m_requests[pairOf(step)];
        Add& lastAdd = m_lastAdds[step.key];
        const bool isFirstOfGroup = std::exchange(requests.groupOfLastAdd, step.group) != step.group;
        requests.beganWithZcard = false;
        std::optional<Count> count;
        if (isFirstOfGroup && !requests.counts.isEmpty() &&
            step.time - requests.counts.last().time < maxTimeToAdd) {
            count = requests.counts.takeLast();
        } else if (isFirstOfGroup && step.atomic != Atomic::Script) {
            ++requests.uncountedAdds;
        }
        if (count && count->group == step.group) {
            requests.counts.clear();
        } else if (count && lastAdd.total > count->addsBefore &&
                   findings().hintsOf(step.key).role.value_or(Role::Window) == Role::Window) {
            Occurrence race{{count->step, lastAdd.step, step.number}};
            if (lastAdd.countStep) {
                race.steps.append(*lastAdd.countStep);
            }
            if (count->value) {
                race.amount = *count->value + lastAdd.total - count->addsBefore + 1;
            }
            findings().add(Fault::LimiterRace, step.key, race);
        }
        lastAdd = {step.number, step.group, count ? std::optional(count->step) : std::nullopt,
                   lastAdd.total + 1};
    }

    QHash<std::pair<int, int>, Requests> m_requests;
    QHash<int, Add> m_lastAdds;
};

} // namespace

std::unique_ptr<Detector> limiterRaceDetector(Findings& findings)
{
    return std::make_unique<LimiterRaceDetector>(findings);
}

} // namespace scoreline::traces
