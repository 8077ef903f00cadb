#include "models/queues/search/found_jobs.h"

#include "models/base/async/background.h"

#include <QDataStream>
#include <QIODevice>

#include <cmath>

namespace scoreline::queues {
namespace {

QByteArray packJobs(const QList<FoundJob>& jobs)
{
    QByteArray block;
    QDataStream stream(&block, QIODevice::WriteOnly);
    for (const FoundJob& job : jobs) {
        stream << qint64{job.queue} << qint64{job.lane} << job.id << job.item.key << job.item.member
               << job.item.score.value_or(qQNaN()) << job.item.place.value_or(-1) << job.queueName << job.name
               << job.payload << job.error << job.time.value_or(qQNaN());
    }
    return block;
}

QList<FoundJob> unpackJobs(const QByteArray& block)
{
    const auto known = [](double number) {
        return std::isnan(number) ? std::nullopt : std::optional(number);
    };
    QList<FoundJob> jobs;
    QDataStream stream(block);
    while (!stream.atEnd()) {
        FoundJob& job = jobs.emplaceBack();
        qint64 queue = 0;
        qint64 lane = 0;
        qint64 place = 0;
        double score = 0;
        double time = 0;
        stream >> queue >> lane >> job.id >> job.item.key >> job.item.member >> score >> place >>
            job.queueName >> job.name >> job.payload >> job.error >> time;
        job.queue = queue;
        job.lane = lane;
        job.item.score = known(score);
        job.item.place = place < 0 ? std::nullopt : std::optional(place);
        job.time = known(time);
    }
    return jobs;
}

} // namespace

Task<Done> FoundJobs::append(QList<FoundJob> jobs)
{
    if (jobs.isEmpty()) {
        co_return Done{};
    }
    const std::function<Result<Done>()> write = [spool = m_spool, jobs] {
        return spool->append(packJobs(jobs));
    };
    co_await runInBackground(write);
    m_ends.append(size() + jobs.size());
    co_return Done{};
}

Task<QList<FoundJob>> FoundJobs::read(qint64 first, qint64 count) const
{
    return runInBackground<QList<FoundJob>>(
        [spool = m_spool, ends = m_ends, first, count]() -> Result<QList<FoundJob>> {
            QList<FoundJob> jobs;
            for (qsizetype block = std::ranges::upper_bound(ends, first) - ends.begin();
                 block < ends.size() && jobs.size() < count; ++block) {
                const Result<QByteArray> bytes = spool->at(block);
                if (!bytes) {
                    return fail(bytes.error());
                }
                jobs += unpackJobs(*bytes).mid(std::max<qint64>(first - ends.value(block - 1), 0),
                                               count - jobs.size());
            }
            return jobs;
        });
}

Task<QList<FoundJob>> FoundJobs::readBatch(qint64 first) const
{
    const auto end = std::ranges::upper_bound(m_ends, first);
    return read(first, end != m_ends.end() ? *end - first : 0);
}

} // namespace scoreline::queues
