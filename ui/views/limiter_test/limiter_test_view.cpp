#include "ui/views/limiter_test/limiter_test_view.h"

#include "models/base/values/time_text.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/testing/test_judge.h"
#include "models/training/practice/script_server.h"
#include "ui/kit/widgets/progress_strip.h"
#include "ui/views/limiter_test/test_form.h"

namespace scoreline::views {

using namespace limiters;

namespace {

using CheckOutcome = TestCheck::Outcome;

constexpr int minScenarioHeight = 44;
/// Copying the record after each of thousands of requests would slow the test.
constexpr std::chrono::milliseconds recordCopyInterval{100};

Task<TestReport> runTest(Session& session, TestForm::Choice choice, ProgressControl control,
                         TestWatcher watch)
{
    if (!choice.program) {
        co_return co_await training::testScript(choice.script, choice.key, choice.rule, control, watch);
    }
    const TestedLimiter limiter =
        co_await limiterOfProgram(session, *choice.program, choice.rule, choice.deniedStatus);
    co_return co_await testLimiter(limiter, choice.key, choice.rule, control, watch);
}

Details detailsOf(const TestReport& report)
{
    Details details(tr("Result"));
    for (const TestCheck& fault : report.checksWith(CheckOutcome::Failed)) {
        details.heading("▲ " + fault.title())
            .paragraph(fault.seen, Tone::Danger)
            .paragraph(fault.cause)
            .paragraph(tr("Cure: %1").arg(fault.cure));
    }
    for (const TestCheck& check : report.checksWith(CheckOutcome::NotJudged)) {
        details.heading(tr("Not judged: %1").arg(check.title())).paragraph(check.seen);
    }
    if (const QList<TestCheck> passed = report.checksWith(CheckOutcome::Passed); !passed.isEmpty()) {
        details.heading(tr("Passed"));
        for (const TestCheck& check : passed) {
            details.paragraph("✓ " + check.title());
        }
    }
    if (!report.notes.isEmpty()) {
        details.heading(tr("Also")).paragraph(report.notes.join(u' '));
    }
    return details.heading(tr("The picture"))
        .paragraph(
            tr("A tick is an allowed request, and a cross a denied one. Wrong answers are red. A ? marks a "
               "request so close to a limit in time that either answer is right. Dashed lines are multiples "
               "of the window."));
}

} // namespace

LimiterTestView::LimiterTestView(ViewContext& context) : View(context), m_form(new TestForm)
{
    QList<Lane*> lanes;
    for (const Scenario scenario :
         {Scenario::Limit, Scenario::Race, Scenario::Boundary, Scenario::Retries, Scenario::Idle}) {
        lanes.append(&m_lanes.emplace_back(scenario));
    }
    m_canvas = new TimelineCanvas(session(), lanes); // NOLINT(cppcoreguidelines-prefer-member-initializer)
    m_canvas->setAccessibleName(tr("Each scenario's expected answers, and those that came"));
    m_canvas->showMinimap(false);
    m_canvas->showStatic(ScoreCodec(), std::nullopt);
    m_canvas->setMinimumHeight(static_cast<int>(lanes.size()) * minScenarioHeight + 30);
    setTimeline(m_canvas);
    content().setSpacing(6);
    addItems(content(), {m_form, &notice(), new ProgressStrip(runner()), {row({m_canvas}), 1}});

    m_form->setVisible(!context.source.isGuided);

    connect(m_form, &TestForm::submitted, this, &LimiterTestView::startTest);
    connect(m_form, &TestForm::failed, this, [this](const Error& error) { notice().showMessage(error); });
    connect(m_form, &TestForm::kindChanged, this, [this] {
        if (!m_hasReport && !runner().isRunning()) {
            showIntroduction();
        }
    });
    connect(&runner(), &OperationRunner::advanced, this, &LimiterTestView::showProgress);
    connect(&runner(), &OperationRunner::runningChanged, this,
            [this](bool isRunning) { m_form->startButton().setEnabled(!isRunning); });
    showIntroduction();
}

void LimiterTestView::showLabsTest(const TestReport& report, bool hasEnded)
{
    m_hasReport = hasEnded;
    if (hasEnded) {
        showReport(report);
    } else {
        banner().showMessage(Tone::Neutral, tr("Testing…"));
        draw(report);
    }
}

void LimiterTestView::showEvent(QShowEvent* /*event*/)
{
    const std::optional<KeyFacts>& open = context().key.facts();
    if (open && !m_hasReport && !runner().isRunning()) {
        m_form->suggest(algorithmOf(*open));
    }
}

void LimiterTestView::showIntroduction()
{
    const QString how =
        m_form->isForProgram()
            ? tr("Name a program that makes one request, and exits with 0 if it is allowed. It is "
                 "run a few hundred times, so its requests reach your real service.")
            : tr("A script is tested on a server of its own, so nothing is written to this one.");
    banner().showMessage(Tone::Neutral, tr("Does your limiter keep its rule?"),
                         context().source.isGuided ? tr("The lab's test is drawn here.") : how);
    inspector().present(
        Details(tr("Scenarios"))
            .paragraph(tr("Each has a fresh subject. They overlap, so a test takes about three windows."))
            .heading(scenarioTitle(Scenario::Limit))
            .paragraph(tr("One request after another, until one is denied."))
            .heading(scenarioTitle(Scenario::Race))
            .paragraph(tr("Twenty requests at once, for several rounds."))
            .heading(scenarioTitle(Scenario::Boundary))
            .paragraph(tr("The limit just before a window ends, and more just after."))
            .heading(scenarioTitle(Scenario::Retries))
            .paragraph(tr("A client that keeps trying while it is denied."))
            .heading(scenarioTitle(Scenario::Idle))
            .paragraph(tr("A client that waits for one window. Its keys should expire.")));
}

void LimiterTestView::startTest()
{
    const Result<TestForm::Choice> choice = m_form->read();
    if (!choice) {
        notice().showMessage(choice.error());
        return;
    }
    notice().hide();
    m_record.reset();
    m_hasReport = false;
    showIntroduction();
    draw(
        {.record = {.rule = choice->rule, .startedAt = ScoreCodec().scoreOf(session().clock.runningTime())}});
    banner().showMessage(Tone::Neutral, tr("Testing…"),
                         tr("This takes about %1.").arg(durationText(3 * choice->rule.window)));
    const TestWatcher watch = [this, next = QDeadlineTimer()](const TestRecord& record) mutable {
        if (next.hasExpired()) {
            next.setRemainingTime(recordCopyInterval);
            m_record = record;
        }
    };
    runner().start(
        tr("The limiter's test"),
        [&](const ProgressControl& control) { return runTest(session(), *choice, control, watch); },
        [this](const Result<TestReport>& report) {
            m_record.reset();
            m_hasReport = true;
            report ? showReport(*report)
                   : banner().showMessage(Tone::Danger, tr("The test could not go on."),
                                          report.error().message());
        });
}

void LimiterTestView::showProgress()
{
    if (m_record) {
        draw(judgeTest(*m_record));
    }
}

void LimiterTestView::showReport(const TestReport& report)
{
    draw(report);
    const QList<TestCheck> faults = report.checksWith(CheckOutcome::Failed);
    const QList<TestCheck> open = report.checksWith(CheckOutcome::NotJudged);
    const QString headline =
        report.record.wasStopped ? tr("Stopped. %1").arg(report.headline()) : report.headline();
    if (!faults.isEmpty()) {
        banner().showMessage(Tone::Danger, headline, faults.first().seen + u' ' + faults.first().cause);
    } else {
        banner().showMessage(open.isEmpty() ? Tone::Good : Tone::Neutral, headline,
                             open.isEmpty() ? report.notes.join(u' ') : open.first().seen);
    }
    inspector().present(detailsOf(report));
    if (!isVisible()) {
        notice().showMessage(faults.isEmpty() ? Tone::Neutral : Tone::Warning, tr("The test has ended."),
                             headline);
    }
}

void LimiterTestView::draw(const TestReport& report)
{
    const TestRecord& record = report.record;
    double length = m_hasReport ? record.rule.width() : 3 * record.rule.width();
    for (const ScenarioRun& run : record.runs) {
        length = std::max(length, run.requests.isEmpty() ? 0 : run.requests.last().end);
    }
    for (ScenarioLane& lane : m_lanes) {
        lane.present(report);
    }
    const ScoreRange whole{record.startedAt - length / 7, record.startedAt + 1.1 * length};
    m_canvas->setExtent(whole);
    m_canvas->showRange(whole);
    m_canvas->advance();
}

} // namespace scoreline::views
