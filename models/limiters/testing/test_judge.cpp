#include "models/limiters/testing/test_judge.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/limiters/testing/expectations.h"

namespace scoreline::limiters {
namespace {

using Outcome = TestCheck::Outcome;

/// With less, a sliding counter cannot be told from a window that is too long.
constexpr qint64 minLimitOfSlidingCounter = 3;
constexpr int longTtlWindows = 100;

QString msText(double length)
{
    return ScoreCodec().lengthText(length);
}

TestCheck passed(const QString& seen)
{
    return {.outcome = Outcome::Passed, .seen = seen};
}

TestCheck failed(Scenario scenario, const QString& seen, const QString& cause, const QString& cure)
{
    return {.outcome = Outcome::Failed, .seen = seen, .cause = cause, .cure = cure, .scenario = scenario};
}

TestCheck notJudged(const QString& reason)
{
    return {.seen = reason};
}

/// The first request after the run's preparation that passes the test, or nullptr.
template <typename Test>
const TestRequest* findAfterWait(const ScenarioRun* run, Test test)
{
    if (run == nullptr) {
        return nullptr;
    }
    const auto found =
        std::ranges::find_if(run->requests.cbegin() + run->prepared, run->requests.cend(), test);
    return found != run->requests.cend() ? &*found : nullptr;
}

bool hasMustDeny(const TestRequest& request)
{
    return request.expected == Expected::Denied;
}

/// Judges a record by one algorithm. A fault that another one explains is not named too.
class Judge {
public:
    Judge(TestRecord record, Algorithm algorithm)
        : m_report{std::move(record), algorithm}, m_record(m_report.record), m_rule(m_record.rule),
          m_capacity(m_rule.capacity())
    {
    }

    TestReport judge()
    {
        setAllExpectations();
        const bool isCapacityWrong = findAfterWait(runOf(Scenario::Limit), [](const TestRequest& request) {
                                         return request.isWronglyAllowed() || request.isWronglyDenied();
                                     }) != nullptr;
        if (isCapacityWrong) {
            m_capacity = m_record.measuredCapacity();
            setAllExpectations();
        }
        m_report.checks.resize(static_cast<qsizetype>(LimiterFault::NoTtl) + 1);
        set(LimiterFault::WindowTooShort, checkTooShort());
        set(LimiterFault::AllowsTooMany, checkTooMany());
        set(LimiterFault::AllowsTooFew, checkTooFew());
        set(LimiterFault::CountsDenials, checkDenials());
        set(LimiterFault::WindowTooLong, checkTooLong());
        set(LimiterFault::BoundaryBurst, checkBoundary());
        set(LimiterFault::Race, checkRace());
        if (m_record.sharesOneLimit()) {
            blameSharedLimit();
        }
        set(LimiterFault::NoTtl, checkTtl());
        return m_report;
    }

private:
    [[nodiscard]] const ScenarioRun* runOf(Scenario scenario) const { return m_record.lastRunOf(scenario); }
    [[nodiscard]] bool slidesOrResets() const
    {
        return m_report.algorithm == Algorithm::SlidingLog || m_report.algorithm == Algorithm::FixedWindow;
    }
    [[nodiscard]] bool has(LimiterFault fault, Outcome outcome = Outcome::Failed) const
    {
        return m_report.checks[static_cast<qsizetype>(fault)].outcome == outcome;
    }
    [[nodiscard]] QString windowText() const { return durationText(m_rule.window); }

    void set(LimiterFault fault, TestCheck check)
    {
        check.fault = fault;
        m_report.checks[static_cast<qsizetype>(fault)] = check;
    }

    void blameSharedLimit()
    {
        for (const TestCheck& check : QList(m_report.checks)) {
            set(check.fault, notJudged(tr("This needs a limit for each subject.")));
        }
        set(LimiterFault::AllowsTooFew,
            failed(Scenario::Race, tr("A subject that had made no request was denied."),
                   tr("All subjects probably share one limit, because the subject is not part of the key."),
                   tr("Build the key from the subject. A script gets it as KEYS[1], and a program as "
                      "SCORELINE_KEY, or "
                      "as {{key}} in its arguments.")));
    }

