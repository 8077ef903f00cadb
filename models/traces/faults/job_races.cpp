// Two clients take a job that both have read, or a range delete takes jobs that nobody has read.

#include "models/keys/patterns/unit_guess.h"
#include "models/traces/faults/detector.h"

#include <QSet>

#include <algorithm>

namespace scoreline::traces {
namespace {

constexpr qsizetype maxReadsOfOneMember = 16;
constexpr Duration minRetention = 10min;

class JobRaceDetector : public Detector {
public:
    using Detector::Detector;

    void take(const Step& step) override
    {
        if (m_reads.size() + m_lastReads.size() + m_takenCount > maxRemembered) {
            m_reads.clear();
            m_lastReads.clear();
            m_taken.clear();
            m_takenCount = 0;
            m_hasForgotten = true;
        }
        if (step.operation == Operation::ReadRange && step.isKnown) {
            read(step);
        } else if (step.isWrite && step.isKnown && !m_lastReads.isEmpty()) {
            findSecondTake(step);
            findUnread(step);
            noteTaken(step);
        } else if (step.isWrite && step.isKnown) {
            findUnread(step);
        }
    }

private:
    struct Read {
        int client = 0;
        qint64 step = 0;
        qint64 group = 0;
    };

    struct LastRead {
        qint64 step = 0;
        RangeRead::By by = RangeRead::By::Rank;
        ScoreRange scores;
        /// It starts at the lowest score, as a worker's does.
        bool isFromFront = false;
        bool isFollowedByDelete = false;
    };

    /// A job that a client has read, and that someone has taken since.
    struct TakenJob {
        QList<qint64> steps;
        double score = 0;
        qint64 readStep = 0;
        bool wasTakenBySameClient = false;
    };

    void read(const Step& step)
    {
        const RangeRead range = RangeRead::in(step.words);
        m_lastReads[pairOf(step)] = {step.number, range.by, range.scores, range.isFromFront};
        for (const Member& member : step.found) {
            QList<Read>& reads = m_reads[{step.key, member.name}];
            // A client that polls reads a job again and again. Two reads tell as much as all.
            const auto isOwn = [&](const Read& earlier) { return earlier.client == step.client; };
            if (std::ranges::count_if(reads, isOwn) == 2) {
                reads.erase(std::ranges::find_if(std::as_const(reads), isOwn));
            } else if (reads.size() == maxReadsOfOneMember) {
                reads.removeFirst();
            }
            reads.append({step.client, step.number, step.group});
            if (const auto taken = m_taken.find(pairOf(step)); taken != m_taken.end()) {
                taken->remove(member.name);
            }
        }
    }

    /// A script can act on the reply of its ZREM, so losing the race there is harmless.
    void findSecondTake(const Step& step)
    {
        const auto taken = m_taken.find(pairOf(step));
        if (taken == m_taken.end() || !step.script.isEmpty()) {
            return;
        }
        Words members;
        // A worker may take a due job by moving its score to the end of a lease.
        const bool postpones = step.name() == "ZADD" && step.size == step.sizeBefore &&
                               m_lastReads.value(pairOf(step)).scores.to < infiniteScore;
        if (step.operation == Operation::RemoveMembers || postpones) {
            members = NamedMembers::in(step.words).members;
        } else if (const RangeRead range = RangeRead::in(step.words);
                   step.operation == Operation::RemoveRange) {
            for (auto job = taken->cbegin(); job != taken->cend(); ++job) {
                if (!job->wasTakenBySameClient && job->readStep == m_lastReads.value(pairOf(step)).step &&
                    continuesRead(step, range, job->score)) {
                    members.append(job.key());
                }
            }
            std::ranges::sort(members);
        }
        for (const QByteArray& member : std::as_const(members)) {
            const auto job = taken->constFind(member);
            if (job != taken->constEnd() &&
                (step.operation == Operation::RemoveMembers || !job->wasTakenBySameClient)) {
                findings().add(Fault::DoubleClaim, step.key, {job->steps + QList{step.number}, member});
                taken->erase(job);
            }
        }
        if (step.operation == Operation::RemoveRange) {
            m_taken.erase(taken);
        }
    }

