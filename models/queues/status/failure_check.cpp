#include "models/base/values/number_text.h"
#include "models/queues/common/error_pattern.h"
#include "models/queues/status/common_error.h"
#include "models/queues/status/failure_share.h"
#include "models/queues/status/queue_checks.h"

namespace scoreline::queues {
namespace {

constexpr qint64 minFailuresNoted = 10;
constexpr qint64 minFailures = 20;
constexpr qint64 manyFailures = 100;
/// Where successes cannot be counted beside them.
constexpr qint64 criticalFailuresAlone = 1000;

QString latestText(const Outcomes& latest)
{
    const QString finished = countText(latest.finished());
    if (latest.completed == 0 || latest.failed == 0) {
        return (latest.failed > 0 ? tr("The last %1 to finish all failed.")
                                  : tr("The last %1 to finish all succeeded."))
            .arg(finished);
    }
    return tr("Of the last %1 to finish, %2 failed.").arg(finished, countText(latest.failed));
}

class FailureCheck {
public:
    FailureCheck(const QueueEvidence& evidence, const LaneReading& reading, std::optional<qsizetype> lane)
        : m_evidence(evidence), m_sample(reading.sample), m_lane(lane), m_total(reading.size.value_or(0)),
          m_kept(evidence, reading, lane), m_shares(evidence, m_kept),
          m_count(std::max(m_kept.count, evidence.outcomes.logged.failed))
    {
    }

    [[nodiscard]] std::optional<QueueProblem> run() const
    {
        if (m_count == 0) {
            return m_total >= manyFailures && !m_sample.jobs.isEmpty() ? std::optional(oldFailures())
                                                                       : std::nullopt;
        }
        const std::optional<Severity> found = severity();
        return found ? std::optional(recentFailures(*found)) : std::nullopt;
    }

private:
    /// True if some failures of the recent period have been removed, so that m_count is too low.
    [[nodiscard]] bool lacksSome() const
    {
        return m_kept.areCapped || m_count > m_kept.count + minFailuresCompared || m_kept.count == 0;
    }

    [[nodiscard]] bool isFlood(const std::optional<Outcomes>& share) const
    {
        if (!share || share->areFailuresRare()) {
            return false;
        }
        if (share->areMostFailed()) {
            return share->failed >= (lacksSome() ? minFailuresCompared : minFailuresNoted);
        }
        return share->failed >= minFailuresNoted && m_count >= minFailures;
    }

    [[nodiscard]] Severity severityOfFlood(const Outcomes& share) const
    {
        const bool areMany = m_count >= (lacksSome() ? minFailures : manyFailures);
        return areMany && share.areMostFailed() ? Severity::Critical : Severity::Warning;
    }

    /// The share in the recent period, from the best source that there is.
    [[nodiscard]] std::optional<Outcomes> earlierShare() const
    {
        if (m_shares.ofPeriod || m_shares.byIds) {
            return m_shares.ofPeriod ? m_shares.ofPeriod : m_shares.byIds;
        }
        return isFlood(m_shares.ofAllTime) ? m_shares.ofAllTime : std::nullopt;
    }

    /// The last jobs to finish decide whether the failures go on.
    [[nodiscard]] std::optional<Severity> severity() const
    {
        const std::optional<Outcomes>& latest = m_shares.latest;
        const std::optional<Outcomes> earlier = earlierShare();
        const bool areRareNow = latest && latest->areFailuresRare();
        if (isFlood(latest)) {
            return severityOfFlood(*latest);
        }
        if (isFlood(earlier) && areRareNow) {
            return m_shares.ofPeriod || m_count >= manyFailures ? Severity::Warning : Severity::Note;
        }
        if (isFlood(earlier)) {
            return severityOfFlood(*earlier);
        }
        if (m_count < minFailuresNoted) {
            return mayHideAFlood() && !areRareNow ? std::optional(Severity::Note) : std::nullopt;
        }
        if (m_shares.ofPeriod && m_shares.ofPeriod->areFailuresRare() && !lacksSome()) {
            return std::nullopt;
        }
        return latest || earlier ? Severity::Note : severityWithoutShare();
    }

    [[nodiscard]] bool mayHideAFlood() const
    {
        const Outcomes& logged = m_evidence.outcomes.logged;
        return lacksSome() && (logged.finished() == 0 || logged.areMostFailed());
    }

    [[nodiscard]] Severity severityWithoutShare() const
    {
        if (m_count >= criticalFailuresAlone) {
            return Severity::Critical;
        }
        return m_count >= (m_shares.ofAllTime || m_kept.mayHideSuccesses ? manyFailures : minFailures)
                   ? Severity::Warning
                   : Severity::Note;
    }