    void setAllExpectations()
    {
        for (ScenarioRun& run : m_record.runs) {
            setExpectations(run, m_record, m_report.algorithm,
                            run.scenario == Scenario::Limit ? m_rule.capacity() : m_capacity);
            // A counter that resets at a multiple of the window is right to allow more from there on.
            const bool mayHaveReset =
                m_report.algorithm != Algorithm::SlidingLog || run.scenario != Scenario::Boundary;
            if (mayHaveReset && slidesOrResets() && run.scenario != Scenario::Race) {
                excuseResets(run);
            }
        }
    }

    void excuseResets(ScenarioRun& run) const
    {
        for (TestRequest& request : run.requests) {
            const double reset = m_record.boundaryAfter(run.requests.first().start - m_rule.tolerance() / 4);
            if (request.isWronglyAllowed() && request.end > reset - m_rule.tolerance()) {
                request.expected = Expected::Either;
            }
        }
    }

    /// Why a scenario has too little to judge by.
    [[nodiscard]] TestCheck unjudgeable(Scenario scenario) const
    {
        const ScenarioRun* inTurn = runOf(Scenario::Limit);
        if (m_record.wasStopped || inTurn == nullptr) {
            return notJudged(tr("The test did not get this far."));
        }
        const bool isLimitWrong =
            inTurn->allowed() == 0 || findAfterWait(inTurn, &TestRequest::isWronglyAllowed);
        if (runOf(scenario) == nullptr && isLimitWrong) {
            return notJudged(tr("This needs a limiter that allows some requests and denies others."));
        }
        const ScenarioRun& run = runOf(scenario) != nullptr ? *runOf(scenario) : *inTurn;
        double total = 0;
        for (const TestRequest& request : run.requests) {
            total += request.end - request.start;
        }
        return notJudged(
            tr("A request took about %1, which is too long to judge this in a window of %2. Test "
               "with a longer window or a lower limit.")
                .arg(msText(total / static_cast<double>(run.requests.size())), windowText()));
    }

    [[nodiscard]] TestCheck checkTooMany() const
    {
        const ScenarioRun* run = runOf(Scenario::Limit);
        const TestRequest* excess = findAfterWait(run, &TestRequest::isWronglyAllowed);
        const QString limit = countText(m_rule.capacity());
        if (excess == nullptr) {
            return run != nullptr && run->denied() > 0 &&
                           (run->allowed() <= m_rule.capacity() || hasBurst(m_report.algorithm))
                       ? passed(tr("Request %1 was denied.").arg(countText(run->allowed() + 1)))
                       : unjudgeable(Scenario::Limit);
        }
        if (m_capacity == m_rule.capacity() && has(LimiterFault::WindowTooShort)) {
            return notJudged(tr("This can be judged once the window is no longer too short."));
        }
        if (run->denied() > 0 && run->allowed() == m_rule.capacity() + 1) {
            return failed(
                Scenario::Limit,
                tr("Request %1 was allowed at a limit of %2.").arg(countText(run->allowed()), limit),
                tr("The count is probably taken before the add, and compared with <=."),
                tr("Allow a request only if the count before it is below the limit."));
        }
        const QString allowed = countText(run->allowed());
        const QString cure = tr("Give each request its own member, and prune and score in the same unit.");
        if (run->denied() > 0) {
            return failed(Scenario::Limit,
                          tr("%1 requests in a row were allowed at a limit of %2.").arg(allowed, limit),
                          tr("The limiter probably has another limit, or some requests share a member."),
                          tr("Check which limit it reads.") + u' ' + cure);
        }
        return failed(Scenario::Limit,
                      tr("All %1 requests were allowed at a limit of %2.").arg(allowed, limit),
                      tr("Requests are probably lost before they are counted: the member is a timestamp that "
                         "several share, or the prune removes new ones too. Or a denial is not reported."),
                      cure);
    }