    /// True if a range delete is of the range that the client has just read. A limiter's prune is not.
    [[nodiscard]] bool continuesRead(const Step& step, const RangeRead& deleted, double score) const
    {
        const auto read = m_lastReads.constFind(pairOf(step));
        if (read == m_lastReads.constEnd() || read->isFollowedByDelete || read->by != deleted.by) {
            return false;
        }
        return deleted.by == RangeRead::By::Score
                   ? read->scores.from <= score && read->scores.to < infiniteScore &&
                         deleted.scores.contains(score)
                   : read->isFromFront && deleted.isFromFront && deleted.maxCount.has_value();
    }

    void findUnread(const Step& step)
    {
        if (step.operation != Operation::RemoveRange || m_hasForgotten) {
            return;
        }
        const RangeRead range = RangeRead::in(step.words);
        const auto read = m_lastReads.find(pairOf(step));
        Occurrence loss{.steps = {step.number}, .amount = 0};
        if (!step.changes.isEmpty() && isForJobs(step, range)) {
            // On a declared queue, any such delete loses jobs. The first may follow a read before the
            // recording.
            const bool isQueue = findings().hintsOf(step.key).pattern.role == Role::Queue &&
                                 m_hasDeleted.contains(pairOf(step));
            for (const MemberChange& change : step.changes) {
                if (!m_reads.contains({step.key, change.member}) &&
                    (isQueue || continuesRead(step, range, change.score)) && ++*loss.amount == 1) {
                    loss.member = change.member;
                }
            }
        }
        if (read != m_lastReads.end() && !std::exchange(read->isFollowedByDelete, true)) {
            loss.steps.append(read->step);
        }
        if (m_hasDeleted.size() < maxRemembered) {
            m_hasDeleted.insert(pairOf(step));
        }
        if (loss.amount > 0) {
            findings().add(Fault::UnreadRangeDelete, step.key, loss);
        }
    }

    /// Limiters prune, libraries trim their finished jobs in scripts, and retention removes what is long
    /// past, all without reading.
    bool isForJobs(const Step& step, const RangeRead& range)
    {
        const std::optional<Role> role = findings().hintsOf(step.key).role;
        const std::optional<Instant> cutoff =
            ScoreCodec(unitBySize(range.scores.to)).instantOf(range.scores.to);
        const bool isRetention = role != Role::Queue && cutoff && *cutoff < step.time - minRetention;
        return role != Role::Window && step.script.isEmpty() && !isRetention;
    }

    void noteTaken(const Step& step)
    {
        for (const MemberChange& change : step.changes) {
            QList<Read> reads = m_reads.take({step.key, change.member});
            const auto own = std::ranges::find(reads.rbegin(), reads.rend(), step.client, &Read::client);
            if (own == reads.rend() || change.kind == MemberChange::Kind::Added) {
                continue;
            }
            const Read taker = *own;
            for (const Read& other : std::as_const(reads)) {
                if (other.step != taker.step && other.group != step.group) {
                    m_taken[{other.client, step.key}][change.member] = {{other.step, taker.step, step.number},
                                                                        change.score,
                                                                        other.step,
                                                                        other.client == step.client};
                    ++m_takenCount;
                }
            }
        }
    }

    /// By key and member, for the members that are still there.
    QHash<std::pair<int, QByteArray>, QList<Read>> m_reads;
    QHash<std::pair<int, int>, LastRead> m_lastReads;
    QSet<std::pair<int, int>> m_hasDeleted;
    QHash<std::pair<int, int>, QHash<QByteArray, TakenJob>> m_taken;
    qsizetype m_takenCount = 0;
    /// It is then no longer certain that a member was never read.
    bool m_hasForgotten = false;
};

} // namespace

std::unique_ptr<Detector> jobRaceDetector(Findings& findings)
{
    return std::make_unique<JobRaceDetector>(findings);
}

} // namespace scoreline::traces
