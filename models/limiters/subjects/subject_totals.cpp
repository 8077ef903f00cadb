#include "models/limiters/subjects/subject_totals.h"

#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::limiters {
namespace {

/// A larger group of subjects with equal usage stays in scan order.
constexpr qsizetype maxSortedByName = 1000;

/// Only the groups on a page are sorted. Sorting them all would block the UI.
QList<LimiterSubject> inListedOrder(QList<LimiterSubject> group)
{
    if (group.size() <= maxSortedByName) {
        std::sort(group.begin(), group.end(),
                  [](const LimiterSubject& a, const LimiterSubject& b) { return a.key < b.key; });
    }
    return group;
}

} // namespace

QByteArray LimiterSubject::id() const
{
    const bool hasSeveralKeys =
        layout && (layout->hasWindowNumber() || layout->algorithm == Algorithm::SlidingCounter);
    return hasSeveralKeys ? layout->format.keyOf(name, layout->window.value_or(Duration()).count()) : key;
}

bool SubjectTotals::add(const LimiterSubject& subject)
{
    const qsizetype seenBefore = m_seen.size();
    m_seen.insert(subject.id());
    if (m_seen.size() == seenBefore) {
        return false;
    }
    m_byUsage[subject.used.value_or(-1)].append(subject);
    m_unknown += subject.isDenied ? 1 : 0;
    m_withoutRule += !subject.isDenied && !subject.isThrottled ? 1 : 0;
    m_throttled += subject.isThrottled == true ? 1 : 0;
    if (++m_subjects > m_maxListed) {
        const auto emptiest = std::prev(m_byUsage.end());
        m_seen.remove(emptiest->second.takeLast().id());
        if (emptiest->second.isEmpty()) {
            m_byUsage.erase(emptiest);
        }
    }
    return true;
}

void SubjectTotals::addMemory(qint64 bytes, bool isExact)
{
    ++m_measured;
    m_measuredBytes += bytes;
    m_allExact = m_allExact && isExact;
}

void SubjectTotals::advanceTo(double share)
{
    m_covered = std::max(m_covered, share);
}

QList<LimiterSubject> SubjectTotals::page(qint64 first, qint64 count) const
{
    QList<LimiterSubject> rows;
    for (auto group = m_byUsage.begin(); group != m_byUsage.end() && rows.size() < count; ++group) {
        if (first < group->second.size()) {
            rows += inListedOrder(group->second).mid(first, count - rows.size());
        }
        first = std::max<qint64>(first - group->second.size(), 0);
    }
    return rows;
}

std::optional<qint64> SubjectTotals::throttled() const
{
    return m_throttled == 0 && m_withoutRule > 0 ? std::nullopt : std::optional(m_throttled);
}

std::optional<qint64> SubjectTotals::bytes() const
{
    const qint64 readable = m_subjects - m_unknown;
    if (m_measured == 0) {
        return m_subjects == 0 ? std::optional<qint64>(0) : std::nullopt;
    }
    return std::llround(static_cast<double>(m_measuredBytes) / static_cast<double>(m_measured) *
                        static_cast<double>(readable));
}

QString SubjectTotals::text() const
{
    QStringList parts{countText(m_subjects, tr("%1 subject"), tr("%1 subjects"))};
    if (throttled()) {
        parts.append(tr("%1 throttled").arg(countText(m_throttled)));
    }
    if (m_withoutRule > 0) {
        parts.append(tr("%1 without a known rule").arg(countText(m_withoutRule)));
    }
    if (m_unknown > 0) {
        parts.append(tr("%1 unknown (no access)").arg(countText(m_unknown)));
    }
    if (const std::optional<qint64> total = bytes()) {
        parts.append(bytesAreEstimate() ? tr("about %1").arg(byteSizeText(*total)) : byteSizeText(*total));
    } else {
        parts.append(m_memoryUnknownReason.isEmpty() || m_unknown == m_subjects
                         ? tr("memory unknown")
                         : tr("memory unknown (%1)").arg(m_memoryUnknownReason));
    }
    if (listed() < m_subjects) {
        parts.append(tr("the busiest %1 listed").arg(countText(listed())));
    }
    return parts.join(", ");
}

} // namespace scoreline::limiters
