#pragma once

#include "models/keys/session/session.h"

namespace scoreline::health {

/// With more sorted sets than this, only the largest by members and by memory are tracked between rounds.
inline constexpr qsizetype maxKeysSurveyed = 10'000;
/// Each SCAN step examines about 1,000 keys of any type.
inline constexpr int maxScanSteps = 1000;

struct KeyLoad {
    QByteArray key;
    qint64 members = 0;
    /// An estimate. `nullopt` if the user is not allowed to run MEMORY USAGE.
    std::optional<qint64> bytes;
    /// Why `bytes` is missing, if it is.
    QString memoryUnknownReason;
    /// Net members per second since the previous round. `nullopt` if there is nothing to compare with.
    std::optional<double> change;
    /// By this machine's clock.
    Instant time;
    /// The address of its primary. Empty unless the server is a cluster.
    QString node;
};

/// The keys that the scan measured and then left out, because there were too many.
struct SmallerKeys {
    qint64 keys = 0;
    qint64 members = 0;
    qint64 bytes = 0;
    /// Those that could not be read.
    qint64 unknown = 0;
};

/// One round over the sorted sets in scope.
struct Survey {
    /// What the round covers and leaves out, in sentences.
    [[nodiscard]] QString coverageText() const;

    QByteArray match = "*";
    QList<KeyLoad> keys;
    /// The tracked names, including keys that are gone or could not be read.
    QList<QByteArray> names;
    /// Keys that the user is not allowed to read.
    qint64 unknown = 0;
    SmallerKeys smaller;
    /// False if the scan stopped at its cap, or missed some nodes of a cluster.
    bool isScanComplete = true;
    /// Also false if smaller keys were left out of the ranking.
    bool isComplete = true;
    Instant scannedAt;
    /// Makes the next survey scan again, because there may be new keys.
    bool needsScan = false;
    Duration scanTook{};
    /// The time since the previous round, if there was one.
    std::optional<Duration> interval;
    Instant time;
};

/// Finds the keys by bounded steps of SCAN, and measures them. With an `earlier` round it also measures
/// change, and scans again only if the last scan is half a minute old, or more if it was slow.
Task<Survey> surveyKeys(Session& session, QByteArray match, std::optional<Survey> earlier = {},
                        qsizetype maxKeys = maxKeysSurveyed);

enum class Ranking { Size, Memory, Change };

/// size, memory or change.
Result<Ranking> parseRanking(const QString& name);
/// The hottest first. Change counts in either direction.
QList<KeyLoad> ranked(QList<KeyLoad> keys, Ranking ranking);
/// +12/s, −3/min, 0/s, or a dash.
QString changeText(std::optional<double> perSecond);
/// A sentence on which key ranks first and by how much. `keys` are the survey's keys, ranked. No key is
/// called the largest unless all were measured.
QString leaderText(const Survey& survey, const QList<KeyLoad>& keys, Ranking ranking);

} // namespace scoreline::health
