#include "models/queues/search/error_groups.h"

#include "models/base/decoding/content_text.h"

namespace scoreline::queues {
namespace {

constexpr qsizetype finelyTimedGroups = 30;

} // namespace

QString ErrorGroup::title() const
{
    if (isRest) {
        return tr("(other errors)");
    }
    return error.key().isEmpty() ? tr("(no error is stored)") : linesText(error.text());
}

Task<Done> ErrorGroups::take(QList<FoundJob> jobs)
{
    for (const FoundJob& job : std::as_const(jobs)) {
        ErrorGroup& group = groupOf(ErrorPattern(job.error));
        const std::optional<ScoreRange> extent = group.times.extent();
        if (++group.count == 1 || (extent && job.time > extent->to)) {
            group.exampleId = job.id;
        }
        if (job.time) {
            group.times.add(*job.time);
        }
    }
    m_jobCount += jobs.size();
    co_return Done{};
}

QByteArray ErrorGroups::fingerprint() const
{
    return mapped(m_groups,
                  [](const ErrorGroup& group) {
                      return QByteArray::number(group.count) + ' ' + group.exampleId;
                  })
        .join('\n');
}

ErrorGroup& ErrorGroups::groupOf(const ErrorPattern& error)
{
    if (const qsizetype index = m_indexes.value(error.key(), -1); index >= 0) {
        m_groups[index].error.merge(error);
        return m_groups[index];
    }
    if (m_groups.size() == maxErrorGroups) {
        mergeSmallerHalf();
    }
    m_indexes.insert(error.key(), m_groups.size());
    // The first to be met are mostly the large ones, which need the most bins.
    m_groups.append({.error = error, .times = TimeCounts(m_groups.size() < finelyTimedGroups ? 8192 : 512)});
    return m_groups.last();
}

void ErrorGroups::mergeSmallerHalf()
{
    std::ranges::stable_sort(m_groups, std::greater(), &ErrorGroup::count);
    for (const ErrorGroup& group : m_groups.sliced(maxErrorGroups / 2)) {
        m_rest.count += group.count;
        m_rest.times.add(group.times);
        m_rest.exampleId = group.exampleId;
    }
    m_groups.resize(maxErrorGroups / 2);
    m_indexes.clear();
    for (const ErrorGroup& group : std::as_const(m_groups)) {
        m_indexes.insert(group.error.key(), m_indexes.size());
    }
}

QList<const ErrorGroup*> ErrorGroups::sorted() const
{
    QList<const ErrorGroup*> groups = mapped(m_groups, [](const ErrorGroup& group) { return &group; });
    std::ranges::stable_sort(groups, std::greater(), &ErrorGroup::count);
    if (m_rest.count > 0) {
        groups.append(&m_rest);
    }
    return groups;
}

} // namespace scoreline::queues
