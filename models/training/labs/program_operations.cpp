// The operations that judge a student's own script or program.

#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/time_text.h"
#include "models/limiters/testing/test_judge.h"
#include "models/limiters/testing/test_run.h"
#include "models/server/programs/password_masking.h"
#include "models/training/labs/lab_keys.h"
#include "models/training/labs/lab_operation.h"
#include "models/training/labs/lab_run.h"

#include <list>

namespace scoreline::training {

using namespace limiters;

namespace {

using Kind = LabParameter::Kind;

constexpr const char* doneText = "task done";
constexpr const char* testedJob = "job:cleanup";
constexpr qsizetype maxLinesShown = 20;
constexpr qsizetype maxPrintedLineBytes = 4096;
constexpr std::chrono::milliseconds watchInterval = 20ms;
/// Long enough for a second worker to finish the same job.
constexpr std::chrono::milliseconds afterFirstRun = 2500ms;
constexpr std::chrono::milliseconds drawInterval = 300ms;

using OutputHandler = std::function<void(const QByteArray&)>;

bool saysDone(const QByteArray& line)
{
    return line.toLower().contains(doneText);
}

OutputHandler lineByLine(const OutputHandler& onLine)
{
    return [onLine, open = QByteArray()](const QByteArray& bytes) mutable {
        ByteStrings lines = (open + bytes).split('\n');
        open = lines.takeLast().right(maxPrintedLineBytes);
        // Not every program ends its line.
        if (saysDone(open)) {
            lines.append(std::exchange(open, {}));
        }
        for (const QByteArray& line : std::as_const(lines)) {
            if (!line.trimmed().isEmpty()) {
                onLine(line.trimmed());
            }
        }
    };
}

void showPrintedLine(const LabCall& call, const QString& printer, const QByteArray& line)
{
    call.addOutput(tr("%1 %2 prints: %3")
                       .arg(timeOfDayText(call.session().clock.runningTime()), printer,
                            previewText(withPasswordsMasked(QString::fromUtf8(line)).toUtf8(), 300)));
}

Task<TestedLimiter> studentsLimiter(LabCall call, TestedRule rule)
{
    const QByteArray source = co_await call.text("script");
    if (!call.action.values["script"].isEmpty()) {
        co_return limiterOfScript(call.session(), source, rule);
    }
    Program program = co_await call.run.studentProgram();
    program.onErrorOutput = lineByLine([call, shown = std::make_shared<qsizetype>()](const QByteArray& line) {
        if (++*shown <= maxLinesShown) {
            showPrintedLine(call, tr("your limiter"), line);
        }
    });
    co_return limiterOfProgram(call.session(), program, rule, 1);
}

Task<Done> testStudentsLimiter(LabCall call)
{
    const QByteArray key = co_await call.text("key");
    const Span window = Duration(call.length("window"));
    const TestedRule rule = co_await TestedRule::make(call.count("limit"), window, {}, Algorithm::SlidingLog);
    const TestedLimiter limiter = co_await studentsLimiter(call, rule);
    const TestWatcher watch = [call, next = QDeadlineTimer()](const TestRecord& record) mutable {
        if (next.hasExpired()) {
            next.setRemainingTime(drawInterval);
            emit call.run.limiterTested(judgeTest(record), false);
        }
    };
    const ProgressControl control;
    const TestReport report = co_await testLimiter(limiter, key, rule, control, watch);
    const QStringList faults = mapped(report.checksWith(TestCheck::Outcome::Failed), &TestCheck::message);
    emit call.run.limiterTested(report, true);
    call.addOutput(report.headline());
    call.saveResult("faults", faults.size());
    call.saveResult("explanation", faults.join(u' ').toUtf8());
    call.saveResult("headline", report.headline().toUtf8());
    co_return Done{};
}

/// Copies of the student's worker, and what they print.
class StudentWorkers {
public:
    StudentWorkers(LabCall call, Program program) : m_call(call), m_program(std::move(program)) {}

    void start()
    {
        const QString name = QStringLiteral("worker-%1").arg(++m_started);
        Program program = m_program;
        program.onOutput =
            lineByLine([this, name](const QByteArray& line) { takeLine(name, line, saysDone(line)); });
        // A traceback may quote the line that prints Task Done.
        program.onErrorOutput =
            lineByLine([this, name](const QByteArray& line) { takeLine(name, line, false); });
        m_running.emplace_back().start(runProgram(program, {}), [this](const Result<ProgramExit>& ended) {
            if (!ended) {
                m_problem = ended.error();
            } else if (ended->status != 0 || m_doneAt.isEmpty()) {
                m_problem = Error(ErrorKind::BadInput, tr("Your worker ended with %1.").arg(ended->text()),
                                  tr("It must keep polling until it is stopped."));
            }
        });
    }