    [[nodiscard]] QString shareText() const
    {
        const std::optional<Outcomes> earlier = earlierShare();
        if (m_shares.latest && (isFlood(m_shares.latest) || m_shares.latest->areFailuresRare() || !earlier)) {
            return latestText(*m_shares.latest);
        }
        if (!earlier) {
            return tr("How many succeeded in that time is not stored.");
        }
        if (earlier->completed == 0 && !m_shares.byIds) {
            return tr("None succeeded in that time.");
        }
        const QString inferred = m_shares.byIds
                                     ? tr("Judging by their ids, they are %1 of %2 consecutive jobs.")
                                     : tr("They are %1 of at most %2 that finished.");
        const QString sentence = m_shares.ofPeriod ? tr("They are %1 of the %2 that finished.") : inferred;
        return sentence.arg(countText(earlier->failed), countText(earlier->finished()));
    }

    [[nodiscard]] QueueProblem problem(Severity level, const QString& text) const
    {
        return {.cause = "failing",
                .severity = level,
                .headline = text,
                .evidence = {{tr("Failed and kept"), countText(m_total)}},
                .key =
                    m_lane ? m_evidence.queue.lanes[*m_lane].shown.key.value_or(QByteArray()) : QByteArray(),
                .lane = m_lane};
    }

    [[nodiscard]] QueueProblem oldFailures() const
    {
        QueueProblem found = problem(Severity::Note, tr("%1 failed jobs are kept.").arg(countText(m_total)));
        if (m_kept.newest) {
            found.explanation = tr("The newest is from %1.").arg(m_evidence.relativeText(*m_kept.newest));
        }
        addCommonError(found, m_sample.jobs, *m_evidence.queue.library);
        return found;
    }

    [[nodiscard]] QString headline() const
    {
        if (m_kept.count == 0) {
            return tr("Jobs fail, and are removed at once.");
        }
        if (lacksSome()) {
            return countText(m_count, tr("At least %1 job failed in the last hour."),
                             tr("At least %1 jobs failed in the last hour."));
        }
        if (!m_sample.recent) {
            return tr("%1 jobs have failed, some in the last hour.").arg(countText(m_total));
        }
        return (m_sample.isPeriodBeforeNewest ? tr("%1 jobs failed within an hour.")
                                              : tr("%1 jobs failed in the last hour."))
            .arg(countText(m_count));
    }

    [[nodiscard]] QString timesText() const
    {
        if (m_kept.count == 0 || !m_sample.recent) {
            return {};
        }
        const QString last = m_evidence.relativeText(*m_kept.newest);
        const bool isFirstKnown =
            m_sample.firstRecent && !lacksSome() && m_evidence.ageOf(m_kept.first) < recentPeriod - 5min;
        return isFirstKnown ? tr("The first failed %1, and the last %2.")
                                  .arg(m_evidence.relativeText(*m_kept.first), last)
                            : tr("The last failed %1.").arg(last);
    }

    [[nodiscard]] QueueProblem recentFailures(Severity level) const
    {
        const LibraryDescription& library = *m_evidence.queue.library;
        QueueProblem found = problem(level, headline());
        found.explanation = (shareText() + u' ' + timesText()).trimmed();
        const QList<JobSnapshot>& jobs =
            m_kept.count > 0 ? m_kept.sample : m_evidence.outcomes.loggedFailures;
        const QByteArray common = addCommonError(found, jobs, library);
        const QByteArray& newest = jobs.first().job.lastError;
        if (!newest.isEmpty() && ErrorPattern(newest).key() != ErrorPattern(common).key()) {
            found.explanation += u' ' + tr("The newest error is “%1”.").arg(errorLine(newest));
        }
        if (m_kept.count == 0) {
            found.jobId.reset();
            found.lane.reset();
            found.remedy = found.remedy.isEmpty()
                               ? library.remedyFor("failing-removed", m_evidence.queue.address)
                               : found.remedy;
        }
        return found;
    }

    const QueueEvidence& m_evidence;
    const LaneSample& m_sample;
    std::optional<qsizetype> m_lane;
    qint64 m_total;
    RecentFailures m_kept;
    FailureShares m_shares;
    /// The failures of the recent period that are known, kept or not.
    qint64 m_count;
};

} // namespace

std::optional<QueueProblem> checkFailures(const QueueEvidence& evidence, const LaneReading& reading,
                                          std::optional<qsizetype> lane)
{
    return FailureCheck(evidence, reading, lane).run();
}

} // namespace scoreline::queues
