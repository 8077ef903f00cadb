#include "models/training/practice/shop_history.h"

#include "models/history/sample_store.h"
#include "models/queues/job_source_factory.h"
#include "models/training/practice/shop_data_generator.h"

#include <numbers>

namespace scoreline::training {

using namespace history;

namespace {

/// The workers were down for a while, and then caught up.
constexpr std::chrono::hours outageAge{7};
constexpr std::chrono::minutes outageLength{30};
constexpr std::chrono::seconds timeBetweenSignUps{53};
/// About what the live traffic gives.
constexpr double usualJobRate = 8;
constexpr qint64 finishedJobsKept = 900;
constexpr qint64 bytesPerJob = 260;

struct PastMoment {
    Instant time;
    /// Until the next one.
    Duration interval{};
    bool hasShape = false;
};

/// Closer together towards the present, as in a thinned history.
QList<PastMoment> momentsBefore(Instant now)
{
    QList<PastMoment> moments;
    for (Duration age = 24h; age > 0s;) {
        const Duration recent = age > 5min ? Duration(1min) : Duration(10s);
        moments.append({now - age, age > 1h ? 10min : recent, age % (age > 1h ? 30min : 5min) == 0s});
        age -= moments.last().interval;
    }
    return moments;
}

Sample sampleAt(const PastMoment& moment, qint64 members, const Sample& present)
{
    return {.time = moment.time,
            .members = members,
            .bytes = present.bytes.value_or(0) * members / std::max<qint64>(present.members, 1),
            .interval = moment.interval,
            .bytesAreScaled = true};
}

/// A set that has only grown: orders when they were placed, and trial customers at a steady rate.
Task<QList<Reading>> historyOfIndex(Session& session, KeyFacts facts, QList<PastMoment> moments)
{
    const QList<QByteArray> keys{facts.key};
    const QList<Sample> present = co_await takeSamples(session, keys, Duration());
    const Shape presentShape = co_await readShape(session, facts.key, facts.codec);
    const QList<Command> counts = mapped(moments, [&](const PastMoment& moment) {
        return Command("ZCOUNT", facts.key, "-inf", facts.codec.scoreOf(moment.time));
    });
    QList<Reply> replies = co_await session.client.callAll(counts);
    QList<Reading> readings;
    for (const PastMoment& moment : std::as_const(moments)) {
        const qint64 past = replies.takeFirst().integer;
        const qint64 signedUpSince = (present.first().time - moment.time) / timeBetweenSignUps;
        qint64 members = facts.role == Role::Expiry ? present.first().members - signedUpSince : past;
        Reading& reading =
            readings.emplaceBack(Reading{facts.key, sampleAt(moment, members, present.first())});
        if (facts.role == Role::Expiry) {
            reading.sample.overdue = past;
            reading.sample.latenessMilliseconds = (moment.time - *facts.timeOf(facts.extent->from)) / 1ms;
        }
        if (moment.hasShape) {
            reading.shape = presentShape;
            reading.shape->time = moment.time;
            reading.shape->past = past;
            for (qint64& count : reading.shape->counts) {
                count = std::min(count, members);
                members -= count;
            }
        }
    }
    co_return readings;
}

/// How late the oldest due job was.
Duration latenessAt(Duration age)
{
    return 10s + std::max<Duration>(outageLength - std::chrono::abs(age - outageAge), 0s);
}

Shape shapeOfQueue(const Sample& sample, ScoreCodec codec)
{
    constexpr qsizetype columns = 30;
    const auto late = static_cast<double>(*sample.latenessMilliseconds);
    Shape shape{.time = sample.time,
                .codec = codec,
                .start = codec.scoreOf(sample.time) - late,
                .step = (late + codec.lengthOf(Duration(6min))) / columns,
                .counts = QList<qint64>(columns, sample.members / columns),
                .past = *sample.overdue};
    shape.counts.last() += sample.members % columns;
    return shape;
}

Task<QList<Reading>> historyOfQueue(Session& session, KeyFacts facts, QList<PastMoment> moments)
{
    const QList<QByteArray> keys{facts.key};
    const QList<Sample> present = co_await takeSamples(session, keys, Duration());
    const QByteArray wholeQueue = seriesNameOf(queues::queueOf(session, facts).value_or(QueueAddress()));
    QList<Reading> readings;
    for (const PastMoment& moment : std::as_const(moments)) {
        const Duration age = present.first().time - moment.time;
        const double business = 0.8 + 0.2 * std::cos(secondsOf(age) / 86'400 * 2 * std::numbers::pi) +
                                0.03 * std::sin(secondsOf(age) / 23);
        const qint64 overdue = std::llround(secondsOf(latenessAt(age)) * usualJobRate * business);
        const qint64 ahead =
            std::llround((static_cast<double>(present.first().members) - 10 * usualJobRate) * business);
        Sample sample = sampleAt(moment, ahead + overdue, present.first());
        sample.overdue = overdue;
        sample.latenessMilliseconds = latenessAt(age) / 1ms;
        readings.append({facts.key,
                         sample,
                         {},
                         moment.hasShape ? std::optional(shapeOfQueue(sample, facts.codec)) : std::nullopt});
        const bool isDown = age > outageAge && age < outageAge + outageLength;
        readings.append({wholeQueue,
                         {.time = moment.time,
                          .members = sample.members + finishedJobsKept,
                          .bytes = (sample.members + finishedJobsKept) * bytesPerJob,
                          .interval = moment.interval,
                          .bytesAreScaled = true,
                          .waiting = overdue,
                          .oldestWaitMilliseconds = sample.latenessMilliseconds,
                          .active = isDown ? 0 : 3,
                          .failed = 0}});
    }
    co_return readings;
}

QList<Reading> historyOfLimiter(const QList<PastMoment>& moments, qint64 limit)
{
    const Sample usual{.members = limit, .bytes = 200};
    QRandomGenerator random(1);
    QList<Reading> readings;
    for (const PastMoment& moment : moments) {
        Sample whole{.time = moment.time, .interval = moment.interval, .subjects = 0, .throttled = 0};
        for (int user = 1; user <= shop::userCount; ++user) {
            const qint64 used = std::min<qint64>(limit, std::llround(ShopDataGenerator::requestRate(user) *
                                                                     60 * (0.4 + random.generateDouble())));
            readings.append({shop::limiterKey(user), sampleAt(moment, used, usual)});
            whole.members += used;
            *whole.subjects += used > 0 ? 1 : 0;
            *whole.throttled += used == limit ? 1 : 0;
        }
        whole.requests = whole.members;
        whole.bytes = sampleAt(moment, whole.members, usual).bytes;
        readings.append({seriesNameOfFamily(QByteArray(shop::prefix) + "ratelimit:*"), whole});
    }
    return readings;
}

} // namespace

Task<Instant> simulateLastDay(Session& shopSession, QString historyPath)
{
    const Instant now = std::chrono::floor<std::chrono::seconds>(shopSession.clock.runningTime());
    const QList<PastMoment> moments = momentsBefore(now);
    const KeyFacts orders = co_await describeKey(shopSession, shop::orderIndex);
    const KeyFacts expiries = co_await describeKey(shopSession, shop::expiryIndex);
    const KeyFacts queue = co_await describeKey(shopSession, shop::scheduler);
    Round round{historyOfLimiter(moments, *shopSession.patterns.lookUp(shop::limiterKey(1)).limit)};
    round.readings += co_await historyOfIndex(shopSession, orders, moments);
    round.readings += co_await historyOfIndex(shopSession, expiries, moments);
    round.readings += co_await historyOfQueue(shopSession, queue, moments);

    SampleStore store(historyPath, shopSession.client.endpoint().address());
    co_await store.identifyServer(shopSession);
    const Mark end{now, Mark::simulation, tr("The samples before this are made up.")};
    co_await store.record(round);
    QList<QByteArray> keys{orders.key, expiries.key, queue.key};
    for (int user = 1; user <= shop::userCount; ++user) {
        keys.append(shop::limiterKey(user));
    }
    for (const QByteArray& key : std::as_const(keys)) {
        co_await store.addMark(key, end);
    }
    co_return now;
}

} // namespace scoreline::training