    [[nodiscard]] TestCheck checkTooFew() const
    {
        const ScenarioRun* run = runOf(Scenario::Limit);
        const QString limit = countText(m_rule.capacity());
        if (findAfterWait(run, &TestRequest::isWronglyDenied) == nullptr) {
            return run != nullptr && run->allowed() >= m_rule.capacity()
                       ? passed(tr("%1 of %1 were allowed.").arg(limit))
                       : unjudgeable(Scenario::Limit);
        }
        const QString seen =
            tr("Request %1 was denied at a limit of %2.").arg(countText(run->allowed() + 1), limit);
        if (run->allowed() == m_rule.capacity() - 1 && m_record.denialMessage.isEmpty()) {
            return failed(Scenario::Limit, seen,
                          tr("The count is probably taken after the add, and compared with <."),
                          tr("Allow a request if the count with it is at most the limit."));
        }
        if (run->allowed() > 0) {
            return failed(
                Scenario::Limit, seen,
                tr("The limiter has a lower limit, counts a request more than once, or shares one key "
                   "among subjects."),
                tr("Count each request once, in a key that is built from the subject."));
        }
        return failed(
            Scenario::Limit,
            m_record.denialMessage.isEmpty()
                ? seen
                : seen + u' ' + tr("The program printed “%1”.").arg(m_record.denialMessage),
            tr("The limiter ignores the subject, fails, or reports its answer the wrong way round."),
            tr("Check that it limits the subject that it is given, and how it says \"allowed\"."));
    }

    [[nodiscard]] TestCheck tooShortFault(Scenario scenario, double elapsed) const
    {
        if (hasBurst(m_report.algorithm)) {
            return failed(
                scenario,
                tr("A request was allowed %1 after the first, when the bucket should have been empty.")
                    .arg(msText(elapsed)),
                tr("It probably refills faster than %1 in %2, or beyond its size.")
                    .arg(countText(m_rule.limit), windowText()),
                tr("Check the unit of the rate, and cap the tokens after each refill."));
        }
        return failed(
            scenario,
            tr("A request over the limit was allowed %1 after the first, in a window of %2.")
                .arg(msText(elapsed), windowText()),
            tr("Requests are forgotten too soon. The window or the TTL is probably in seconds where "
               "milliseconds are meant, or the key expires while its requests still count."),
            tr("Use one unit for the time, the window and the TTL, and keep the key for as long as its "
               "requests count."));
    }

    [[nodiscard]] TestCheck checkTooShort() const
    {
        const QList<Scenario> scenarios = slidesOrResets()
                                              ? QList{Scenario::Retries}
                                              : QList{Scenario::Retries, Scenario::Idle, Scenario::Boundary};
        for (const Scenario scenario : scenarios) {
            if (const TestRequest* early = findAfterWait(runOf(scenario), &TestRequest::isWronglyAllowed)) {
                return tooShortFault(scenario, early->end - runOf(scenario)->requests.first().start);
            }
        }
        if (!slidesOrResets() && std::ranges::any_of(scenarios, [this](Scenario scenario) {
                return findAfterWait(runOf(scenario), hasMustDeny) != nullptr;
            })) {
            return passed(tr("No request was allowed early."));
        }
        const ScenarioRun* run = runOf(Scenario::Retries);
        const TestRequest* late = findAfterWait(run, [&](const TestRequest& request) {
            return hasMustDeny(request) && request.start - run->requests.first().end > m_rule.width() / 2;
        });
        return late != nullptr ? passed(tr("No retry was allowed early.")) : unjudgeable(Scenario::Retries);
    }

    [[nodiscard]] const TestRequest* denialAfterIdling() const
    {
        return findAfterWait(runOf(Scenario::Idle), &TestRequest::isWronglyDenied);
    }

