// A client's scores stand for "now", but keep their distance from the server's time.

#include "models/keys/patterns/unit_guess.h"
#include "models/traces/faults/detector.h"

#include <QSet>

#include <algorithm>

namespace scoreline::traces {
namespace {

/// Less may be the network, a pause, or a score in whole seconds.
constexpr Duration minClockError = 1500ms;
constexpr qint64 minWrites = 3;
constexpr qsizetype stepsShown = 3;

class ClockDetector : public Detector {
public:
    using Detector::Detector;

    void take(const Step& step) override
    {
        if (step.client == noClient ||
            (m_writers.size() >= maxRemembered && !m_writers.contains(pairOf(step)))) {
            return;
        }
        if (step.operation == Operation::SetScores && step.name() == "ZADD" && step.changes.size() == 1) {
            addScore(step);
        } else if (step.operation == Operation::Count && step.name() != "GET") {
            m_writers[pairOf(step)].counts = true;
        } else if (step.operation == Operation::RemoveRange || step.operation == Operation::ReadRange) {
            const RangeRead range = RangeRead::in(step.words);
            const std::optional<Duration> offset =
                range.by == RangeRead::By::Score ? offsetOf(step, range.scores.to) : std::nullopt;
            const bool endsNow = offset && std::chrono::abs(*offset) < minClockError;
            Writer& writer = m_writers[pairOf(step)];
            writer.prunes = writer.prunes || step.operation == Operation::RemoveRange;
            writer.knowsTime = writer.knowsTime || endsNow;
            if (endsNow && step.operation == Operation::ReadRange) {
                m_queues.insert(step.key);
            }
        } else if (step.operation == Operation::Pop) {
            m_queues.insert(step.key);
        }
    }

    void finish() override
    {
        QSet<int> keysWithTrueClock;
        for (auto writer = m_writers.cbegin(); writer != m_writers.cend(); ++writer) {
            if (writer->writes > 0 && writer->least > -minClockError && writer->most < minClockError) {
                keysWithTrueClock.insert(writer.key().second);
            }
        }
        // A clock belongs to a host, whose programs may connect anew for each request.
        std::map<std::pair<int, int>, Writer> suspects;
        std::map<std::pair<QByteArray, bool>, qint64> writesOfHost;
        const auto hostOf = [&](int client, const Writer& writer) {
            const QByteArray address = findings().trace().clients.value(client).address;
            return std::pair(address.left(address.lastIndexOf(':')), writer.least > Duration());
        };
        for (auto writer = m_writers.cbegin(); writer != m_writers.cend(); ++writer) {
            if (isOff(*writer, writer.key().second, keysWithTrueClock.contains(writer.key().second))) {
                suspects.emplace(writer.key(), *writer);
                writesOfHost[hostOf(writer.key().first, *writer)] += writer->writes;
            }
        }
        for (const auto& [pair, writer] : suspects) {
            if (writesOfHost[hostOf(pair.first, writer)] >= minWrites) {
                // The network only ever makes a score look older.
                findings().add(Fault::ClientClock, pair.second,
                               {.steps = writer.steps, .amount = writer.most.count()}, writer.writes);
            }
        }
    }

private:
    /// One client on one key.
    struct Writer {
        qint64 writes = 0;
        /// How far its scores were ahead of the server.
        Duration least = Duration::max();
        Duration most = Duration::min();
        Instant first;
        Instant last;
        QList<qint64> steps;
        bool counts = false;
        bool prunes = false;
        /// One of its ranges ended at the server's time, so its scores are probably deadlines.
        bool knowsTime = false;
    };

    /// nullopt if the score is no time.
    static std::optional<Duration> offsetOf(const Step& step, double score)
    {
        const ScoreCodec codec(unitBySize(score));
        const std::optional<Instant> time = codec.instantOf(score);
        const Duration rounding = codec.unit() == Unit::Seconds && score == std::floor(score) ? 500ms : 0ms;
        return time ? std::optional(*time + rounding - step.time) : std::nullopt;
    }

    void addScore(const Step& step)
    {
        const std::optional<Duration> offset = offsetOf(step, step.changes.first().score);
        if (!offset) {
            return;
        }
        Writer& writer = m_writers[pairOf(step)];
        writer.first = writer.writes++ == 0 ? step.time : writer.first;
        writer.last = step.time;
        writer.least = std::min(writer.least, *offset);
        writer.most = std::max(writer.most, *offset);
        if (writer.steps.size() < stepsShown) {
            writer.steps.append(step.number);
        }
    }

    bool isOff(const Writer& writer, int key, bool othersAreRight)
    {
        if (writer.writes == 0 || (writer.least < minClockError && writer.most > -minClockError)) {
            return false;
        }
        const Duration spread = writer.most - writer.least;
        const KeyHints& hints = findings().hintsOf(key);
        const bool isLimiter = hints.role == Role::Window || (!hints.role && writer.counts && writer.prunes);
        const bool holdsDeadlines =
            hints.role == Role::Queue || hints.role == Role::Expiry || m_queues.contains(key);
        if (spread > minClockError || (holdsDeadlines && !isLimiter) ||
            (hints.pattern.unit && !ScoreCodec(*hints.pattern.unit).isTime())) {
            return false;
        }
        // Scores in the past that advance with the clock are no delay, and no backfill.
        const bool trailsClock =
            writer.most < Duration() && writer.last - writer.first > std::max<Duration>(1s, 2 * spread);
        return othersAreRight ||
               (!writer.knowsTime &&
                (isLimiter || trailsClock || (hints.role == Role::Index && writer.least > Duration())));
    }

    QHash<std::pair<int, int>, Writer> m_writers;
    /// Keys from which clients take what is due.
    QSet<int> m_queues;
};

} // namespace

std::unique_ptr<Detector> clockDetector(Findings& findings)
{
    return std::make_unique<ClockDetector>(findings);
}

} // namespace scoreline::traces
