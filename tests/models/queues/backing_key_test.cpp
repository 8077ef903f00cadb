#include "models/queues/records/backing_key.h"
#include "tests/support/checks.h"
#include "tests/support/test_server.h"

namespace scoreline {

using namespace queues;

class BackingKeyTest : public QObject {
    Q_OBJECT

private slots:
    void aSetThatShrinksWhileItIsListedGivesEachJobOnce()
    {
        TestServer server;
        server.run("EVAL", "for n = 1, 100000 do redis.call('SADD', 'failed', 'job' .. n) end", 0);
        TestSession session(server.adminLogin());
        QueueReader reader(*session);

        // SSCAN repeats members once its table has shrunk. Only those of the first step are kept.
        const Command shrink("EVAL",
                             "local kept = redis.call('SSCAN', 'failed', 0, 'COUNT', 2000)[2] "
                             "redis.call('DEL', 'failed') "
                             "for _, job in ipairs(kept) do redis.call('SADD', 'failed', job) end",
                             0);
        TaskSlot shrinking;
        int steps = 0;
        connect(&session->client.log(), &CommandLog::recorded, &session->client.log(),
                [&](const LoggedBatch& batch) {
                    const Command& command = batch.commands.last().command;
                    if (command.name() == "SSCAN" && command.arguments().last() == "2000" && ++steps == 1) {
                        shrinking.start(session->client.call(shrink), [](const auto& reply) { must(reply); });
                    }
                });
        const QList<BackingKeySlice> page{{{BackingKey::Kind::Set, "failed"}, 0, 5000}};
        QList<QByteArray> listed = mapped(must(readSlices(reader, page)), &BackingKeyItem::member);

        QVERIFY(steps > 1);
        QCOMPARE(listed.size(), server.run("SCARD", "failed").integer);
        std::ranges::sort(listed);
        QVERIFY(std::ranges::adjacent_find(listed) == listed.end());
    }
};

SCORELINE_TEST(BackingKeyTest);

} // namespace scoreline

#include "backing_key_test.moc"
