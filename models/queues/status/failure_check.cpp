#include "models/base/values/number_text.h"
#include "models/queues/status/common_error.h"
#include "models/queues/status/outcome_reading.h"
#include "models/queues/status/queue_checks.h"

namespace scoreline::queues {
namespace {

constexpr qint64 minFailures = 20;
constexpr qint64 minPercentFailed = 10;
constexpr qint64 criticalFailures = 100;
/// Where successes cannot be counted beside them.
constexpr qint64 criticalFailuresAlone = 1000;
constexpr qint64 minOldFailures = 100;
/// Fewer outcomes than this cannot show that failures are rare.
constexpr qint64 minOutcomesForShare = 50;

/// One way to tell what share of the jobs fail.
struct FailureShare {
    [[nodiscard]] qint64 finished() const { return outcomes.failed + outcomes.completed; }
    [[nodiscard]] bool isMost() const { return outcomes.failed >= outcomes.completed; }
    [[nodiscard]] bool isLow() const { return outcomes.failed * 100 < finished() * minPercentFailed; }
    [[nodiscard]] bool isFlood() const
    {
        return outcomes.failed >= (isMost() ? minFailuresNoted : minFailures) && !isLow();
    }
    [[nodiscard]] double fraction() const
    {
        return static_cast<double>(outcomes.failed) / static_cast<double>(std::max<qint64>(finished(), 1));
    }
    [[nodiscard]] QString text() const
    {
        return outcomes.completed == 0 ? tr("The last %1 to finish all failed.").arg(countText(finished()))
                                       : tr("Of the last %1 to finish, %2 failed.")
                                             .arg(countText(finished()), countText(outcomes.failed));
    }

    Outcomes outcomes;
    /// It counts every job that finished in the recent period.
    bool isOfWholePeriod = false;
    /// The successes are inferred from the gaps between the failed jobs' ids.
    bool isFromIds = false;
};

class FailureCheck {
public:
    FailureCheck(const QueueEvidence& evidence, const LaneReading& reading, std::optional<qsizetype> lane)
        : m_evidence(evidence), m_sample(reading.sample), m_lane(lane), m_total(reading.size.value_or(0))
    {
        const bool isScoreFinishTime = !lane || evidence.queue.lanes[*lane].meaning == Meaning::Finished;
        for (const JobSnapshot& job : m_sample.jobs) {
            const std::optional<double> time =
                isScoreFinishTime ? job.job.time
                                  : job.fields.time(job.fields.has("finished") ? "finished" : "added");
            m_newest = std::max(m_newest, time);
            if (evidence.ageOf(time).value_or(Duration::max()) <= recentPeriod) {
                m_recentJobs.append(job);
                m_first = std::min(m_first.value_or(*time), *time);
            }
        }
        m_first = m_sample.firstRecent ? m_sample.firstRecent : m_first;
        m_recent = m_recentJobs.isEmpty() ? 0 : std::min(m_sample.recent.value_or(m_total), m_total);
        m_count = std::max(m_recent, evidence.outcomes.logged.failed);
    }

    [[nodiscard]] std::optional<QueueProblem> run() const
    {
        if (m_count < minFailuresNoted) {
            return m_count == 0 && m_total >= minOldFailures ? std::optional(oldFailures()) : std::nullopt;
        }
        const QList<FailureShare> shares = knownShares();
        const auto worst = std::ranges::max_element(shares, {}, [](const FailureShare& share) {
            return std::pair(share.isFlood(), share.fraction());
        });
        if (shares.isEmpty()) {
            const Severity severity = m_count >= minFailures ? Severity::Warning : Severity::Note;
            return recentFailures(m_count >= criticalFailuresAlone ? Severity::Critical : severity,
                                  tr("How many succeeded in that time is not stored."));
        }
        if (worst->isFlood()) {
            const bool isCritical = m_count >= criticalFailures && worst->isMost();
            return recentFailures(isCritical ? Severity::Critical : Severity::Warning, shareText(*worst));
        }
        const auto showsRareFailures = [](const FailureShare& share) {
            return share.isOfWholePeriod && share.isLow();
        };
        if (std::ranges::any_of(shares, showsRareFailures)) {
            return std::nullopt;
        }
        return recentFailures(Severity::Note, shareText(*worst));
    }

private:
    static QString shareText(const FailureShare& share)
    {
        if (!share.isFromIds) {
            return share.text();
        }
        return tr("Judging by their ids, they are %1 of %2 consecutive jobs.")
            .arg(countText(share.outcomes.failed), countText(share.finished()));
    }

    [[nodiscard]] std::optional<FailureShare> shareOfPeriod() const
    {
        const LaneReading done = m_evidence.lanes.value(m_evidence.queue.laneOf(JobState::Done));
        const std::optional<double>& since = m_evidence.outcomes.kept.completedSince;
        if (done.size.value_or(0) == 0) {
            return std::nullopt;
        }
        const FailureShare share{{m_recent, done.sample.recent.value_or(*done.size)}, true};
        // Sets without times are compared whole. Successes that were removed would only lower the share.
        const bool areAllKept = !m_sample.recent || (since && since <= m_first);
        return areAllKept || share.isLow() ? std::optional(share) : std::nullopt;
    }

