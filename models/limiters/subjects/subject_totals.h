#pragma once

#include "models/keys/patterns/limiter_address.h"

#include <QSet>

#include <map>
#include <memory>

namespace scoreline::limiters {

/// One key under a limiter's pattern.
struct LimiterSubject {
    /// The same for all keys of a subject that has several.
    [[nodiscard]] QByteArray id() const;

    QByteArray key;
    ScoreCodec codec;
    /// Both are nullopt if the key cannot be read, or if they depend on a rule that is not known.
    std::optional<qint64> used;
    std::optional<bool> isThrottled;
    bool isDenied = false;
    /// The number of items in its key, if it has only one key and that number is known.
    std::optional<qint64> items;
    /// Both are empty for a plain sorted set.
    QByteArray name;
    std::shared_ptr<const LimiterLayout> layout;
};

/// The results so far of one keyspace scan. It lists the busiest subjects, and counts them all.
class SubjectTotals {
public:
    static constexpr qint64 defaultMaxListed = 200'000;

    explicit SubjectTotals(qint64 maxListed = defaultMaxListed) : m_maxListed(maxListed) {}

    /// Returns false for a key that was already added, as SCAN may return duplicates.
    bool add(const LimiterSubject& subject);
    void addMemory(qint64 bytes, bool isExact);
    /// The reason to show if no memory usage could be measured.
    void setMemoryUnknownReason(const QString& unknownReason) { m_memoryUnknownReason = unknownReason; }
    /// `share` is the fraction of the keyspace scanned. 1 completes the scan.
    void advanceTo(double share);

    /// Highest usage first, unknown usage last.
    [[nodiscard]] QList<LimiterSubject> page(qint64 first, qint64 count) const;
    [[nodiscard]] qint64 subjects() const { return m_subjects; }
    [[nodiscard]] qint64 listed() const { return std::min(m_subjects, m_maxListed); }
    /// nullopt if none is known to be, and some have no known rule.
    [[nodiscard]] std::optional<qint64> throttled() const;
    [[nodiscard]] qint64 withoutRule() const { return m_withoutRule; }
    [[nodiscard]] qint64 unknown() const { return m_unknown; }
    [[nodiscard]] qint64 measured() const { return m_measured; }
    [[nodiscard]] double covered() const { return m_covered; }
    [[nodiscard]] bool isComplete() const { return m_covered >= 1; }
    /// The memory used by the readable subjects. nullopt if MEMORY USAGE is denied.
    [[nodiscard]] std::optional<qint64> bytes() const;
    [[nodiscard]] bool bytesAreEstimate() const { return !m_allExact || m_measured < m_subjects - m_unknown; }
    /// "212 subjects, 3 throttled, 35.2 KiB"
    [[nodiscard]] QString text() const;

private:
    qint64 m_maxListed;
    /// Grouped by usage, to avoid sorting the whole list.
    std::map<qint64, QList<LimiterSubject>, std::greater<>> m_byUsage;
    QSet<QByteArray> m_seen;
    qint64 m_subjects = 0;
    qint64 m_throttled = 0;
    qint64 m_unknown = 0;
    qint64 m_withoutRule = 0;
    qint64 m_measured = 0;
    qint64 m_measuredBytes = 0;
    QString m_memoryUnknownReason;
    bool m_allExact = true;
    double m_covered = 0;
};

} // namespace scoreline::limiters
