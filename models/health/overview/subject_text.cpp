#include "models/health/overview/subject_text.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/quota_text.h"
#include "models/queues/descriptions/library_description.h"

namespace scoreline::health {

using namespace queues;

namespace {

QString countCell(std::optional<qint64> count)
{
    return count ? countText(*count) : QStringLiteral("–");
}

SubjectColumn queueCount(const QString& title, std::optional<qint64> QueueStatus::*count)
{
    return {title,
            [count](const Subject& queue) {
                return countCell(queue.counts ? (*queue.counts).*count : std::nullopt);
            },
            true};
}

QString oldestWaitCell(const Subject& queue)
{
    if (!queue.counts || !queue.counts->oldestWait) {
        return countCell({});
    }
    const Duration wait = *queue.counts->oldestWait;
    return wait >= 10min ? durationText(std::chrono::floor<std::chrono::minutes>(wait)) : durationText(wait);
}

QString libraryCell(const Subject& queue)
{
    return queue.counts && queue.counts->isGuess ? tr("guessed queue") : libraryTitleOf(queue.library);
}

QString estimateCell(const KeyGroup& keys, qint64 count)
{
    if (keys.denial && keys.members == 0) {
        return countCell({});
    }
    return keys.isSampled() ? tr("about %1").arg(countText(count)) : countText(count);
}

QString memoryCell(const Subject& subject)
{
    const KeyGroup& keys = subject.keys;
    if (!keys.bytes) {
        return countCell({});
    }
    const QString size = tr("about %1").arg(byteSizeText(*keys.bytes));
    if (subject.kind != SubjectKind::Index) {
        return size;
    }
    if (!keys.recordsSource) {
        return tr("%1, records not known").arg(size);
    }
    return keys.recordsSource == FactSource::Guessed ? tr("%1, records guessed").arg(size) : size;
}

QString ruleCell(const Subject& limiter)
{
    const QString rule = limiter.keys.rule.text();
    const QString missing = limiter.keys.throttled ? tr("differs by key") : tr("not known");
    return rule.isEmpty() ? missing : rule;
}

QString kindCell(const Subject& limiter)
{
    const KeyGroup& keys = limiter.keys;
    return keys.example ? limiters::limiterKindText(limiters::algorithmOf(*keys.example), keys.isGuess)
                        : tr("not known");
}

QString throttledCell(const Subject& limiter)
{
    const KeyGroup& keys = limiter.keys;
    return keys.throttled && keys.isSampled()
               ? tr("%1 of %2 checked").arg(countText(*keys.throttled), countText(keys.keysChecked))
               : countCell(keys.throttled);
}

} // namespace

QList<SubjectColumn> columnsOf(SubjectKind kind)
{
    const auto name = [](const QString& title) { return SubjectColumn{title, &Subject::title}; };
    const SubjectColumn status{
        tr("Status"),
        [](const Subject& subject) { return statusSymbol(subject.status) + u' ' + subject.label; }, false,
        true};
    const SubjectColumn members{
        tr("Members"), [](const Subject& set) { return estimateCell(set.keys, set.keys.members); }, true};
    switch (kind) {
    case SubjectKind::Queue:
        return {name(tr("Queue")),
                {tr("Library"), libraryCell},
                status,
                queueCount(tr("Waiting"), &QueueStatus::waiting),
                {tr("Oldest"), oldestWaitCell, true},
                queueCount(tr("Active"), &QueueStatus::active),
                queueCount(tr("Delayed"), &QueueStatus::delayed),
                queueCount(tr("Failed"), &QueueStatus::failed),
                queueCount(tr("Workers"), &QueueStatus::workers)};
    case SubjectKind::Limiter:
        return {name(tr("Rate limit")),
                {tr("Kind"), kindCell},
                status,
                {tr("Rule"), ruleCell},
                {tr("Throttled"), throttledCell, true},
                {tr("Subjects"),
                 [](const Subject& limiter) { return estimateCell(limiter.keys, limiter.keys.keyCount); },
                 true},
                {tr("Memory"), memoryCell, true}};
    case SubjectKind::Index:
        return {name(tr("Index")), status, members, {tr("Memory, with records"), memoryCell, true}};
    case SubjectKind::Set:
        break;
    }
    return {name(tr("Other sorted set")), status, members, {tr("Note"), [](const Subject& set) {
                                                                return set.keys.description;
                                                            }}};
}

QString statusSymbol(SubjectStatus status)
{
    return QStringList{"✓", "?", "○", "●", "▲"}.at(static_cast<qsizetype>(status));
}

} // namespace scoreline::health
