#pragma once

#include "models/queues/jobs/job_changes.h"
#include "models/queues/jobs/job_operations.h"
#include "models/queues/jobs/own_queue.h"
#include "tests/support/checks.h"

namespace scoreline {

using namespace queues;

/// The queue `shop:mail`, under a clock that the test sets.
struct TestQueue {
    static constexpr double noon = 1'797'768'000'000;

    explicit TestQueue(const Login& login) : session(login), facts(must(describeKey(*session, "shop:mail")))
    {
        setNow(noon);
    }

    /// An ordinary application user, who has no TIME.
    static Login workerOn(TestServer& server, const QString& extraRules = {})
    {
        return server.addUser("worker", QString("~shop:* ") + typicalAppRules + u' ' + extraRules);
    }

    void setNow(double now) { must(session->clock.setManually(RawScore{now})); }

    Task<QList<Enqueued>> enqueue(const QList<NewJob>& jobs)
    {
        return enqueueJobs(*session, facts, jobs, Force::Yes);
    }
    Enqueued add(const NewJob& job) { return must(enqueue({job})).first(); }
    Task<QList<ClaimedJob>> claim(qint64 count = 1)
    {
        return claimJobs(*session, facts, {.count = count, .owner = "tester"}, Force::Yes);
    }
    ClaimedJob claimOne() { return must(claim()).value(0); }
    Task<Acknowledgement> complete(const ClaimedJob& job)
    {
        return completeJob(*session, facts, job.id, job.token, Force::Yes);
    }
    Task<Acknowledgement> failAttempt(const ClaimedJob& job, const JobFailure& failure = {})
    {
        return failJob(*session, facts, job.lease(), failure, Force::Yes);
    }
    Task<Acknowledgement> extend(const ClaimedJob& job, Duration length = std::chrono::seconds(30))
    {
        return extendLease(*session, facts, job.lease(), length, Force::Yes);
    }
    Task<Acknowledgement> release(const ClaimedJob& job)
    {
        return releaseJob(*session, facts, job.lease(), Force::Yes);
    }
    Task<Recovery> recover() { return recoverJobs(*session, facts, Force::Yes); }
    Task<QList<ChangedJob>> change(const JobChange& wanted, const Names& ids)
    {
        return changeJobs(*session, facts, wanted, ids, Force::Yes);
    }
    bool accepts(JobChange::Kind kind, const QByteArray& id)
    {
        return must(change({kind}, {id})).first().accepted;
    }

    Job read(const QByteArray& id)
    {
        return must(OwnQueue(std::make_shared<QueueReader>(*session), facts).readJob(id));
    }

    QString storyOf(const QByteArray& id)
    {
        QStringList events;
        for (const JobEvent& event : read(id).events) {
            events.append(event.text);
        }
        return events.join(" | ");
    }

    /// Scheduled, claimed, done and dead.
    QString lanes()
    {
        QStringList sizes;
        for (const std::optional<qint64> size :
             must(OwnQueue(std::make_shared<QueueReader>(*session), facts).readStatus()).laneSizes) {
            sizes.append(QString::number(size.value()));
        }
        return sizes.join(u' ');
    }

    TestSession session;
    KeyFacts facts;
};

} // namespace scoreline
