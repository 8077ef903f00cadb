#pragma once

#include "models/health/overview/subject.h"

#include <QJsonArray>

// Shared by the commands that report findings.

namespace scoreline::app {

/// nullptr if there is no history file: a read-only command must not create one.
Task<std::shared_ptr<history::SampleStore>> existingStore(Session& session);

QJsonArray factsJson(const QList<Fact>& facts);
QJsonArray findingsJson(const QList<health::Finding>& findings);
/// A heading that ends in `about`, then the message, the evidence and the remedy.
QString findingText(const health::Finding& finding, const QString& about);
/// A queue's counts, as `overview` and `job status` both give them.
QJsonObject queueCountsJson(const std::optional<queues::QueueStatus>& status);

struct OtherDatabases {
    /// Null if the user may not run INFO.
    QJsonValue json;
    /// Empty if no other database holds keys.
    QString text;
};

Task<OtherDatabases> readOtherDatabases(Session& session);

} // namespace scoreline::app
