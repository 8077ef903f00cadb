#include "tests/models/queues/test_queue.h"

#include <QRandomGenerator>

namespace scoreline {

using namespace queues;

namespace {

using Kind = JobChange::Kind;

constexpr double lease = 30'000;
constexpr qint64 maxAttempts = 3;

struct ModelJob {
    JobState state = JobState::Missing;
    double time = 0;
    /// The due time that a release or an undone cancellation goes back to.
    std::optional<double> formerDue;
    qint64 attempt = 0;
    QByteArray token;
    bool wasDead = false;
};

/// The protocol as the manual states it.
struct Model {
    bool enqueue(const QByteArray& id, double due)
    {
        const bool isNew = jobs[id].state == JobState::Missing || jobs[id].state == JobState::Cancelled;
        jobs[id] = isNew ? ModelJob{JobState::Scheduled, due} : jobs[id];
        return isNew;
    }

    Names dueIds(qsizetype count)
    {
        Names ids = jobs.keys();
        ids.removeIf([&](const QByteArray& id) {
            return jobs[id].state != JobState::Scheduled || jobs[id].time > now;
        });
        std::stable_sort(ids.begin(), ids.end(),
                         [&](const auto& a, const auto& b) { return jobs[a].time < jobs[b].time; });
        return ids.mid(0, count);
    }

    void claim(const ClaimedJob& claimed)
    {
        ModelJob& job = jobs[claimed.id];
        job = {JobState::Claimed, now + lease, job.time, job.attempt + 1, claimed.token};
    }

    void endAttempt(ModelJob& job, double due) const
    {
        job = job.attempt >= maxAttempts ? ModelJob{JobState::Dead, now, {}, job.attempt}
                                         : ModelJob{JobState::Scheduled, due, {}, job.attempt};
    }

    /// 0 to 3: complete, fail, extend, release.
    bool answer(int kind, const ClaimedJob& claimed)
    {
        ModelJob& job = jobs[claimed.id];
        if (job.token != claimed.token || job.state != JobState::Claimed) {
            return kind == 0 && job.token == claimed.token;
        }
        if (kind == 0) {
            job = {JobState::Done, now, {}, job.attempt, job.token};
        } else if (kind == 1) {
            endAttempt(job, now + 5000 * std::exp2(job.attempt - 1));
        } else if (kind == 2) {
            job.time = now + lease;
        } else {
            job = {JobState::Scheduled, job.formerDue.value(), {}, job.attempt - 1};
        }
        return true;
    }

    qint64 recover()
    {
        qint64 count = 0;
        for (ModelJob& job : jobs) {
            if (job.state == JobState::Claimed && job.time <= now) {
                endAttempt(job, now);
                ++count;
            }
        }
        return count;
    }

    bool change(Kind kind, const QByteArray& id, double due)
    {
        ModelJob& job = jobs[id];
        const bool waits = job.state == JobState::Scheduled;
        if (kind == Kind::Promote && waits) {
            job.time = std::min(job.time, now);
        } else if (kind == Kind::Reschedule &&
                   (waits || (job.state == JobState::Claimed && job.time <= now))) {
            job = {JobState::Scheduled, due, {}, job.attempt};
        } else if (kind == Kind::Cancel &&
                   (waits || job.state == JobState::Claimed || job.state == JobState::Dead)) {
            const std::optional<double> time =
                job.state == JobState::Claimed ? std::nullopt : std::optional(job.time);
            job = {JobState::Cancelled, 0, time, job.attempt, {}, job.state == JobState::Dead};
        } else if (kind == Kind::Uncancel && job.state == JobState::Cancelled) {
            job = {job.wasDead ? JobState::Dead : JobState::Scheduled,
                   job.formerDue.value_or(now),
                   {},
                   job.attempt};
        } else if (kind == Kind::Retry && (job.state == JobState::Dead || job.state == JobState::Cancelled)) {
            job = {JobState::Scheduled, now};
        } else {
            return kind == Kind::Cancel && job.state == JobState::Cancelled;
        }
        return true;
    }

