#include "models/queues/search/job_matcher.h"

#include "models/queues/status/library_code.h"

namespace scoreline::queues {
namespace {

constexpr qsizetype maxRowTextBytes = 200;

QList<QByteArray> timeFieldsOf(const LibraryLane& lane)
{
    if (lane.shown.holdsFailures) {
        return {"last_failed", "first_failed", "finished", "added"};
    }
    if (lane.state == JobState::Scheduled) {
        return {"ready", "added"};
    }
    return {lane.state == JobState::Done ? "finished" : "started", "added"};
}

std::optional<QByteArray> errorKeyOf(const JobFilter& filter)
{
    const ErrorPattern typed(filter.error);
    return typed.hasMask() ? typed.key() : filter.errorKey;
}

} // namespace

JobMatcher::JobMatcher(const DescribedQueue& queue, const SearchedKey& key, const JobFilter& filter,
                       MatchDetail detail)
    : m_queue(queue), m_key(key), m_detail(detail), m_text(filter.text),
      m_error(ErrorPattern(filter.error).hasMask() ? QByteArray() : filter.error), m_name(filter.name),
      m_searchesErrors(filter.searchesErrors), m_errorKey(errorKeyOf(filter)),
      m_readsErrors(queue.lanes[key.lane].state != JobState::Done &&
                    (detail != MatchDetail::Place || m_searchesErrors || m_errorKey || !m_error.isEmpty())),
      m_timeFields(key.isByScore || (detail == MatchDetail::Place && key.times == ScoreRange())
                       ? QList<QByteArray>()
                       : timeFieldsOf(queue.lanes[key.lane])),
      m_fields(std::make_shared<FieldReader>(queue, key.lane, fieldNames()))
{
}

QList<QByteArray> JobMatcher::fieldNames() const
{
    QList<QByteArray> names = m_timeFields;
    if (m_queue.lanes[m_key.lane].holdsWholeJobs()) {
        names << "id"
              << "queue";
    }
    if (m_readsErrors) {
        names << "error_type"
              << "error";
    }
    if (m_detail >= MatchDetail::Row || !m_text.isEmpty()) {
        names << "name"
              << "payload"
              << "data";
    } else if (!m_name.isEmpty()) {
        names << "name";
    }
    return names;
}

MatchedBatch JobMatcher::match(JobRecords records) const
{
    MatchedBatch batch{.searched = records.jobs.size()};
    // Parsing a job costs more than looking through it.
    const bool looksFirst =
        m_queue.lanes[m_key.lane].holdsWholeJobs() && !m_text.isEmpty() && !m_searchesErrors;
    records.forEach([&](FoundJob& job, const Reply& record, const Reply& extra) {
        if (looksFirst && !m_text.mayBeIn(job.item.member)) {
            return;
        }
        fill(job, record, extra);
        const TextMatcher::Verdict verdict =
            meetsConditions(job) ? findText(job) : TextMatcher::Verdict::Absent;
        batch.tooLargeToDecode += verdict == TextMatcher::Verdict::TooLargeToDecode ? 1 : 0;
        if (verdict != TextMatcher::Verdict::Present) {
            return;
        }
        if (m_detail == MatchDetail::Row) {
            job.payload = m_text.excerptOf(job.content());
            job.name.truncate(maxRowTextBytes);
            job.error = errorLineOf(job.error).left(maxRowTextBytes);
        } else if (m_detail == MatchDetail::Place) {
            job.payload = job.name = QByteArray();
            job.error.truncate(m_key.backingKey.kind == KeyKind::Set ? maxRowTextBytes : 0);
        }
        job.data = m_detail == MatchDetail::Whole ? job.data : QByteArray();
        batch.matches.append(std::move(job));
    });
    return batch;
}

void JobMatcher::fill(FoundJob& job, const Reply& record, const Reply& extra) const
{
    if (m_key.backingKey.kind == KeyKind::Stream) {
        return;
    }
    const JobFields fields = m_fields->fieldsOf(job.item.member, record);
    if (fields.has("id")) {
        job.id = fields.text("id");
    }
    job.queueName = fields.text("queue");
    job.name = fields.text("name");
    job.payload = fields.text("payload");
    job.data = fields.text("data");
    job.error = fields.error();
    if (m_key.isByScore) {
        job.time = m_queue.timeOf(job.lane, *job.item.score);
    }
    for (const QByteArray& name : m_timeFields) {
        job.time = job.time ? job.time : fields.time(name);
    }
    m_queue.code->refineFoundJob(job, extra);
}

bool JobMatcher::meetsConditions(const FoundJob& job) const
{
    const bool isAnotherQueues = m_queue.lanes[job.lane].isShared() && !m_queue.address.isInstallation() &&
                                 job.queueName != m_queue.address.name;
    const bool isInRange =
        m_key.isByScore || m_key.times == ScoreRange() || (job.time && m_key.times.contains(*job.time));
    return !isAnotherQueues && isInRange && (m_name.isEmpty() || m_name.isIn(job.name)) &&
           (m_error.isEmpty() || m_error.isIn(job.error)) &&
           (!m_errorKey || ErrorPattern(job.error).key() == *m_errorKey);
}

TextMatcher::Verdict JobMatcher::findText(const FoundJob& job) const
{
    if (m_text.isEmpty() || m_text.isIn(job.id) || m_text.isIn(job.name) ||
        (m_searchesErrors && m_text.isIn(job.error)) || (!job.data.isEmpty() && m_text.isIn(job.payload))) {
        return TextMatcher::Verdict::Present;
    }
    return m_text.findInPayload(job.content());
}

} // namespace scoreline::queues