    [[nodiscard]] TestCheck checkDenials() const
    {
        const ScenarioRun* run = runOf(Scenario::Retries);
        if (denialAfterIdling() != nullptr) {
            return notJudged(tr("This can be judged once the window is no longer too long."));
        }
        if (findAfterWait(runOf(Scenario::Idle), &TestRequest::allowed) == nullptr || run == nullptr ||
            run->prepared == 0) {
            return unjudgeable(Scenario::Retries);
        }
        const double filled = run->requests[run->prepared - 1].end;
        const double allFree = slidesOrResets() ? filled + m_rule.width() + m_rule.tolerance() : filled;
        if (findAfterWait(run, &TestRequest::allowed) != nullptr && slidesOrResets()) {
            const qint64 denials = std::ranges::count_if(run->requests, [&](const TestRequest& request) {
                return !request.allowed && request.end < allFree;
            });
            return denials >= m_capacity || has(LimiterFault::WindowTooShort)
                       ? passed(tr("Steady retries did not delay the next slot."))
                       : unjudgeable(Scenario::Retries);
        }
        const TestRequest* lockedOut = findAfterWait(run, [&](const TestRequest& request) {
            return request.isWronglyDenied() && request.start > allFree;
        });
        if (lockedOut == nullptr) {
            return findAfterWait(run, &TestRequest::allowed) != nullptr
                       ? passed(tr("Steady retries did not delay the next slot."))
                       : unjudgeable(Scenario::Retries);
        }
        return failed(
            Scenario::Retries,
            tr("A client that kept retrying was denied %1 after it had used up its limit, but one that "
               "waited was let in.")
                .arg(msText(lockedOut->start - filled)),
            tr("Denied requests are probably recorded too, or they renew the TTL."),
            tr("Change nothing when a request is denied. That takes a script, because MULTI cannot "
               "decide."));
    }

    [[nodiscard]] TestCheck checkTooLong() const
    {
        const ScenarioRun* idle = runOf(Scenario::Idle);
        if (const TestRequest* denial = denialAfterIdling(); denial != nullptr && idle->prepared > 0) {
            return failed(
                Scenario::Idle,
                tr("A request within the limit was denied %1 after the subject went idle, in a window "
                   "of %2.")
                    .arg(msText(denial->start - idle->requests[idle->prepared - 1].end), windowText()),
                tr("Old requests are probably not removed, or the window or the TTL is in milliseconds "
                   "where seconds are meant."),
                tr("Prune before you count, and use one unit. EXPIRE takes seconds, and PEXPIRE "
                   "milliseconds."));
        }
        const TestRequest* denial = findAfterWait(runOf(Scenario::Boundary), &TestRequest::isWronglyDenied);
        if (denial != nullptr && !has(LimiterFault::CountsDenials)) {
            return failed(
                Scenario::Boundary,
                tr("A request still counted %1 after it was made, in a window of %2, because later ones "
                   "had followed it.")
                    .arg(msText(denial->start - runOf(Scenario::Boundary)->requests.first().end),
                         windowText()),
                tr("Old requests probably leave only when the key expires, and each request renews its "
                   "TTL."),
                tr("Prune before you count. Give a counter its TTL only when it is created."));
        }
        return findAfterWait(idle, &TestRequest::allowed) != nullptr
                   ? passed(tr("An idle subject was let in after one window."))
                   : unjudgeable(Scenario::Idle);
    }

    [[nodiscard]] TestCheck checkBoundary() const
    {
        const ScenarioRun* run = runOf(Scenario::Boundary);
        if (m_report.algorithm == Algorithm::FixedWindow) {
            return passed(tr("A fixed window is expected to allow up to twice its limit across a reset."));
        }
        if (has(LimiterFault::WindowTooShort)) {
            return notJudged(tr("This can be judged once the window is no longer too short."));
        }
        if (findAfterWait(run, &TestRequest::isWronglyAllowed) == nullptr) {
            // A bucket may be too near its next token for a denial to be certain, but it has not reset.
            const auto isDenialAfterNoReset = [&](const TestRequest& request) {
                return hasBurst(m_report.algorithm) && !request.allowed &&
                       run->allowed() - run->prepared < m_capacity / 2;
            };
            return findAfterWait(run, hasMustDeny) != nullptr ||
                           findAfterWait(run, isDenialAfterNoReset) != nullptr
                       ? passed(tr("Requests from before a boundary still counted after it."))
                       : unjudgeable(Scenario::Boundary);
        }
        QList<TestRequest> burst = run->requests.mid(m_capacity > 1 ? 1 : 0);
        burst.removeIf([](const TestRequest& request) { return !request.allowed; });
        return failed(
            Scenario::Boundary,
            tr("%1 requests were allowed within %2, at a limit of %3 in %4.")
                .arg(countText(burst.size()), msText(burst.last().end - burst.first().start),
                     countText(m_rule.limit), windowText()),
            tr("The limiter is probably a counter that resets all at once, so the whole limit is free on "
               "each side of the reset."),
            tr("Use a sliding window or a token bucket. If that burst is acceptable, test it as a fixed "
               "window."));
    }

