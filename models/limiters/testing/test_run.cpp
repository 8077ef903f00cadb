#include "models/limiters/testing/test_run.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/limiters/testing/test_judge.h"

#include <QElapsedTimer>
#include <QTimer>

#include <cmath>

namespace scoreline::limiters {
namespace {

constexpr qint64 racers = 20;
/// The slots that are left when a race starts, so that they run out while most racers are in flight.
constexpr qint64 slotsInARace = 7;
constexpr qint64 minRaces = 4;
constexpr qint64 maxRaces = 12;
constexpr qint64 minRetriesPerWindow = 10;
constexpr int maxLimitRuns = 3;
/// These two are in windows.
constexpr double timedScenariosLast = 1.55;
constexpr double testLasts = 3;

/// The timed scenarios start just after a multiple of the window. A counter that resets on the clock then has
/// the same window as one that starts with the first request, and one scenario finds the boundary of both.
class TestRun {
public:
    TestRun(TestedLimiter limiter, const QByteArray& key, const TestedRule& rule, ProgressControl control,
            TestWatcher watch)
        : m_limiter(std::move(limiter)), m_token("test" + randomHex(4)),
          m_prefix(key + (key.endsWith(':') ? "" : ":") + m_token), m_control(std::move(control)),
          m_watch(std::move(watch)),
          m_onStop(m_control.stop, [this] { m_stop.request_stop(); }), m_record{.rule = rule},
          m_width(rule.width()), m_tolerance(rule.tolerance())
    {
    }

    Task<TestRecord> run()
    {
        const Result<Done> ended = co_await attempt(runScenarios());
        if (m_problem) {
            co_return fail(*m_problem);
        }
        m_record.wasStopped = m_stop.stop_requested();
        if (!m_record.wasStopped) {
            co_await ended;
            m_record.keys = co_await attempt(findTestedKeys(*m_limiter.session, m_token, m_stop.get_token()));
        }
        co_return m_record;
    }

private:
    [[nodiscard]] double now() const { return static_cast<double>(m_time.nsecsElapsed()) / 1e6; }
    [[nodiscard]] const ScenarioRun& at(qsizetype run) const { return m_record.runs.at(run); }

    Task<Done> runScenarios()
    {
        // The first request pays for cold caches, and shows whether the limiter works at all.
        co_await m_limiter.request(m_prefix + "-first", m_token, m_stop.get_token());
        m_time.start();
        m_record.startedAt = ScoreCodec().scoreOf(m_limiter.session->clock.runningTime());
        co_await findLimit();
        const ScenarioRun inTurn = m_record.runs.last();
        m_requestTime = (inTurn.requests.last().end - inTurn.requests.first().start) /
                        static_cast<double>(inTurn.requests.size());
        if (inTurn.allowed() == 0) {
            co_return Done{};
        }
        co_await race();
        const bool isTooSlow = inTurn.denied() == 0 && inTurn.allowed() <= m_record.rule.capacity();
        if (isTooSlow || m_record.runs.last().allowed() == 0 ||
            (inTurn.denied() == 0 && m_record.runs.last().denied() == 0)) {
            co_return Done{};
        }
        m_record.firstBoundary = m_record.boundaryAfter(now());
        co_await raceUntil(m_record.firstBoundary, 0);
        m_record.firstBoundary = m_record.boundaryAfter(now());
        co_await waitUntil(m_record.firstBoundary + m_tolerance / 2);
        std::vector<Task<Done>> timed;
        for (const auto scenario : {&TestRun::crossBoundary, &TestRun::retrySteadily, &TestRun::idle}) {
            timed.push_back((this->*scenario)(m_record.measuredCapacity()));
        }
        const QList<Result<Done>> outcomes = co_await runTogether(std::move(timed));
        for (const Result<Done>& outcome : outcomes) {
            co_await outcome;
        }
        co_await raceUntil(testLasts * m_width, minRaces);
        // A fresh key, in case all others have expired.
        co_await m_limiter.request(m_prefix + "-last", m_token, m_stop.get_token());
        co_return Done{};
    }

    qsizetype startRun(Scenario scenario)
    {
        const QByteArray name = scenarioName(scenario).toLatin1() + QByteArray::number(++m_subjects);
        m_record.runs.append({scenario, m_prefix + '-' + name});
        return m_record.runs.size() - 1;
    }

    Task<Done> waitUntil(double time)
    {
        const Duration wait(std::llround(std::max(time - now(), 0.0) * 1000));
        const bool isOver = co_await waitUnlessStopped(wait, m_stop.get_token());
        co_return isOver ? Result<Done>(Done{}) : fail(ErrorKind::Stopped, {});
    }

    Task<bool> send(qsizetype run)
    {
        if (m_stop.stop_requested()) {
            co_return fail(ErrorKind::Stopped, {});
        }
        const QByteArray id = m_token + '-' + QByteArray::number(++m_sent);
        const double start = now();
        const Result<LimiterAnswer> answer =
            co_await attempt(m_limiter.request(at(run).subject, id, m_stop.get_token()));
        if (!answer && !m_stop.stop_requested()) {
            m_problem = answer.error();
            // The other scenarios end too, but not from inside this one.
            QTimer::singleShot(0, [stop = m_stop]() mutable { stop.request_stop(); });
        }
        co_await answer;
        m_record.runs[run].requests.append({start, now(), answer->allowed});
        if (!answer->allowed && m_record.denialMessage.isEmpty()) {
            m_record.denialMessage = answer->message;
        }
        if (m_watch) {
            m_watch(m_record);
        }
        if (m_control.onProgress) {
            m_control.onProgress(
                {.done = m_record.requestCount(), .elapsed = Duration(m_time.nsecsElapsed() / 1000)});
        }
        co_return answer->allowed;
    }