    void killAll() { m_running.clear(); }
    [[nodiscard]] const QList<Instant>& doneAt() const { return m_doneAt; }
    [[nodiscard]] Result<Done> health() const { return m_problem ? Result<Done>(fail(*m_problem)) : Done{}; }

private:
    void takeLine(const QString& name, const QByteArray& line, bool isDone)
    {
        const bool counts = isDone && m_doneAt.size() < maxLinesShown;
        if (counts) {
            m_doneAt.append(m_call.session().clock.runningTime());
        }
        if (counts || ++m_linesShown <= maxLinesShown) {
            showPrintedLine(m_call, name, line);
        }
    }

    LabCall m_call;
    Program m_program;
    int m_started = 0;
    qsizetype m_linesShown = 0;
    QList<Instant> m_doneAt;
    std::optional<Error> m_problem;
    std::list<TaskSlot> m_running;
};

/// Changes when a worker takes the job: by a new score, by removing it, or by a key for a lock.
Task<QByteArray> signsOfAClaim(LabCall call, QByteArray key)
{
    const Reply score = co_await call.session().client.call(Command("ZSCORE", key, testedJob));
    const ByteStrings keys = co_await findKeysMatching(call.session(), call.run.lab().keys);
    co_return score.bytes + keys.join(' ');
}

/// False if the job was done, or the time was up, before any claim could be seen.
Task<bool> waitForClaim(LabCall call, QByteArray key, Instant due, const StudentWorkers* workers)
{
    const Clock& clock = call.session().clock;
    QByteArray unclaimed = co_await signsOfAClaim(call, key);
    while (workers->doneAt().isEmpty() && clock.runningTime() < due + call.length("within")) {
        co_await sleepFor(watchInterval);
        co_await workers->health();
        const QByteArray signs = co_await signsOfAClaim(call, key);
        if (clock.runningTime() < due) {
            unclaimed = signs;
        } else if (signs != unclaimed) {
            // A worker that claims and finishes in one go has printed by then.
            co_await sleepFor(10 * watchInterval);
            co_return workers->doneAt().isEmpty();
        }
    }
    co_return false;
}

Task<Done> testStudentsWorker(LabCall call)
{
    const Clock& clock = call.session().clock;
    const QByteArray key = co_await call.text("key");
    Program program = co_await call.run.studentProgram();
    program.environment.insert("SCORELINE_KEY", displayText(key));
    program.arguments.replaceInStrings(QString(subjectPlaceholder), displayText(key));
    const Instant due =
        std::chrono::floor<std::chrono::milliseconds>(clock.runningTime() + call.length("in"));
    const Command add("ZADD", key, ScoreCodec(Unit::Milliseconds).scoreOf(due), testedJob);
    co_await call.session().client.call(add);
    call.addOutput(tr("%1 is due at %2.").arg(testedJob, timeOfDayText(due)));
    StudentWorkers workers(call, program);
    for (qint64 count = 0; count < call.count("workers"); ++count) {
        workers.start();
    }
    bool crashes = false;
    if (call.flag("crash")) {
        crashes = co_await waitForClaim(call, key, due, &workers);
    }
    if (crashes) {
        workers.killAll();
        call.addOutput(tr("%1 The worker has claimed the job, and is killed. Another one starts.")
                           .arg(timeOfDayText(clock.runningTime())));
        workers.start();
    }
    const Instant end = (crashes ? clock.runningTime() : due) + call.length("within");
    while (clock.runningTime() <
           (workers.doneAt().isEmpty() ? end : workers.doneAt().first() + afterFirstRun)) {
        co_await sleepFor(watchInterval);
        co_await workers.health();
    }
    const Reply score = co_await call.session().client.call(Command("ZSCORE", key, testedJob));
    call.saveResult("printed", workers.doneAt().size());
    call.saveResult("early_ms", std::max<qint64>((due - workers.doneAt().value(0, due)) / 1ms, 0));
    call.saveResult("left", score.isNil() ? 0 : 1);
    call.saveResult("crashed", crashes ? 1 : 0);
    co_return Done{};
}

} // namespace

QList<LabOperation> programOperations()
{
    return {{"test-limiter",
             tr("Test the limiter at %limit% requests in %window%: a race, a boundary, retries and idling"),
             {{"key", Kind::Key},
              {"script", Kind::Text, ""},
              {"limit", Kind::Count, {}, 100},
              {"window", Kind::Length, {}, 10}},
             {"faults", "explanation", "headline"},
             testStudentsLimiter,
             true},
            {"test-worker",
             tr("Add a job that is due in %in%, and start %workers% of your workers"),
             {{"key", Kind::Key},
              {"in", Kind::Length, {}, 60},
              {"workers", Kind::Count, "1", 10},
              {"within", Kind::Length, "5s", 60},
              {"crash", Kind::Flag, ""}},
             {"printed", "early_ms", "left", "crashed"},
             testStudentsWorker,
             true}};
}

} // namespace scoreline::training
