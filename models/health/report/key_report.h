#pragma once

#include "models/health/capacity/assessment.h"
#include "models/health/doctor/finding.h"
#include "models/health/doctor/server_checks.h"
#include "models/keys/timeline/histogram.h"

namespace scoreline::health {

/// The user's own words, by the id of their concern.
using Answers = QMap<QString, QString>;

struct Concern {
    /// What was not checked, or only by a sample.
    [[nodiscard]] QList<Fact> gaps() const;

    /// As the file of answers and JSON name it.
    QString id;
    QString title;
    /// What only a person can know.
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
    ServerEvidence server;
    ServerIdentity identity;
    std::optional<NodeAddress> node;
    std::optional<Duration> clockLead;
    Endpoint endpoint;
    bool hasPassword = false;
    Policy policy;
    Result<history::Sample> size;
    /// Why `size` has no bytes, if so.
    QString memoryObstacle;
    /// Oldest first.
    Result<QList<history::Sample>> history;
    QList<history::Mark> marks;
    Assessment assessment;
    /// What the user's ACL would let it do, each with the server's answer.
    QList<std::pair<QString, Result<bool>>> powers;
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
    /// Nothing if there is no finding.
    [[nodiscard]] std::optional<Severity> worst() const;

    ReportEvidence evidence;
    QList<Concern> concerns;
    Result<Histogram> histogram;
    /// Empty unless the clock was set by hand.
    QString handSetting;
};

/// Only reads, and only bounded amounts.
Task<KeyReport> gatherReport(Session& session, QByteArray key, LocalKnowledge known);

} // namespace scoreline::health