    QMap<QByteArray, ModelJob> jobs;
    double now = TestQueue::noon;
};

/// Takes random steps on the real queue and on the model.
struct Walk {
    /// False if the two answered differently.
    bool step()
    {
        const QByteArray id = QByteArray::number(random.bounded(firstId, firstId + 6));
        const double due = model.now + random.bounded(-3, 20) * 1000;
        const int choice = random.bounded(20);
        if (choice < 3) {
            return queue.add({.id = id, .due = Moment(RawScore{due}), .maxAttempts = maxAttempts}).added ==
                   model.enqueue(id, due);
        }
        if (choice < 7) {
            return claim(random.bounded(1, 4));
        }
        if (choice < 13) {
            return claims.isEmpty() || answer(random.bounded(4));
        }
        if (choice < 16) {
            const auto kind = static_cast<Kind>(random.bounded(5));
            return must(queue.change({kind, Moment(RawScore{due})}, {id})).first().accepted ==
                   model.change(kind, id, due);
        }
        if (choice < 17) {
            const Recovery recovery = must(queue.recover());
            return recovery.recovered + recovery.dead == model.recover();
        }
        queue.setNow(model.now += random.bounded(4) * 10'000);
        firstId += random.bounded(8) == 0 ? 1 : 0;
        return true;
    }

    bool claim(int count)
    {
        const Names expected = model.dueIds(count);
        Names taken;
        for (const ClaimedJob& job : must(queue.claim(count))) {
            taken.append(job.id);
            model.claim(job);
            claims.prepend(job);
        }
        return taken == expected;
    }

    /// With one of the last few tokens, of which many are stale.
    bool answer(int kind)
    {
        const ClaimedJob job = claims.value(random.bounded(4), claims.first());
        const std::array<std::function<Task<Acknowledgement>()>, 4> calls{
            [&] { return queue.complete(job); }, [&] { return queue.failAttempt(job); },
            [&] { return queue.extend(job); }, [&] { return queue.release(job); }};
        return must(calls.at(static_cast<std::size_t>(kind))()).accepted == model.answer(kind, job);
    }

    TestQueue queue;
    QRandomGenerator random;
    Model model;
    QList<ClaimedJob> claims;
    int firstId = 0;
};

QString entryText(JobState state, const QByteArray& id, double time)
{
    return jobStateName(state) + u' ' + id + u'@' + scoreText(time - TestQueue::noon);
}

} // namespace

class JobModelTest : public QObject {
    Q_OBJECT

private:
    QStringList realLanes()
    {
        const QList<JobState> states{JobState::Scheduled, JobState::Claimed, JobState::Done, JobState::Dead};
        QList<Command> reads;
        for (const JobState state : states) {
            reads.append(Command("ZRANGE", laneKey(m_keys, state), 0, -1, "WITHSCORES"));
        }
        const QList<Reply> lanes = must(m_server.admin().callAll(reads));
        QStringList entries;
        for (qsizetype lane = 0; lane < lanes.size(); ++lane) {
            for (const Member& job : membersOf(lanes[lane])) {
                entries.append(entryText(states[lane], job.name, job.score));
            }
        }
        entries.sort();
        return entries;
    }

    static QStringList lanesOf(const Model& model)
    {
        QStringList entries;
        for (auto job = model.jobs.begin(); job != model.jobs.end(); ++job) {
            if (job->state != JobState::Missing && job->state != JobState::Cancelled) {
                entries.append(entryText(job->state, job.key(), job->time));
            }
        }
        entries.sort();
        return entries;
    }

    TestServer m_server;
    QueueKeys m_keys{"shop:mail"};

private slots:
    void randomTransitionsAgreeWithTheModel()
    {
        const Login login = TestQueue::workerOn(m_server);
        QSet<JobState> statesSeen;
        for (quint32 seed = 1; seed <= 6; ++seed) {
            m_server.run("FLUSHALL");
            Walk walk{TestQueue(login), QRandomGenerator(seed)};
            for (int step = 0; step < 500; ++step) {
                QVERIFY2(walk.step(), qPrintable(QString("Seed %1, step %2").arg(seed).arg(step)));
                QCOMPARE(realLanes(), lanesOf(walk.model));
            }
            for (auto job = walk.model.jobs.cbegin(); job != walk.model.jobs.cend(); ++job) {
                const Job real = walk.queue.read(job.key());
                QCOMPARE(real.state, job->state);
                QCOMPARE(real.attempt, job->attempt);
                statesSeen.insert(real.state);
            }
        }
        QCOMPARE(statesSeen.size(), 6);
    }
};

SCORELINE_TEST(JobModelTest);

} // namespace scoreline

#include "job_model_test.moc"
