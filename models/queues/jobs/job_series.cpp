#include "models/queues/jobs/job_series.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::queues {
namespace {

constexpr QByteArrayView numberPlaceholder = "{n}";
constexpr qsizetype maxBytesInBatch = qsizetype{4} * 1024 * 1024;
constexpr qsizetype seriesBatchSize = 500;

struct SeriesRun {
    [[nodiscard]] double dueOf(qint64 number) const
    {
        const double share =
            static_cast<double>(number - 1) / static_cast<double>(std::max<qint64>(plan.series.count - 1, 1));
        const double offset = plan.due.width() * share;
        return plan.due.from + (queue.codec.unitsPerSecond() > 1 ? std::round(offset) : offset);
    }

    Task<Batch> next()
    {
        QList<NewJob> jobs;
        qsizetype bytes = 0;
        qint64 number = report.added + report.known;
        while (number < plan.series.count && jobs.size() < seriesBatchSize && bytes < maxBytesInBatch) {
            jobs.append(plan.series.numbered(++number));
            jobs.last().due = Moment(RawScore{dueOf(number)});
            bytes += jobs.last().payload.size();
        }
        const QList<Enqueued> outcomes = co_await enqueueJobs(session, queue, jobs, force);
        const qint64 added = std::ranges::count_if(outcomes, std::mem_fn(&Enqueued::added));
        report.added += added;
        report.known += jobs.size() - added;
        co_return Batch{
            .handled = jobs.size(), .changedData = added > 0, .isLast = number == plan.series.count};
    }

    Session& session;
    KeyFacts queue;
    SeriesPlan plan;
    Force force;
    SeriesReport report;
};

} // namespace

NewJob JobSeries::numbered(qint64 number) const
{
    NewJob job = model;
    if (!job.id.contains(numberPlaceholder) && !job.id.isEmpty()) {
        job.id.append(':').append(numberPlaceholder);
    }
    for (QByteArray* part : {&job.id, &job.payload, &job.idempotencyKey}) {
        part->replace(numberPlaceholder, QByteArray::number(number));
    }
    return job;
}

QString SeriesPlan::text(ScoreCodec codec) const
{
    const QString when = due.width() == 0
                             ? tr("at %1").arg(codec.pointText(due.from))
                             : tr("from %1 to %2").arg(codec.pointText(due.from), codec.pointText(due.to));
    return tr("Adds %1, %2 to %3, due %4. Ids that already exist are skipped.")
        .arg(jobsText(series.count), previewText(series.numbered(1).id, 60),
             previewText(series.numbered(series.count).id, 60), when);
}

Result<SeriesPlan> planSeries(const JobSeries& series, const Clock& clock, ScoreCodec codec, Force force)
{
    if (series.count < 1 || series.count > maxJobsInSeries) {
        return fail(ErrorKind::BadInput, tr("The number of jobs is out of range."),
                    tr("Use a number from 1 to %1.").arg(countText(maxJobsInSeries)));
    }
    const QByteArray& key = series.model.idempotencyKey;
    if (series.count > 1 && !key.isEmpty() && !key.contains(numberPlaceholder)) {
        return fail(ErrorKind::BadInput,
                    tr("All jobs would share one idempotency key, so only the first would be added."),
                    tr("Include {n} in the key, or leave it empty."));
    }
    const Result<QByteArray> first = series.numbered(series.count).validate().and_then([&](Done) {
        return dueArgument(series.model.due, clock, codec, force);
    });
    const Result<double> spread = series.spread ? codec.lengthOf(*series.spread) : 0;
    if (!first || !spread) {
        return fail(first ? spread.error() : first.error());
    }
    const bool isDelay = first->startsWith('+');
    return (isDelay ? clock.now(codec) : 0).map([&](double base) {
        const double from = base + parseScore(first->mid(isDelay ? 1 : 0)).value_or(0);
        return SeriesPlan{series, {from, from + *spread}};
    });
}

QString SeriesReport::text() const
{
    const QString done = countText(added, tr("Enqueued %1 job."), tr("Enqueued %1 jobs."));
    if (known == 0) {
        return done;
    }
    return done + u' ' + countText(known, tr("%1 already existed."), tr("%1 already existed."));
}

Task<SeriesReport> enqueueSeries(Session& session, KeyFacts queue, SeriesPlan plan, Force force,
                                 ProgressControl control)
{
    SeriesRun run{session, queue, plan, force, {}};
    const NextBatch next = [&run] { return run.next(); };
    run.report.ending = co_await runBatches(plan.series.count, control, next);
    co_return run.report;
}

} // namespace scoreline::queues