    [[nodiscard]] TestCheck checkRace()
    {
        const ScenarioRun* inTurn = runOf(Scenario::Limit);
        const bool isExplained =
            has(LimiterFault::WindowTooShort) || inTurn == nullptr || inTurn->denied() == 0;
        const bool neverResets =
            m_report.algorithm == Algorithm::SlidingLog && has(LimiterFault::BoundaryBurst, Outcome::Passed);
        qint64 judged = 0;
        for (ScenarioRun& run : m_record.runs) {
            if (run.scenario != Scenario::Race) {
                continue;
            }
            const auto isWrong = [](const TestRequest& request) {
                return request.isWronglyAllowed() || request.isWronglyDenied();
            };
            if (std::ranges::none_of(run.requests, isWrong)) {
                judged += std::ranges::any_of(run.requests, hasMustDeny) ? 1 : 0;
            } else if (!isExplained && (neverResets || !m_record.crossesBoundary(run))) {
                return raceFault(run);
            } else if (!isExplained) {
                excuseResets(run);
            }
        }
        if (judged == 0 && isExplained && runOf(Scenario::Race) != nullptr && !m_report.isPassed()) {
            return notJudged(tr("The limiter allows too many without a race."));
        }
        return judged > 0
                   ? passed(countText(judged, tr("The limit held in %1 round of simultaneous requests."),
                                      tr("The limit held in %1 rounds of simultaneous requests.")))
                   : unjudgeable(Scenario::Race);
    }

    [[nodiscard]] TestCheck raceFault(const ScenarioRun& run) const
    {
        const QString seen =
            tr("%1 requests were allowed when %2 came at once, but %3 when they came in turn.")
                .arg(countText(run.allowed()), countText(run.requests.size() - run.prepared),
                     countText(m_capacity));
        const QString cure = tr("Count, decide and record in one Lua script.");
        return failed(
            Scenario::Race, seen,
            run.allowed() > m_capacity
                ? tr("Clients probably count before the others have added, because those are separate "
                     "commands. Or requests of one instant share a member.")
                : tr("Clients probably count each other's requests before any is decided, or give up on a "
                     "lock or on WATCH."),
            cure);
    }

    [[nodiscard]] TestCheck checkTtl()
    {
        if (!m_record.keys) {
            return notJudged(tr("The test did not get this far."));
        }
        const Result<QList<TestedKey>>& keys = *m_record.keys;
        if (!keys || keys->isEmpty()) {
            return notJudged(
                keys ? tr("No key with a subject's name was found. The limiter may use another server, "
                          "or hash the names.")
                     : tr("The limiter's keys could not be looked at. %1").arg(keys.error().cause));
        }
        const auto [shortest, longest] = std::ranges::minmax(*keys, {}, &TestedKey::timeToLive);
        if (!shortest.timeToLive) {
            const qint64 count =
                std::ranges::count_if(*keys, [](const TestedKey& key) { return !key.timeToLive; });
            return {.outcome = Outcome::Failed,
                    .seen = countText(count, tr("%1 key of the test has no TTL, and stays in memory: %2."),
                                      tr("%1 keys of the test have no TTL, and stay in memory, such as %2."))
                                .arg(previewText(shortest.key)),
                    .cause = tr(
                        "The TTL is never set, or is set before the key exists, or a later SET clears it."),
                    .cure = tr("Set a TTL of one window after each add, in the same script.")};
        }
        if (*longest.timeToLive > longTtlWindows * m_rule.window * m_rule.capacity() / m_rule.limit) {
            m_report.notes
                << tr("The keys live for %1, far longer than the window. EXPIRE takes seconds, and "
                      "PEXPIRE milliseconds.")
                       .arg(durationText(*longest.timeToLive));
        }
        return passed(tr("Every key that was found has a TTL."));
    }

