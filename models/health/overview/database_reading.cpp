#include "models/health/overview/database_reading.h"

#include "models/health/overview/subject_finder.h"
#include "models/indexes/reconcile/mapping_guess.h"
#include "models/keys/session/full_scan.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/queues/discovery/queue_of_key.h"
#include "models/queues/job_source_factory.h"

namespace scoreline::health {

using namespace queues;

namespace {

constexpr qsizetype maxGuessedIndexes = 5;
constexpr qint64 minMembersForGuess = 100;

struct FoundSubjects {
    KeyFamilies sortedSets;
    KeyFamilies limiterKeys{1};
    QList<QueueAddress> queues;
    bool isWhole = true;
    std::optional<UntestedKey> untested;
};

Task<FoundSubjects> scanForSubjects(QueueReader& reader, QByteArray glob, qint64 maxKeys)
{
    KeyScan scan(reader.session(), glob);
    SubjectFinder finder(reader, maxKeys, glob);
    while (!scan.isFinished()) {
        const ScanStep step = co_await scan.stepAllTypes();
        co_await finder.take(step);
    }
    co_return FoundSubjects{finder.sortedSets(), finder.limiterKeys(), finder.queues().queues(),
                            !scan.haveSlotsMoved() && !finder.queues().isTruncated(),
                            finder.queues().untested()};
}

/// Fails if the key cannot be read, rather than pass with nothing checked.
Task<FoundSubjects> findSubjectsOfKey(Session& session, QByteArray key)
{
    const Result<KeyFacts> facts = co_await attempt(describeKey(session, key));
    FoundSubjects found{KeyFamilies(1)};
    if (facts ? facts->members == 0 && !facts->hasQueueLayout : facts.error().kind == ErrorKind::WrongType) {
        found.queues = (co_await attempt(findQueuesOf(session, key))).value_or(QList<QueueAddress>());
    }
    if (found.queues.isEmpty()) {
        const std::optional<KeyFacts> limiter = co_await limiters::lookUpLimiter(session, key, facts);
        if (!limiter) {
            co_await facts;
        }
        (limiter ? found.limiterKeys : found.sortedSets).add(key);
    } else if (found.queues.first().library == ownLibrary) {
        found.sortedSets.add(found.queues.takeFirst().name);
    }
    co_return found;
}

Task<std::optional<qint64>> guessRecordSize(Session& session, QByteArray key)
{
    KeyFacts facts = co_await describeKey(session, key);
    const indexes::MappingGuess guess = co_await indexes::guessMapping(session, facts);
    std::optional<qint64> bytes;
    if (guess.mapping) {
        facts.pattern.records = guess.mapping;
        const QList<Member> sample =
            co_await sampleMembers(session, key, facts.members, membersSampledForFindings);
        ReadBatch batch;
        requestRecordSize(batch, facts, sample, bytes);
        co_await batch.send(session.sizes);
    }
    co_return bytes;
}

QList<std::shared_ptr<JobSource>> sourcesOf(const std::shared_ptr<QueueReader>& reader,
                                            const FoundSubjects& found, const KeyDiagnosis& keys, bool areAll)
{
    QList<std::shared_ptr<JobSource>> sources;
    QSet<QueueAddress> listed;
    for (const KeyFacts& facts : mapped(found.queues, factsOfQueue) + keys.queues) {
        const std::shared_ptr<JobSource> source = jobSourceFor(reader, facts);
        if (!listed.contains(source->address())) {
            listed.insert(source->address());
            sources.append(source);
        }
    }
    if (areAll) {
        reader->setKnownQueues(listed.values());
    }
    return sources;
}

bool coversEverything(const FoundSubjects& found, const Session& session)
{
    return found.isWhole && !found.untested && session.client.server().knowsAllPrimaries &&
           !found.sortedSets.lacksFamilies() && !found.limiterKeys.lacksFamilies();
}

} // namespace

Task<FoundQueues> findAllQueues(Session& session)
{
    const auto reader = std::make_shared<QueueReader>(session);
    const FoundSubjects found = co_await scanForSubjects(*reader, "*", maxOverviewKeys);
    const LocalData nothing;
    const KeyDiagnosis keys =
        co_await diagnoseKeys(session, found.sortedSets, KeyFamilies(1), found.queues, nothing);
    FoundQueues all{withoutOverlap(sourcesOf(reader, found, keys, true))};
    if (!coversEverything(found, session)) {
        all.gaps << tr("Some queues may be missing: not every key could be scanned or checked.");
    }
    co_return all;
}

Task<DatabaseStatus> readDatabaseStatus(Session& session, QByteArray glob, qint64 maxKeys, LocalData known)
{
    const auto reader = std::make_shared<QueueReader>(session);
    const bool isOneKey = globForLiteral(glob) == glob;
    Task<FoundSubjects> finding =
        isOneKey ? findSubjectsOfKey(session, glob) : scanForSubjects(*reader, glob, maxKeys);
    const FoundSubjects found = co_await std::move(finding);
    KeyDiagnosis keys =
        co_await diagnoseKeys(session, found.sortedSets, found.limiterKeys, found.queues, known);
    keys.diagnosis.isTruncated = keys.diagnosis.isTruncated || !found.isWhole;
    if (found.untested) {
        keys.diagnosis.add(everyCheck, found.untested->key, fail(found.untested->reason));
    }
    if (!isOneKey) {
        noteUnlistedNodes(session, keys.diagnosis);
    }

    const QList<std::shared_ptr<JobSource>> sources = sourcesOf(reader, found, keys, glob == "*");
    if (known.store != nullptr) {
        co_await attempt(seedTrends(*known.store, sources, session.clock.runningTime()));
    }
    const QList<JobSource*> pointers = mapped(sources, &std::shared_ptr<JobSource>::get);
    const QList<Result<QueueStatus>> statuses = co_await readSettledStatuses(pointers);
    QList<QueueReading> readings;
    for (qsizetype index = 0; index < sources.size(); ++index) {
        if (!statuses[index] && statuses[index].error().kind == ErrorKind::Unreachable) {
            co_return fail(statuses[index].error());
        }
        readings.append({sources[index]->address(), statuses[index]});
    }
    DatabaseStatus database = databaseStatusOf(keys, readings);
    database.isComplete = coversEverything(found, session);
    co_return database;
}

Task<Done> guessRecordSizes(Session& session, QList<KeyGroup*> groups, GuessedRecordSizes& guessed)
{
    groups.removeIf([](const KeyGroup* group) {
        return group->kind != SubjectKind::Index || group->keyCount != 1 || group->recordsSource ||
               !group->bytes || !group->library.isEmpty() || group->members < minMembersForGuess;
    });
    std::ranges::sort(groups, std::greater(), &KeyGroup::members);
    groups = groups.mid(0, maxGuessedIndexes);
    for (KeyGroup* group : std::as_const(groups)) {
        if (!guessed.contains(group->key)) {
            const Result<std::optional<qint64>> bytes =
                co_await attempt(guessRecordSize(session, group->key));
            guessed.insert(group->key, bytes.value_or(std::nullopt));
        }
        if (const std::optional<qint64> bytes = guessed.value(group->key)) {
            *group->bytes += *bytes * group->members;
            group->recordsSource = FactSource::Guessed;
        }
    }
    co_return Done{};
}

Task<Done> seedTrends(history::SampleStore& store, QList<std::shared_ptr<JobSource>> sources, Instant now)
{
    const QList<QByteArray> names = mapped(sources, [](const std::shared_ptr<JobSource>& source) {
        return history::seriesNameOf(source->address());
    });
    const QList<QList<history::Sample>> stored =
        co_await store.readTrends(names, history::Measure::Waiting, now - QueueTrend::length);
    for (qsizetype index = 0; index < sources.size(); ++index) {
        for (const history::Sample& sample : stored[index]) {
            sources[index]->trend().add(sample.time, sample.members);
        }
    }
    co_return Done{};
}

} // namespace scoreline::health
