#pragma once

#include "models/keys/session/session.h"

namespace scoreline::health {

/// Of more sorted sets, the largest by members and by memory are followed from round to round.
inline constexpr qsizetype mostKeysSurveyed = 10'000;
/// SCAN looks at about 1,000 keys of any type in a step.
inline constexpr int mostScanSteps = 1000;

struct KeyLoad {
    QByteArray key;
    qint64 members = 0;
    /// An estimate. Nothing if the user may not run MEMORY USAGE.
    std::optional<qint64> bytes;
    /// Why there are no `bytes`, if so.
    QString memoryObstacle;
    /// Net members a second since the round before. Nothing if that round could not tell.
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
    /// The names that are followed, also of keys that are gone or could not be read.
    QList<QByteArray> names;
    /// Keys that the user may not read.
    qint64 unknown = 0;
    SmallerKeys smaller;
    /// False if the scan stopped at its cap, or missed some nodes of a cluster.
    bool isScanWhole = true;
    /// False also if there are smaller keys that are not ranked.
    bool isComplete = true;
    Instant scannedAt;
    Duration scanTook{};
    /// Since the round before, if there was one.
    std::optional<Duration> interval;
    Instant time;
};

/// Finds the keys by bounded steps of SCAN, and measures them. With an `earlier` round it also measures
/// change, and scans again only if the last scan is half a minute old, or more if it was slow.
Task<Survey> surveyKeys(Session& session, QByteArray match, std::optional<Survey> earlier = {},
                        qsizetype mostKeys = mostKeysSurveyed);

enum class Ranking { Size, Memory, Change };

/// size, memory or change.
Result<Ranking> parseRanking(const QString& name);
/// The hottest first. Change counts in either direction.
QList<KeyLoad> ranked(QList<KeyLoad> keys, Ranking ranking);
/// +12/s, −3/min, 0/s, or a dash.
QString changeText(std::optional<double> perSecond);
/// Which key leads, and by how much, as a sentence. `keys` are the survey's, ranked. It calls none the
/// largest while some were not measured.
QString leaderText(const Survey& survey, const QList<KeyLoad>& keys, Ranking ranking);

} // namespace scoreline::health
