#include "models/base/async/poller.h"
#include "models/base/async/waiting.h"
#include "tests/support/checks.h"

namespace scoreline {
namespace {

using namespace std::chrono_literals;

Task<int> awaitValue(Completion<int> source, std::shared_ptr<int> heldByFrame = {})
{
    const int value = co_await co_await source;
    co_return value + (heldByFrame ? *heldByFrame : 0);
}

Task<int> doubled(Task<int> inner, bool& resumed)
{
    const int value = co_await std::move(inner);
    resumed = true;
    co_return 2 * value;
}

Task<int> orMinusOne(Task<int> inner)
{
    const Result<int> result = co_await attempt(std::move(inner));
    co_return result.value_or(-1);
}

Task<Origin> originOfCaller()
{
    co_return co_await currentOrigin();
}

/// A poller whose reads end when the test says so.
struct ManualPoller {
    explicit ManualPoller(std::chrono::milliseconds interval)
        : poller(
              interval, [this] { return awaitValue(reads.emplaceBack()); },
              [this](const Result<int>& value) { shown.append(value.value_or(-1)); })
    {
    }

    QList<Completion<int>> reads;
    QList<int> shown;
    Poller poller;
};

} // namespace

class TaskTest : public QObject {
    Q_OBJECT

private slots:
    void valuePassesUpThroughCallers()
    {
        const Completion<int> source;
        bool resumed = false;
        int result = 0;
        TaskSlot slot;
        slot.start(doubled(awaitValue(source), resumed), [&](const Result<int>& value) { result = *value; });
        QVERIFY(slot.isBusy());
        source.resolve(21);
        source.resolve(99);
        QCOMPARE(result, 42);
        QVERIFY(!slot.isBusy());
    }

    void errorEndsEveryCallerUpToAnAttempt()
    {
        const Completion<int> source;
        source.resolve(fail(ErrorKind::WrongType, "Cause.", "Remedy."));
        bool resumed = false;
        QCOMPARE(errorOf(doubled(doubled(awaitValue(source), resumed), resumed)).message(), "Cause. Remedy.");
        QVERIFY(!resumed);

        const Completion<int> later;
        QTimer::singleShot(0, this, [later] { later.resolve(fail(ErrorKind::Stopped, "Stopped.")); });
        QCOMPARE(must(doubled(orMinusOne(awaitValue(later)), resumed)), -2);
    }

    void framesDieWithTheirOwner()
    {
        const Completion<int> source;
        const auto held = std::make_shared<int>(0);
        bool resumed = false;
        bool delivered = false;
        {
            TaskSlot slot;
            slot.start(doubled(awaitValue(source, held), resumed),
                       [&](const Result<int>&) { delivered = true; });
            QVERIFY(held.use_count() > 1);
        }
        QCOMPARE(held.use_count(), 1);
        source.resolve(1);
        QVERIFY(!resumed && !delivered);
    }

    void callbackMayDestroyItsSlot()
    {
        const Completion<int> source;
        auto slot = std::make_unique<TaskSlot>();
        slot->start(awaitValue(source), [&](const Result<int>&) { slot.reset(); });
        source.resolve(1);
        QVERIFY(!slot);
    }

    void newestRequestWins()
    {
        const Completion<int> older;
        const Completion<int> newer;
        QList<int> delivered;
        const auto note = [&](const Result<int>& value) { delivered.append(*value); };
        TaskSlot slot;
        slot.start(awaitValue(older), note);
        slot.start(awaitValue(newer), note);
        newer.resolve(2);
        older.resolve(1);
        QCOMPARE(delivered, QList<int>{2});
    }

    void taskKnowsItsOrigin()
    {
        Origin seen = Origin::User;
        TaskSlot slot;
        slot.start(
            originOfCaller(), [&](const Result<Origin>& origin) { seen = *origin; }, Origin::Routine);
        QCOMPARE(seen, Origin::Routine);
    }

    void pollerGoesOnAfterAnErrorUntilItIsSwitchedOff()
    {
        ManualPoller manual(1ms);
        QCOMPARE(manual.reads.size(), 0);
        manual.poller.setActive(true);
        manual.reads[0].resolve(fail(ErrorKind::Unreachable, "Down."));
        QTRY_COMPARE(manual.reads.size(), 2);
        manual.poller.setActive(false);
        manual.reads[1].resolve(7);
        QCOMPARE(manual.shown, QList<int>{-1});
    }

    void restartDropsTheReadUnderWay()
    {
        ManualPoller manual(1h);
        manual.poller.setActive(true);
        manual.poller.restart();
        manual.reads[0].resolve(1);
        QVERIFY(manual.poller.isBehind());
        manual.reads[1].resolve(2);
        QVERIFY(!manual.poller.isBehind());
        QCOMPARE(manual.shown, QList<int>{2});
    }

    void hurryWaitsForTheReadUnderWay()
    {
        ManualPoller manual(1h);
        manual.poller.setActive(true);
        manual.poller.readSoon();
        manual.poller.readSoon();
        QCOMPARE(manual.reads.size(), 1);
        manual.reads[0].resolve(1);
        QVERIFY(manual.poller.isBehind());
        QTRY_COMPARE(manual.reads.size(), 2);
        manual.reads[1].resolve(2);
        QCOMPARE(manual.shown, (QList<int>{1, 2}));
        QVERIFY(!manual.poller.isBehind());
    }
};

SCORELINE_TEST(TaskTest);

} // namespace scoreline

#include "task_test.moc"
