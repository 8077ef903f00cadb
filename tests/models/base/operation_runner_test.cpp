#include "models/base/async/operation_runner.h"
#include "models/base/async/waiting.h"
#include "tests/support/checks.h"

namespace scoreline {

class OperationRunnerTest : public QObject {
    Q_OBJECT

    static Task<Batch> oneItem()
    {
        co_await sleepFor(std::chrono::milliseconds(1));
        co_return Batch{.handled = 1};
    }

    static Task<BatchOutcome> endless(const ProgressControl& control)
    {
        return runBatches(std::nullopt, control, oneItem);
    }

private slots:
    void aSecondOperationIsRefusedUntilTheFirstIsStopped()
    {
        OperationRunner runner;
        QList<Result<BatchOutcome>> results;
        const auto collect = [&](const Result<BatchOutcome>& result) { results.append(result); };
        runner.start("The sweep", endless, collect);
        runner.start("The repair", endless, collect);
        QCOMPARE(errorOf(results.at(0)).kind, ErrorKind::Conflict);

        QTRY_VERIFY(runner.progress().done > 2);
        runner.cancelRead();
        QVERIFY(runner.isRunning());
        runner.stop();
        QTRY_COMPARE(results.size(), 2);
        QVERIFY(must(results[1]).stopped);
        QVERIFY(runner.checkIdle() && !runner.isRunning());
    }

    void aReadGivesWayToAnOperation()
    {
        OperationRunner runner;
        QStringList ended;
        runner.start({}, endless, [&](const Result<BatchOutcome>&) { ended.append("read"); });
        QVERIFY(runner.isReading() && runner.stateText().isEmpty());
        runner.stop();
        runner.start("The repair", endless, [&](const Result<BatchOutcome>&) { ended.append("repair"); });
        // The read's Stop does not carry over.
        QTRY_VERIFY(runner.progress().done > 2);
        runner.stop();
        QTRY_COMPARE(ended, QStringList{"repair"});
    }
};

SCORELINE_TEST(OperationRunnerTest);

} // namespace scoreline

#include "operation_runner_test.moc"
