#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "models/base/decoding/content_text.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/health/overview/database_reading.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/job_source_factory.h"
#include "models/queues/search/error_groups.h"
#include "models/queues/search/job_export.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace queues;

namespace {

constexpr qint64 usualJobsListed = 100;
constexpr qint64 maxJobsListed = 100'000;

/// Adds how far the search came. Being stopped is its only failure.
void addCoverage(Outcome& outcome, const SearchCoverage& coverage, const QStringList& otherGaps)
{
    const QStringList gaps = coverage.gapTexts() + otherGaps;
    outcome.json["searched"] = coverage.searched;
    outcome.json["complete"] = coverage.isComplete() && gaps.isEmpty();
    outcome.json["not_searched"] = QJsonArray::fromStringList(gaps);
    outcome.text += gaps.isEmpty() ? QString() : gaps.join(u'\n') + u'\n';
    outcome.applyEnding({.stopped = !coverage.hasEnded});
}

QString jobsTable(const QList<FoundJob>& jobs, const JobSearch& search)
{
    const TextMatcher text(search.filter().text);
    const QList<QStringList> rows = mapped(jobs, [&](const FoundJob& job) {
        const DescribedQueue& queue = search.queues()[job.queue];
        return QStringList{qualifiedNameOf(addressOf(job, queue)),
                           previewText(job.id, 40),
                           previewText(job.name, 40),
                           queue.lanes[job.lane].title.toLower(),
                           job.time ? search.codec().pointText(*job.time) : "-",
                           linesText(text.excerptOf(job.content())).simplified().left(80),
                           linesText(errorLineOf(job.error).left(80))};
    });
    return rows.isEmpty() ? QString()
                          : tableText({tr("Queue"), tr("Job"), tr("Name"), tr("State"), tr("Time"),
                                       tr("Payload"), tr("Error")},
                                      rows);
}

Task<Outcome> findJobs(Invocation& call)
{
    const JobFilter filter = co_await jobFilterFrom(call.arguments);
    const qint64 count = co_await call.arguments.number("--count", usualJobsListed);
    if (count < 0 || count > maxJobsListed) {
        co_return fail(ErrorKind::BadInput, tr("--count must be from 0 to %1.").arg(countText(maxJobsListed)),
                       tr("To get every match, use --output."));
    }
    const health::FoundQueues found = co_await openQueues(call);
    ProgressLine progress;
    const ProgressControl control = progress.control();
    Outcome outcome{{{"jobs", QJsonArray()}}};
    SearchCoverage coverage;
    if (call.arguments.has("--output")) {
        coverage = co_await exportJobs(call.session, found.sources, filter, call.arguments.text("--output"),
                                       control);
    } else {
        JobSearch search(call.session, found.sources, filter, MatchDetail::Whole);
        QList<FoundJob> listed;
        const JobSearch::Receiver keep = [&listed, count](QList<FoundJob> jobs) -> Task<Done> {
            listed += jobs.mid(0, count - listed.size());
            co_return Done{};
        };
        co_await search.run(keep, control);
        coverage = search.coverage();
        outcome.json["jobs"] = mappedTo<QJsonArray>(
            listed, [&search](const FoundJob& job) { return jobJson(job, search.queues(), search.codec()); });
        outcome.text = call.wantsJson() ? QString() : jobsTable(listed, search);
        if (coverage.matched > listed.size()) {
            outcome.text +=
                tr("The list ends after %1. Use --count or --output for more.\n").arg(countText(count));
        }
    }
    outcome.json["matched"] = coverage.matched;
    outcome.text += coverage.text() + u'\n';
    addCoverage(outcome, coverage, found.gaps);
    co_return outcome;
}

Task<Outcome> groupErrors(Invocation& call)
{
    JobFilter filter = co_await jobFilterFrom(call.arguments);
    filter.onlyFailures = true;
    const health::FoundQueues found = co_await openQueues(call);
    JobSearch search(call.session, found.sources, filter, MatchDetail::Error);
    ErrorGroups groups;
    const JobSearch::Receiver add = std::bind_front(&ErrorGroups::take, &groups);
    ProgressLine progress;
    const ProgressControl control = progress.control();
    co_await search.run(add, control);

    const KeyFacts axis{.codec = search.codec()};
    QJsonArray entries;
    QList<QStringList> rows;
    for (const ErrorGroup* group : groups.sorted()) {
        const std::optional<ScoreRange> times = group->times.extent();
        QJsonObject entry{{"count", group->count},
                          {"first", timeJson(times ? axis.timeOf(times->from) : std::nullopt)},
                          {"last", timeJson(times ? axis.timeOf(times->to) : std::nullopt)}};
        putBytes(entry, "error",
                 group->error.key().isEmpty() ? std::nullopt : std::optional(group->error.text()));
        putBytes(entry, "example_id", group->exampleId);
        entries.append(entry);
        rows.append({countText(group->count), times ? timeCell(axis, times->from) : "-",
                     times ? timeCell(axis, times->to) : "-", previewText(group->exampleId, 40),
                     group->title().left(200)});
    }
    Outcome outcome{{{"groups", entries}},
                    tableText({tr(">Jobs"), tr("First"), tr("Last"), tr("Example"), tr("Error")}, rows)};
    if (rows.isEmpty()) {
        outcome.text = search.hasKeys() ? tr("No failed job was found.\n")
                                        : tr("This queue keeps no failed jobs in Redis.\n");
    }
    addCoverage(outcome, search.coverage(), {});
    co_return outcome;
}

} // namespace

Task<health::FoundQueues> openQueues(Invocation& call)
{
    if (!call.arguments.has("KEY")) {
        co_await call.connect();
        co_return co_await health::findAllQueues(call.session);
    }
    const KeyFacts facts = co_await call.openQueue();
    health::FoundQueues found;
    found.sources.append(jobSourceFor(call.session, facts));
    co_return found;
}

QList<CliCommand> jobSearchCommands()
{
    const QList<Parameter> queue{queueParameter(), groupParameter()};
    const QList<Parameter> anyQueue{optionalQueueParameter(), groupParameter()};
    const QList<Parameter> listing{
        {"--count", "N", tr("How many matches to list (default 100). All are counted")},
        {"--output", "FILE", tr("Write every match to this file: JSON lines for .jsonl, and else CSV")}};
    return {{{"job find", tr("Find jobs by id, name, decoded payload or error"),
              anyQueue + jobFilterParameters() + listing},
             findJobs},
            {{"job errors", tr("Group a queue's failed jobs by error"), queue + jobFilterParameters()},
             groupErrors}};
}

} // namespace scoreline::app