    [[nodiscard]] std::optional<FailureShare> shareByIds() const
    {
        QList<qint64> ids =
            mapped(m_recentJobs, [](const JobSnapshot& job) { return job.job.id.toLongLong(); });
        std::ranges::sort(ids);
        if (!m_evidence.queue.library->hasSequentialIds || ids.value(0) <= 0) {
            return std::nullopt;
        }
        const qint64 span = ids.last() - ids.first() + 1;
        return FailureShare{{m_recent, std::max<qint64>(span - m_recent, 0)}, false, true};
    }

    [[nodiscard]] QList<FailureShare> knownShares() const
    {
        QList<FailureShare> shares;
        for (const Outcomes& latest : {m_evidence.outcomes.logged, m_evidence.outcomes.kept.latest}) {
            if (const FailureShare share{latest};
                share.isFlood() || share.finished() >= minOutcomesForShare) {
                shares.append(share);
            }
        }
        const std::optional<FailureShare> ofPeriod = shareOfPeriod();
        if (const std::optional<FailureShare> share = ofPeriod ? ofPeriod : shareByIds()) {
            shares.append(*share);
        }
        return shares;
    }

    [[nodiscard]] QueueProblem problem(Severity severity, const QString& headline) const
    {
        return {.cause = "failing",
                .severity = severity,
                .headline = headline,
                .evidence = {{tr("Failed and kept"), countText(m_total)}},
                .key =
                    m_lane ? m_evidence.queue.lanes[*m_lane].shown.key.value_or(QByteArray()) : QByteArray(),
                .lane = m_lane};
    }

    [[nodiscard]] QueueProblem oldFailures() const
    {
        QueueProblem found = problem(Severity::Note, tr("%1 failed jobs are kept.").arg(countText(m_total)));
        if (m_newest) {
            found.explanation = tr("The newest is from %1.").arg(m_evidence.relativeText(*m_newest));
        }
        addCommonError(found, m_sample.jobs, *m_evidence.queue.library);
        return found;
    }

    /// True if failures of the recent period may have been removed already.
    [[nodiscard]] bool mayLackSome() const
    {
        const QByteArray setting = m_recentJobs.value(0).fields.text("failures_kept");
        return m_count > m_recent || (m_recent == m_total && !setting.isEmpty() && setting != "false");
    }

    [[nodiscard]] QString headline() const
    {
        if (mayLackSome()) {
            return tr("At least %1 jobs failed in the last hour.").arg(countText(m_count));
        }
        if (!m_sample.recent) {
            return tr("%1 jobs have failed, some in the last hour.").arg(countText(m_total));
        }
        if (m_sample.isPeriodBeforeNewest) {
            return tr("%1 jobs failed within an hour, the last %2.")
                .arg(countText(m_count), m_evidence.relativeText(*m_newest));
        }
        return tr("%1 jobs failed in the last hour.").arg(countText(m_count));
    }

    [[nodiscard]] QueueProblem recentFailures(Severity severity, const QString& share) const
    {
        QueueProblem found = problem(severity, headline());
        QStringList sentences{share};
        if (m_sample.firstRecent && !mayLackSome() && m_evidence.ageOf(m_first) < recentPeriod - 5min) {
            sentences << tr("The first failed %1.").arg(m_evidence.relativeText(*m_first));
        }
        found.explanation = sentences.join(u' ');
        const bool areKept = m_recentJobs.size() >= minFailuresNoted || m_count == m_recent;
        const QList<JobSnapshot>& jobs = areKept ? m_recentJobs : m_evidence.outcomes.loggedFailures;
        addCommonError(found, jobs, *m_evidence.queue.library);
        const auto example = std::ranges::find(
            jobs, found.jobId, [](const JobSnapshot& job) { return std::optional(job.job.id); });
        const QByteArray& newest = jobs.first().job.lastError;
        if (example != jobs.end() && !newest.isEmpty() &&
            errorPattern(newest) != errorPattern(example->job.lastError)) {
            found.explanation += u' ' + tr("The newest failed with “%1”.").arg(errorLine(newest));
        }
        if (!areKept) {
            found.jobId.reset();
        }
        return found;
    }

    const QueueEvidence& m_evidence;
    const LaneSample& m_sample;
    std::optional<qsizetype> m_lane;
    qint64 m_total = 0;
    /// The failures of the recent period: a sample, the newest first, the number kept, and the number known.
    QList<JobSnapshot> m_recentJobs;
    qint64 m_recent = 0;
    qint64 m_count = 0;
    std::optional<double> m_first;
    std::optional<double> m_newest;
};

} // namespace

std::optional<QueueProblem> checkFailures(const QueueEvidence& evidence, const LaneReading& reading,
                                          std::optional<qsizetype> lane)
{
    return FailureCheck(evidence, reading, lane).run();
}

} // namespace scoreline::queues
