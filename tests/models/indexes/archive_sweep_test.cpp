#include "models/indexes/retention/sweep_repeat.h"
#include "tests/models/indexes/retention_kit.h"
#include "tests/support/fake_server.h"

#include <QElapsedTimer>

namespace scoreline {

using namespace indexes;
using namespace retention;

class ArchiveSweepTest : public QObject {
    Q_OBJECT

private:
    qint64 listed() { return m_server.run("ZCARD", "shop:expiry").integer; }

    void addLongRecord(const char* command, const QByteArray& member, int items, bool inPairs)
    {
        Command write(command, QByteArray("shop:" + member));
        for (int item = 0; item < items; ++item) {
            inPairs ? write.add(item + 0.1, item) : write.add(item);
        }
        must(m_server.admin().call(write));
        m_server.run("ZADD", "shop:expiry", deadline, member);
    }

    TestServer m_server{allowingDebug()};

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void everyTypeComesBackExactly()
    {
        const QByteArray odd("c:\xff\0\n", 5);
        fillExpired(m_server, 1100);
        m_server.run("ZADD", "shop:expiry", deadline - 0.25, odd, -infiniteScore, "c:", 1, "c:orphan");
        m_server.run("SET", QByteArray("shop:" + odd), odd, "PX", 3'600'000);
        m_server.run("SET", "shop:c:", "");
        addLongRecord("HSET", "c:hash", 3000, true);
        addLongRecord("ZADD", "c:zset", 3000, true);
        addLongRecord("SADD", "c:set", 10'000, false);
        addLongRecord("RPUSH", "c:list", 200, false);
        m_server.run("ZADD", "shop:c:zset", infiniteScore, "last");
        const QByteArray before = digestOf(m_server);

        ArchiveKit user(m_server.addUser("app", QString("~shop:* ") + typicalAppRules));
        QCOMPARE(user.sweep().summary(),
                 "1,107 of 1,107 removed from the index, 1,106 records archived and deleted.");
        QCOMPARE(m_server.run("DBSIZE").integer, 0);
        QCOMPARE(user.restore().summary(), "1,107 of 1,107 restored: 1,106 records and 1,107 members.");
        QCOMPARE(digestOf(m_server), before);
        const qint64 ttl = m_server.run("PTTL", QByteArray("shop:" + odd)).integer;
        QVERIFY(ttl > 3'500'000 && ttl < 3'602'000);
        QCOMPARE(user.restore({}, RestoreAgain::Yes).present, 1107);
    }

    void leastRulesAreEnoughForHashesAndFields()
    {
        m_server.run("ZADD", "shop:expiry", deadline, "c:1", deadline, "c:2", deadline, "c:list");
        m_server.run("HSET", "shop:c:1", "name", "Ada");
        m_server.run("RPUSH", "shop:c:list", "x");
        m_server.run("HSET", "shop:all", "1", "", "2", "two");
        m_server.run("EXPIRE", "shop:all", 3600);
        const QByteArray before = digestOf(m_server);
        ArchiveKit user(m_server.addUser("operator", operateRules));
        QCOMPARE(user.preview().rulesNeeded(),
                 "+eval +evalsha +zcount +zrange +zscore +zrem +type +unlink +pttl +hscan +lrange");
        QCOMPARE(user.sweep().summary(), "2 of 3 removed from the index, 1 record archived and deleted. 1 "
                                         "still in the index, because this user has no "
                                         "permission for the record. Ask for the ACL rule +lrange.");
        QCOMPARE(user.restore().restored, 2);
        QCOMPARE(digestOf(m_server), before);

        user.mapTo("*", "shop:all");
        user.path += "2";
        QCOMPARE(user.sweep().recordsDeleted, 2);
        QCOMPARE(m_server.run("EXISTS", "shop:all").integer, 0);
        QCOMPARE(user.restore().restored, 3);
        QCOMPARE(digestOf(m_server), before);
    }

    void serverTellsWhichRulesAreLacking()
    {
        fillExpired(m_server, 1);
        ArchiveKit user(m_server.addUser("app", "~* +@all -get -unlink"));
        const std::optional<QStringList> denied = must(findDeniedRules(*user.session, user.preview()));
        QCOMPARE(denied.has_value(), !user.session->client.server().version.startsWith("6."));
        QVERIFY(!denied || *denied == (QStringList{"+unlink", "+get"}));
    }

    void fieldsThatExpireKeepTheirExpiry()
    {
        m_server.run("ZADD", "shop:expiry", deadline, "c:1");
        m_server.run("HSET", "shop:c:1", "1", "x", "stays", "y");
        if (!runToEnd(m_server.admin().call(Command("HEXPIRE", "shop:c:1", 3600, "FIELDS", 1, "1")))) {
            QSKIP("This server's hash fields cannot expire.");
        }
        ArchiveKit blind(m_server.addUser("blind", QString(operateRules) + " -hpttl"));
        static_cast<void>(runToEnd(runSweep(*blind.session, blind.preview(), Force::Yes)));
        QCOMPARE(m_server.run("HLEN", "shop:c:1").integer, 2);

        ArchiveKit user(m_server.addUser("operator", operateRules));
        QCOMPARE(user.sweep().unsupportedType, "hash with expiring fields");
        user.mapTo("*", "shop:c:1");
        QCOMPARE(user.sweep().recordsDeleted, 1);
        QCOMPARE(user.restore().restored, 1);
        QVERIFY(m_server.run("HTTL", "shop:c:1", "FIELDS", 1, "1").at(0).integer > 3500);
    }

    void whatChangesAfterItWasArchivedStays()
    {
        fillExpired(m_server, 9);
        m_server.run("DEL", "shop:c:6", "shop:c:7");
        m_server.run("HSET", "shop:c:7", "a", "bc");
        m_server.run("EXPIRE", "shop:c:4", 100);
        m_server.run("EXPIRE", "shop:c:5", 100);
        ArchiveKit user(m_server.adminLogin());
        const SweepReport report = user.sweepWithConcurrentWrites(
            SweepAction::Archive, "retention/read",
            {Command("SET", "shop:c:1", "value 0"), Command("UNLINK", "shop:c:2"),
             Command("RPUSH", "shop:c:2", "value 2"), Command("EXPIRE", "shop:c:3", 100),
             Command("EXPIRE", "shop:c:4", 200), Command("PERSIST", "shop:c:5"),
             Command("SET", "shop:c:6", "new"), Command("HSET", "shop:c:7", "ab", "c"),
             Command("HDEL", "shop:c:7", "a"), Command("ZADD", "shop:expiry", deadline + 60, "c:8")});
        QCOMPARE(report.changed, 7);
        QCOMPARE(report.skipped, 8);
        QCOMPARE(report.removed, 1);
        QCOMPARE(m_server.run("KEYS", "shop:c:*").size(), 8);
        QCOMPARE(listed(), 8);
        QCOMPARE(user.sweep().removed, 7);
        QCOMPARE(user.restore().summary(), "8 of 8 restored: 8 records and 8 members.");
        QCOMPARE(m_server.run("GET", "shop:c:1").bytes, "value 0");
    }

    void keptMemberThatMovesAwayHidesNoOther()
    {
        fillExpired(m_server, 600);
        m_server.run("ZADD", "shop:expiry", deadline - 9000, "stranger");
        ArchiveKit user(m_server.adminLogin());
        const SweepReport report = user.sweepWithConcurrentWrites(
            SweepAction::Archive, "retention/discard", {Command("ZREM", "shop:expiry", "stranger")});
        QCOMPARE(report.removed, 600);
    }

    void keptMembersWithOneScoreAreEachSeenOnce()
    {
        m_server.run(
            "EVAL",
            "for n = 1, 900 do redis.call('ZADD', KEYS[1], 5, 'b:' .. n, 5, 'c:' .. n, 5, 'd:' .. n) end", 1,
            "shop:expiry");
        const SweepReport report = ArchiveKit(m_server.adminLogin()).sweep();
        QCOMPARE(report.removed, 900);
        QCOMPARE(listed(), 1800);
    }

    void whatTheArchiveCannotHoldIsKeptAndReported()
    {
        fillExpired(m_server, 4);
        m_server.run("SET", "shop:c:1", QByteArray(maxArchivedRecordBytes + 1, 'x'));
        m_server.run("SET", "shop:c:2", QByteArray(maxArchivedRecordBytes, '\0'));
        m_server.run("DEL", "shop:c:3");
        m_server.run("XADD", "shop:c:3", "*", "a", "b");
        addLongRecord("SADD", "c:many", 10'001, false);
        const QByteArray before = digestOf(m_server);
        ArchiveKit user(m_server.adminLogin());
        const SweepPlan plan = user.preview();
        QCOMPARE(plan.outcomeTextOf(plan.sample[2]), "keep: cannot be archived");
        QCOMPARE(user.sweep().summary(),
                 "2 of 5 removed from the index, 2 records archived and deleted. 2 kept, because the record "
                 "is too large to "
                 "archive. 1 kept, because an archive cannot hold the record's type (stream).");
        QCOMPARE(m_server.members("shop:expiry"), (Names{"c:1", "c:3", "c:many"}));
        QCOMPARE(user.restore().restored, 2);
        QCOMPARE(digestOf(m_server), before);
    }

    void batchesAreBoundedInBytes()
    {
        fillExpired(m_server, 12);
        for (int number = 1; number <= 12; ++number) {
            m_server.run("SET", QByteArray("shop:c:" + QByteArray::number(number)), QByteArray(300'000, 'x'));
        }
        QList<qint64> done{0};
        ArchiveKit(m_server.adminLogin()).sweep({.onProgress = [&](const Progress& soFar) {
            QVERIFY(soFar.done - done.last() <= 3);
            done.append(soFar.done);
        }});
        QCOMPARE(done.last(), 12);
        QCOMPARE(listed(), 0);
    }

    void forbiddenRecordsStayWithoutLooping()
    {
        fillExpired(m_server, 1200);
        ArchiveKit user(m_server.addUser("app", "~shop:expiry ~shop:c:1??? +@all"));
        const SweepReport report = user.sweep();
        QCOMPARE(report.removed, 201);
        QCOMPARE(report.unknown, 999);
        QCOMPARE(user.survey().entries, 201);
    }

    void throttleCanChangeWhileItRuns()
    {
        fillExpired(m_server, 600);
        QList<qint64> done;
        QElapsedTimer timer;
        timer.start();
        ArchiveKit(m_server.adminLogin())
            .sweep({.onProgress = [&](const Progress& soFar) { done.append(soFar.done); },
                    .maxPerSecond = [&] { return done.size() < 3 ? 200 : 0; }});
        QCOMPARE(done.first(4), (QList<qint64>{50, 100, 150, 250}));
        QVERIFY(timer.elapsed() >= 490);
    }

    void lostReplyLosesNoRecord()
    {
        fillExpired(m_server, 700);
        const QByteArray before = digestOf(m_server);
        LossyProxy proxy(m_server.adminLogin());
        ArchiveKit user(proxy.login());
        const SweepReport report = user.sweep({.onProgress = [&](const Progress& soFar) {
            if (soFar.done == 500) {
                proxy.loseReplyTo(Script("retention/discard", "retention/record").sha1());
            }
        }});
        QCOMPARE(report.ending.interruption.value().kind, ErrorKind::UnknownOutcome);
        user.restore();
        QCOMPARE(digestOf(m_server), before);
    }

    void repeatKeepsTheOffsetAndHaltsOnANewDoubt()
    {
        const double now = ScoreCodec(Unit::Seconds).scoreOf(localNow());
        fillExpired(m_server, 2);
        ArchiveKit user(m_server.adminLogin());
        const SweepPlan agreed =
            must(previewSweep(*user.session, must(describeKey(*user.session, "shop:expiry")),
                              SweepAction::Delete, RawScore{now - 3600}));
        m_server.run("ZADD", "shop:expiry", now - 3700, "c:older", now - 3000, "c:younger");
        QCOMPARE(must(previewRepeat(*user.session, agreed)).selected, 3);

        m_server.run("ZADD", "shop:expiry", 0, "c:forever");
        const Error halt = errorOf(previewRepeat(*user.session, agreed));
        VERIFY_CONTAINS(halt.cause, "never expire");
        QCOMPARE(halt.kind, ErrorKind::SafetyStop);
    }

    void repeatGoesPastADoubtThatTheUserHasSeen()
    {
        fillExpired(m_server, 2);
        ArchiveKit user(m_server.adminLogin());
        user.mapTo("elsewhere:*");
        const SweepPlan agreed = user.preview();
        fillExpired(m_server, 30);
        VERIFY_CONTAINS(must(previewRepeat(*user.session, agreed)).warnings.join(u' '), "0 of 30");
    }
};

SCORELINE_TEST(ArchiveSweepTest);

} // namespace scoreline

#include "archive_sweep_test.moc"
