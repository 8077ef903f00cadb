#include "models/base/async/task_slot.h"
#include "tests/support/checks.h"

namespace scoreline {

class ReadBudgetTest : public QObject {
    Q_OBJECT

private slots:
    void aBackgroundScanWaitsUntilTheLastIsPaidFor()
    {
        TestServer server;
        server.run("EVAL", "for i = 1, 30000 do redis.call('SET', 'key:' .. i, i) end", 0);
        TestSession session(server.adminLogin());
        const Command scan("SCAN", 0, "COUNT", 20'000);
        QStringList answered;
        std::array<TaskSlot, 4> reads;
        const auto send = [&](TaskSlot& slot, const QString& name, const Command& command, Origin origin) {
            slot.start(
                session->client.call(command),
                [&answered, name](const Result<Reply>& reply) { answered << (reply ? name : "failed"); },
                origin);
        };

        send(reads[0], "first scan", scan, Origin::Background);
        QTRY_COMPARE(answered.size(), 1);
        send(reads[1], "second scan", scan, Origin::Background);
        send(reads[2], "short read", Command("GET", "key:1"), Origin::Background);
        send(reads[3], "user's scan", scan, Origin::User);
        QTRY_COMPARE_WITH_TIMEOUT(answered.size(), 4, 20'000);
        QCOMPARE(answered.last(), "second scan");
        QVERIFY(!answered.contains("failed"));
    }
};

SCORELINE_TEST(ReadBudgetTest);

} // namespace scoreline

#include "read_budget_test.moc"
