#include "models/queues/search/job_export.h"

#include "models/base/async/background.h"
#include "models/base/decoding/decoding.h"
#include "models/base/store/output_file.h"
#include "models/base/values/time_text.h"
#include "models/keys/import_export/member_lines.h"
#include "models/queues/descriptions/queue_names.h"

#include <QJsonDocument>

namespace scoreline::queues {
namespace {

void putText(QJsonObject& object, const QString& name, const QByteArray& bytes)
{
    object[name] = bytes.isEmpty() ? QJsonValue() : QString::fromUtf8(QByteArrayView(bytes));
    object[name + "_hex"] = bytes.isEmpty() ? QJsonValue() : QString::fromLatin1(bytes.toHex());
}

QString isoTimeOf(const FoundJob& job, ScoreCodec codec)
{
    const std::optional<Instant> time = job.time ? codec.instantOf(*job.time) : std::nullopt;
    return time ? isoText(*time) : QString();
}

QByteArray csvLineOf(const FoundJob& job, const QList<DescribedQueue>& queues, ScoreCodec codec)
{
    const DescribedQueue& queue = queues[job.queue];
    const Decoded decoded = decode(job.content());
    const QByteArrayList cells{nameOf(addressOf(job, queue)),
                               job.id,
                               job.name,
                               queue.lanes[job.lane].title.toLower().toUtf8(),
                               isoTimeOf(job, codec).toLatin1(),
                               decoded.wasEncoded() ? decoded.content : job.content(),
                               job.error};
    return mapped(cells, [](const QByteArray& cell) { return csvCell(memberLabel(cell)); }).join(',') + '\n';
}

} // namespace

QJsonObject jobJson(const FoundJob& job, const QList<DescribedQueue>& queues, ScoreCodec codec)
{
    const LibraryLane& lane = queues[job.queue].lanes[job.lane];
    const QueueAddress address = addressOf(job, queues[job.queue]);
    const QString time = isoTimeOf(job, codec);
    const Decoded decoded = decode(job.content());
    QJsonObject json{{"state", jobStateName(lane.state)},
                     {"library_state", lane.title.toLower()},
                     {"time", time.isEmpty() ? QJsonValue() : time},
                     {"decoded", decoded.wasEncoded() ? QString::fromUtf8(decoded.content) : QJsonValue()}};
    putText(json, "queue", address.name);
    putText(json, "key", keyOf(address));
    putText(json, "id", job.id);
    putText(json, "name", job.name);
    putText(json, "payload", job.payload);
    putText(json, "error", job.error);
    return json;
}

Task<SearchCoverage> exportJobs(Session& session, QList<std::shared_ptr<JobSource>> sources, JobFilter filter,
                                QString path, ProgressControl control)
{
    const bool isJson =
        path.endsWith(".jsonl", Qt::CaseInsensitive) || path.endsWith(".json", Qt::CaseInsensitive);
    const auto file = std::make_shared<OutputFile>(path);
    const std::function<Result<Done>()> open = [file, isJson] {
        return file->open().and_then(
            [&](Done) { return file->write(isJson ? "" : "queue,id,name,state,time,payload,error\n"); });
    };
    co_await runInBackground(open);
    JobSearch search(session, sources, filter, MatchDetail::Whole);
    const JobSearch::Receiver write = [&](const QList<FoundJob>& jobs) {
        return runInBackground<Done>([file, isJson, jobs, queues = search.queues(), codec = search.codec()] {
            QByteArray lines;
            for (const FoundJob& job : jobs) {
                lines +=
                    isJson ? QJsonDocument(jobJson(job, queues, codec)).toJson(QJsonDocument::Compact) + '\n'
                           : csvLineOf(job, queues, codec);
            }
            return file->write(lines);
        });
    };
    co_await search.run(write, control);
    if (!search.coverage().hasEnded) {
        co_return fail(ErrorKind::Stopped, tr("The export was stopped, and no file was written."));
    }
    const std::function<Result<Done>()> commit = [file] { return file->commit(); };
    co_await runInBackground(commit);
    co_return search.coverage();
}

} // namespace scoreline::queues
