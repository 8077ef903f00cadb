#include "models/queues/job_source_factory.h"

#include "models/base/values/bytes.h"
#include "models/queues/jobs/own_queue.h"
#include "models/queues/libraries/library_queues.h"

namespace scoreline::queues {
namespace {

/// A library's key that holds no jobs that Scoreline can read. Every read fails with that explanation.
class UnsupportedLibraryKey : public JobSource {
public:
    UnsupportedLibraryKey(Session& session, const KeyFacts& facts)
        : JobSource(session, facts.codec, {{.title = tr("Members")}}), m_key(facts.key),
          m_library(facts.pattern.library->name)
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
    Task<RunNowPlan> planRunNow(QByteArray /*id*/) override { co_return unsupportedError(); }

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

} // namespace

std::unique_ptr<JobSource> jobSourceFor(Session& session, const KeyFacts& facts)
{
    const bool wasTakenOver = facts.hasQueueLayout && facts.pattern.allowsWrites.value_or(false);
    if (!facts.pattern.library || wasTakenOver) {
        return std::make_unique<OwnQueue>(session, facts);
    }
    std::unique_ptr<JobSource> library = libraryQueueOf(session, facts);
    return library ? std::move(library) : std::make_unique<UnsupportedLibraryKey>(session, facts);
}

} // namespace scoreline::queues
