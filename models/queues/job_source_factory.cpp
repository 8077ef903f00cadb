#include "models/queues/job_source_factory.h"

#include "models/base/values/bytes.h"
#include "models/queues/discovery/queue_of_key.h"
#include "models/queues/jobs/own_queue.h"
#include "models/queues/libraries/all_libraries.h"
#include "models/queues/libraries/stream_group.h"
#include "models/queues/sources/pattern_source.h"
#include "models/queues/sources/stream_source.h"

namespace scoreline::queues {
namespace {

/// A library's key that holds no jobs that Scoreline can read. Every read fails with that explanation.
class UnsupportedLibraryKey : public JobSource {
public:
    UnsupportedLibraryKey(const std::shared_ptr<QueueReader>& reader, const KeyFacts& facts)
        : JobSource(reader, {.library = facts.pattern.library->name, .name = facts.key}, facts.codec,
                    {{.title = tr("Members")}}),
          m_key(facts.key), m_library(facts.pattern.library->name)
    {
    }

    [[nodiscard]] QString libraryTitle() const override
    {
        return tr("%1 key %2").arg(m_library, previewText(m_key));
    }

    Task<QueueStatus> readStatus() override { co_return unsupportedError(); }
    Task<JobPage> readJobs(qsizetype /*lane*/, PageRequest /*request*/) override
    {
        co_return unsupportedError();
    }
    Task<Job> readJob(QByteArray /*id*/) override { co_return unsupportedError(); }
    Task<DescribedQueue> describe() override { co_return unsupportedError(); }

private:
    [[nodiscard]] Failure unsupportedError() const
    {
        return fail(ErrorKind::BadInput,
                    tr("%1 belongs to %2, and is not a set of jobs that Scoreline can read.")
                        .arg(previewText(m_key), m_library),
                    tr("Open one of the queue's job sets, or view this key's members in the Timeline."));
    }

    QByteArray m_key;
    QString m_library;
};

bool usesOwnLayout(const KeyFacts& facts)
{
    const bool wasTakenOver = facts.hasQueueLayout && facts.pattern.allowsWrites.value_or(false);
    return !facts.pattern.library || wasTakenOver;
}

std::optional<DescribedQueue> patternQueueOf(const Session& session, const KeyFacts& facts)
{
    return facts.pattern.library->isNamespaceOnly ? std::nullopt : PatternSource::queueOf(session, facts);
}

} // namespace

std::optional<QueueAddress> queueOf(const Session& session, const KeyFacts& facts)
{
    if (usesOwnLayout(facts)) {
        const bool isQueue = facts.role == Role::Queue && (!facts.roleIsGuess() || facts.codec.isTime()) &&
                             facts.meaning().value_or(Meaning::Due) == Meaning::Due;
        if (facts.owningQueue || isQueue) {
            return QueueAddress{.library = ownLibrary, .name = facts.owningQueue.value_or(facts.key)};
        }
        return std::nullopt;
    }
    if (const std::optional<QueueAddress> described = describedQueueOf(facts)) {
        return described;
    }
    const std::optional<DescribedQueue> queue = patternQueueOf(session, facts);
    return queue ? std::optional(queue->address) : std::nullopt;
}

QList<std::shared_ptr<JobSource>> withoutOverlap(const QList<std::shared_ptr<JobSource>>& sources)
{
    QList<std::shared_ptr<JobSource>> kept;
    QSet<QueueAddress> seen;
    for (const std::shared_ptr<JobSource>& source : sources) {
        const bool isShared = descriptionOf(source->address().library).hasSharedKeys();
        const QueueAddress address = isShared ? source->address().installation() : source->address();
        if (!seen.contains(address)) {
            seen.insert(address);
            kept.append(isShared ? jobSourceFor(source->sharedReader(), factsOfQueue(address)) : source);
        }
    }
    return kept;
}

std::unique_ptr<JobSource> jobSourceFor(Session& session, const KeyFacts& facts)
{
    return jobSourceFor(std::make_shared<QueueReader>(session), facts);
}

std::unique_ptr<JobSource> jobSourceFor(const std::shared_ptr<QueueReader>& reader, const KeyFacts& facts)
{
    if (usesOwnLayout(facts)) {
        return std::make_unique<OwnQueue>(reader, facts);
    }
    if (const std::optional<QueueAddress> described = describedQueueOf(facts)) {
        if (described->library == streamsLibrary) {
            return std::make_unique<StreamSource>(reader, describeQueue(*described));
        }
        return std::make_unique<LibrarySource>(reader, describeQueue(*described));
    }
    if (const std::optional<DescribedQueue> queue = patternQueueOf(reader->session(), facts)) {
        return std::make_unique<PatternSource>(reader, *queue, facts);
    }
    return std::make_unique<UnsupportedLibraryKey>(reader, facts);
}

} // namespace scoreline::queues
