#pragma once

#include "models/base/values/score_codec.h"

#include <QSet>

#include <map>

namespace scoreline::limiters {

/// One key under a limiter's pattern.
struct WindowSubject {
    QByteArray key;
    ScoreCodec codec;
    /// Nothing if the user may not read the key.
    std::optional<qint64> used;
};

/// What one pass over the keyspace has found so far. It lists the fullest subjects, and counts them all.
class SubjectCensus {
public:
    static constexpr qint64 usualMostListed = 200'000;

    explicit SubjectCensus(qint64 limit = 1, qint64 mostListed = usualMostListed)
        : m_limit(limit), m_mostListed(mostListed)
    {
    }

    /// False for a key that it has had already, as SCAN may repeat one.
    bool add(const WindowSubject& subject);
    void addMemory(qint64 bytes, bool isExact);
    /// Why memory is unknown, if none is added.
    void setMemoryObstacle(const QString& obstacle) { m_memoryObstacle = obstacle; }
    /// `share` of the keyspace has been walked. 1 ends the pass.
    void advanceTo(double share);

    /// Fullest first, and those that are unknown last.
    [[nodiscard]] QList<WindowSubject> page(qint64 first, qint64 count) const;
    [[nodiscard]] qint64 subjects() const { return m_subjects; }
    [[nodiscard]] qint64 listed() const { return std::min(m_subjects, m_mostListed); }
    [[nodiscard]] qint64 throttled() const { return m_throttled; }
    [[nodiscard]] qint64 unknown() const { return m_unknown; }
    [[nodiscard]] qint64 measured() const { return m_measured; }
    [[nodiscard]] double covered() const { return m_covered; }
    [[nodiscard]] bool isComplete() const { return m_covered >= 1; }
    /// Of the subjects that can be read. Nothing if MEMORY USAGE is denied.
    [[nodiscard]] std::optional<qint64> bytes() const;
    [[nodiscard]] bool bytesAreEstimate() const { return !m_allExact || m_measured < m_subjects - m_unknown; }
    /// "212 subjects, 3 throttled, 35.2 KiB"
    [[nodiscard]] QString text() const;

private:
    qint64 m_limit;
    qint64 m_mostListed;
    /// Grouped by usage, so that the order costs no sort of the whole list.
    std::map<qint64, QList<WindowSubject>, std::greater<>> m_byUsage;
    QSet<QByteArray> m_seen;
    qint64 m_subjects = 0;
    qint64 m_throttled = 0;
    qint64 m_unknown = 0;
    qint64 m_measured = 0;
    qint64 m_measuredBytes = 0;
    QString m_memoryObstacle;
    bool m_allExact = true;
    double m_covered = 0;
};

} // namespace scoreline::limiters
