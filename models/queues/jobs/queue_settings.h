#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/keys/facts/safety.h"

namespace scoreline::queues {

struct QueueSetting {
    /// The value as a user types it: `10000`, `5s`.
    [[nodiscard]] QString text(double value) const;
    [[nodiscard]] Result<double> parse(const QString& typed) const;

    /// As it is stored: `keep_done`.
    QByteArray name;
    /// "Done jobs kept"
    QString label;
    double fallback = 0;
    /// The value is a duration in seconds, not a count.
    bool isDuration = false;
    double minimum = 0;
    double maximum = 0;
};

QList<QueueSetting> queueSettings();

/// By name.
using SettingValues = QMap<QByteArray, double>;

/// Every setting, with its default where the queue has none.
Task<SettingValues> readQueueSettings(Session& session, KeyFacts queue);

/// Lowering a retention limit below the number of jobs now kept is a safety stop.
Task<Done> configureQueue(Session& session, KeyFacts queue, SettingValues values, Force force);

} // namespace scoreline::queues
