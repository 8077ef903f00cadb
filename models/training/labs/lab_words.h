#pragma once

#include "models/server/redis/clock.h"
#include "models/server/redis/policy.h"
#include "models/server/redis/reply.h"
#include "models/training/labs/lab.h"

namespace scoreline::training {

inline constexpr qsizetype mostLabWordBytes = qsizetype{64} * 1024;

using LabValues = QHash<QByteArray, QByteArray>;

/// Which one of a repeated command this is.
struct LabTurn {
    /// `${i}`
    qint64 number = 1;
    /// Added to `${time}`.
    Duration shift{};
};

/// The names inside each `${…}`.
Words placeholdersIn(const QByteArray& text);
/// How far `time`, `time+10s` or `time-5m` lies from now. Nothing for any other name.
std::optional<Duration> timeOffsetIn(const QByteArray& name);
/// Fills in each `${…}`, once: what is filled in is never read again.
Result<QByteArray> fillIn(const QByteArray& text, const LabValues& saved, const Clock& clock,
                          LabTurn turn = {});

/// Refuses what reaches beyond the named keys, or beyond the scope.
Result<Done> checkLabCommand(const Command& command, const Policy& policy);
bool runsLua(const Command& command);

/// As redis-cli's prompt takes it, with long words cut.
QString lineOf(const Words& words);
/// The values in a reply, with spaces between. No value is `nil`.
QByteArray flatText(const Reply& reply);
/// Apart from case, commas, quotes and the way that a number is written.
bool saysTheSame(const QByteArray& one, const QByteArray& other);

} // namespace scoreline::training