    /// Ends at the first denial. Returns how many were allowed.
    Task<qint64> sendInTurn(qsizetype run, qint64 count, double deadline = infiniteScore)
    {
        qint64 allowed = 0;
        for (; allowed < count && now() < deadline; ++allowed) {
            if (const bool isAllowed = co_await send(run); !isAllowed) {
                break;
            }
        }
        co_return allowed;
    }

    void endPreparation(qsizetype run) { m_record.runs[run].prepared = at(run).requests.size(); }

    /// A run that a reset may have spoilt, or that was too slow, is repeated.
    Task<Done> findLimit()
    {
        const qint64 capacity = m_record.rule.capacity();
        for (int tries = 1;; ++tries) {
            const qsizetype run = startRun(Scenario::Limit);
            co_await sendInTurn(run, 2 * capacity + 2, now() + m_width);
            const bool isExact = at(run).denied() > 0 && at(run).allowed() <= capacity;
            const double start = at(run).requests.first().start;
            const bool isNearReset = now() > m_record.boundaryAfter(start - m_tolerance / 4) - m_tolerance;
            if (isExact || !isNearReset || tries == maxLimitRuns) {
                co_return Done{};
            }
            const double reset = m_record.boundaryAfter(start - m_tolerance / 4);
            co_await waitUntil(reset + m_tolerance / 2);
            m_record.runs.removeLast();
        }
    }

    Task<Done> race()
    {
        const qsizetype run = startRun(Scenario::Race);
        const double start = now();
        co_await sendInTurn(run, m_record.measuredCapacity() - slotsInARace, start + m_width);
        endPreparation(run);
        std::vector<Task<bool>> requests;
        requests.reserve(racers);
        for (qint64 racer = 0; racer < racers; ++racer) {
            requests.push_back(send(run));
        }
        const QList<Result<bool>> answers = co_await runTogether(std::move(requests));
        for (const Result<bool>& answer : answers) {
            co_await answer;
        }
        m_raceTime = now() - start;
        ++m_races;
        m_isRaceSettled =
            m_isRaceSettled || m_raceTime > 2 * m_width ||
            (at(run).allowed() > m_record.measuredCapacity() + 2 && !m_record.crossesBoundary(at(run)));
        co_return Done{};
    }

    /// A race is a matter of luck, so spare time goes to more rounds.
    Task<Done> raceUntil(double deadline, qint64 atLeast)
    {
        while (!m_isRaceSettled && m_races < maxRaces &&
               (m_races < atLeast || now() + 2 * m_raceTime < deadline)) {
            co_await race();
        }
        co_return Done{};
    }

    Task<Done> crossBoundary(qint64 capacity)
    {
        const qsizetype run = startRun(Scenario::Boundary);
        co_await sendInTurn(run, capacity > 1 ? 1 : 0);
        const double opened = now();
        const double burstTime = 2 * m_requestTime * static_cast<double>(capacity);
        co_await waitUntil(m_record.firstBoundary + std::max(0.9 * m_width - burstTime, m_width / 4));
        co_await sendInTurn(run, std::max<qint64>(capacity - 1, 1));
        endPreparation(run);
        co_await waitUntil(opened + m_width + 1.2 * m_tolerance);
        co_await sendInTurn(run, capacity + 1);
        co_return Done{};
    }

    Task<Done> retrySteadily(qint64 capacity)
    {
        const qsizetype run = startRun(Scenario::Retries);
        co_await sendInTurn(run, capacity);
        endPreparation(run);
        const double interval = m_width / static_cast<double>(std::max(capacity + 2, minRetriesPerWindow));
        const double end = std::max(m_record.firstBoundary + timedScenariosLast * m_width,
                                    now() + m_width + 2 * m_tolerance + 2 * interval);
        for (qint64 retry = 1; now() + interval < end; ++retry) {
            co_await waitUntil(at(run).requests[at(run).prepared - 1].end +
                               static_cast<double>(retry) * interval);
            co_await send(run);
        }
        co_return Done{};
    }

    Task<Done> idle(qint64 capacity)
    {
        const qsizetype run = startRun(Scenario::Idle);
        co_await sendInTurn(run, capacity);
        endPreparation(run);
        const double idleFrom = now();
        co_await waitUntil(idleFrom + m_width + 1.2 * m_tolerance);
        // A second try tells a count that fades from a window that is too long.
        if (const qint64 allowed = co_await sendInTurn(run, capacity); allowed < capacity) {
            co_await waitUntil(idleFrom + timedScenariosLast * m_width);
            co_await sendInTurn(run, capacity);
        }
        co_return Done{};
    }

    TestedLimiter m_limiter;
    /// Is in the name of every subject.
    QByteArray m_token;
    QByteArray m_prefix;
    ProgressControl m_control;
    TestWatcher m_watch;
    std::stop_source m_stop;
    std::stop_callback<std::function<void()>> m_onStop;
    TestRecord m_record;
    double m_width;
    double m_tolerance;
    QElapsedTimer m_time;
    std::optional<Error> m_problem;
    qint64 m_subjects = 0;
    qint64 m_sent = 0;
    double m_requestTime = 0;
    double m_raceTime = 0;
    qint64 m_races = 0;
    bool m_isRaceSettled = false;
};

} // namespace

Task<TestReport> testLimiter(TestedLimiter limiter, QByteArray key, TestedRule rule, ProgressControl control,
                             TestWatcher watch)
{
    TestRun test(std::move(limiter), key, rule, std::move(control), std::move(watch));
    const TestRecord record = co_await test.run();
    co_return judgeTest(record);
}

} // namespace scoreline::limiters
