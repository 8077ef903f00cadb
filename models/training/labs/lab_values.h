#pragma once

#include "models/server/redis/clock.h"
#include "models/server/redis/policy.h"
#include "models/server/redis/reply.h"
#include "models/training/labs/lab.h"

namespace scoreline::training {

inline constexpr qsizetype maxLabWordBytes = qsizetype{64} * 1024;

using LabValues = QHash<QByteArray, QByteArray>;

/// One iteration of a repeated command.
struct LabIteration {
    /// `${i}`
    qint64 number = 1;
    /// Added to `${time}`.
    Duration shift{};
};

/// The names inside each `${…}`.
ByteStrings placeholdersIn(const QByteArray& text);
/// The offset from now of `time`, `time+10s` or `time-5m`. nullopt for any other name.
std::optional<Duration> timeOffsetIn(const QByteArray& name);
/// Expands each `${…}` once: substituted text is not expanded again.
Result<QByteArray> expandPlaceholders(const QByteArray& text, const LabValues& saved, const Clock& clock,
                                      LabIteration iteration = {});

/// For a command that has not run yet: `${time-60s}` becomes `<60s ago>`.
QString withPlaceholdersInWords(QString text);

/// Rejects a command that can reach beyond the keys it names, or beyond the scope.
Result<Done> checkLabCommand(const Command& command, const Policy& policy);
bool runsLua(const Command& command);

/// The command in redis-cli syntax, with long arguments truncated.
QString commandLineText(const ByteStrings& words);
/// The values in a reply, separated by spaces. A null reply is `nil`.
QByteArray flatText(const Reply& reply);

} // namespace scoreline::training