    TestReport m_report;
    TestRecord& m_record;
    const TestedRule& m_rule;
    qint64 m_capacity;
};

/// Without those that no algorithm excuses.
QList<TestCheck> faultsInAnswers(const TestReport& report)
{
    QList<TestCheck> faults = report.checksWith(Outcome::Failed);
    faults.removeIf([](const TestCheck& check) { return check.fault == LimiterFault::NoTtl; });
    return faults;
}

/// True if it gave an answer that `log` forbids, and `other` demands that answer or a denial after it. The
/// denial counts because steady retries take each new token too soon for it to be certain.
bool tellsApart(const TestReport& log, const TestReport& other)
{
    for (qsizetype run = 0; run < log.record.runs.size(); ++run) {
        const QList<TestRequest>& requests = log.record.runs[run].requests;
        bool wasAllowedEarly = false;
        for (qsizetype index = 0; index < requests.size(); ++index) {
            const bool isWrong = requests[index].isWronglyAllowed() || requests[index].isWronglyDenied();
            const Expected expected = other.record.runs[run].requests[index].expected;
            if ((isWrong && expected != Expected::Either) ||
                (wasAllowedEarly && expected == Expected::Denied)) {
                return true;
            }
            wasAllowedEarly = wasAllowedEarly || (log.record.runs[run].scenario == Scenario::Retries &&
                                                  requests[index].isWronglyAllowed());
        }
    }
    return false;
}

/// True if every answer outside the races is one that the report's algorithm may give.
bool fitsAlgorithm(const TestReport& report)
{
    return std::ranges::all_of(faultsInAnswers(report),
                               [](const TestCheck& check) { return check.fault == LimiterFault::Race; }) &&
           std::ranges::none_of(report.record.runs, [](const ScenarioRun& run) {
               return run.scenario != Scenario::Race &&
                      std::ranges::any_of(run.requests, [](const TestRequest& request) {
                          return request.isWronglyAllowed() || request.isWronglyDenied();
                      });
           });
}

} // namespace

TestReport judgeTest(const TestRecord& record)
{
    const TestedRule& rule = record.rule;
    TestReport asLog = Judge(record, rule.algorithm.value_or(Algorithm::SlidingLog)).judge();
    if (rule.algorithm || faultsInAnswers(asLog).isEmpty()) {
        return asLog;
    }
    for (const Algorithm algorithm : {Algorithm::TokenBucket, Algorithm::SlidingCounter}) {
        TestReport other = Judge(record, algorithm).judge();
        const bool explainsMore = faultsInAnswers(other).size() < faultsInAnswers(asLog).size();
        if (!fitsAlgorithm(other) || !explainsMore ||
            (algorithm == Algorithm::SlidingCounter && rule.limit < minLimitOfSlidingCounter)) {
            continue;
        }
        if (tellsApart(asLog, other)) {
            other.notes
                << tr("It answers as a %1 does, and was judged as one. That kind keeps to the rate, but "
                      "can allow more than %2 within one window.")
                       .arg(algorithmText(algorithm), countText(rule.limit));
            return other;
        }
        for (TestCheck& check : asLog.checks) {
            const Outcome asOther = other.checks[static_cast<qsizetype>(check.fault)].outcome;
            if ((check.outcome == Outcome::Failed && asOther != Outcome::Failed) ||
                (check.outcome == Outcome::NotJudged && asOther == Outcome::Passed)) {
                check = {.fault = check.fault,
                         .seen =
                             tr("The answers are wrong for a sliding log, but the timing does not rule out "
                                "a %1. Name the algorithm, or test with a longer window.")
                                 .arg(algorithmText(algorithm))};
            }
        }
    }
    return asLog;
}

} // namespace scoreline::limiters
