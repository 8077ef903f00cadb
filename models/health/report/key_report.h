#pragma once

#include "models/health/capacity/assessment.h"
#include "models/health/doctor/finding.h"
#include "models/health/doctor/queue_findings.h"
#include "models/health/doctor/server_checks.h"
#include "models/keys/timeline/histogram.h"

namespace scoreline::health {

/// The user's answers, by concern id.
using Answers = QMap<QString, QString>;

struct Concern {
    /// What was not checked, or only by a sample.
    [[nodiscard]] QList<Fact> gaps() const;

    /// The name in the answers file and in JSON.
    QString id;
    QString title;
    /// Asks for what cannot be measured.
    QString question;
    QList<Fact> evidence;
    QList<Finding> findings;
    QList<Unchecked> unchecked;
    QList<Sampled> sampled;
};

/// The nine concerns to settle before production, without evidence.
QList<Concern> blankConcerns();

/// What a report is made from.
struct ReportEvidence {
    KeyEvidence key;
    /// The queue that the key belongs to.
    std::optional<QueueReading> queue;
    ServerEvidence server;
    ServerIdentity identity;
    std::optional<NodeAddress> node;
    std::optional<Duration> clockLead;
    Endpoint endpoint;
    bool hasPassword = false;
    Policy policy;
    Result<history::Sample> size;
    /// Why `size` has no bytes, if it has none.
    QString memoryUnknownReason;
    /// Oldest first.
    Result<QList<history::Sample>> history;
    QList<history::Mark> marks;
    Assessment assessment;
    /// Actions that the user's ACL might allow, each with the result of ACL DRYRUN.
    QList<std::pair<QString, Result<bool>>> permissionChecks;
};

/// The nine concerns with their evidence and findings.
QList<Concern> concernsOf(const ReportEvidence& evidence);

struct KeyReport {
    /// "2 of 9 concerns have findings."
    [[nodiscard]] QString headline() const;
    /// "3 of 9 questions are answered."
    [[nodiscard]] QString progressText(const Answers& answers) const;
    /// Which server, who read it, and when.
    [[nodiscard]] QString originText() const;
    /// `nullopt` if there are no findings.
    [[nodiscard]] std::optional<Severity> worst() const;

    ReportEvidence evidence;
    QList<Concern> concerns;
    Result<Histogram> histogram;
    /// Empty unless the clock was set manually.
    QString manualTime;
};

/// Read-only, and every read is bounded. `queue` is given for a key that was opened as one of a queue's.
Task<KeyReport> gatherReport(Session& session, QByteArray key, LocalData known,
                             std::optional<QueueAddress> queue = {});

} // namespace scoreline::health
