#include "models/health/hot_keys/partition.h"
#include "models/health/hot_keys/slot_load.h"
#include "models/server/redis/key_slots.h"
#include "tests/models/health/capacity_kit.h"
#include "tests/support/cli_runner.h"

namespace scoreline {

using namespace health;
using namespace std::chrono_literals;
using capacity::fill;

class HotKeysTest : public QObject {
    Q_OBJECT

    Login reader(const QString& more = {})
    {
        return m_server.addUser("reader", "~shop:* +@read +@connection -@dangerous" + more);
    }

    CliRun cli(const QString& line) { return runCli(reader(), "--json " + line); }

    TestServer m_server;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void ranksBySizeAndMemoryWithSlotsAndTags()
    {
        fill(m_server, "shop:many", 1, 500);
        fill(m_server, "shop:{foo}:heavy", 1, 300, 0, 1, QByteArray(900, 'x'));
        fill(m_server, "shop:{foo}:light", 1, 250);
        fill(m_server, "secret", 1, 900);
        m_server.run("SET", "shop:text", "x");
        const CliRun bySize = cli("hot-keys");
        QCOMPARE(bySize.column("keys", "members"), "[500,300,250]");
        QCOMPARE(bySize.column("keys", "tag"), R"([null,"foo","foo"])");
        // Newer servers leave out of SCAN what the user may not read.
        QVERIFY(bySize.json()["unknown"].toInt() <= 1);
        QCOMPARE(bySize.column("slots", "members"), "[550,500]");
        QCOMPARE(bySize.column("tags", "slot"), "[12182]");
        QCOMPARE(cli("hot-keys --by memory --count 1").column("keys", "key"), R"(["shop:{foo}:heavy"])");
        QCOMPARE(cli("hot-keys --match *light --by change --over 10ms").column("keys", "change_per_second"),
                 "[0]");
        QCOMPARE(cli("hot-keys --match nothing").fields({"measured", "complete"}), "[0,true]");
        QCOMPARE(cli("hot-keys --by heat").status, 2);
        VERIFY_CONTAINS(runCli(reader(" -memory"), "hot-keys --by memory").output, "Memory is unknown");
        QCOMPARE(runCli(reader(" -scan"), "hot-keys").status, 3);
    }

    void aFewLargeMembersAtTheStartDoNotInflateMemory()
    {
        fill(m_server, "shop:skewed", 1, 5, 0, 1, QByteArray(4096, 'x'));
        fill(m_server, "shop:skewed", 6, 20'005);
        fill(m_server, "shop:larger", 1, 40'000);
        const CliRun run = cli("hot-keys --by memory");
        QCOMPARE(run.column("keys", "key"), R"(["shop:larger","shop:skewed"])");
        const auto truth =
            static_cast<double>(m_server.run("MEMORY", "USAGE", "shop:skewed", "SAMPLES", 0).integer);
        const QJsonObject answer = run.json();
        QVERIFY(std::abs(answer["keys"][1]["bytes"].toDouble() - truth) < 0.15 * truth);
    }

    void measuresChangeBetweenItsOwnRounds()
    {
        fill(m_server, "shop:still", 1, 900);
        fill(m_server, "shop:rising", 1, 10);
        fill(m_server, "shop:gone", 1, 200);
        TestSession session(reader(), {});
        Survey first = must(surveyKeys(*session, "*"));
        QVERIFY(!first.keys.first().change);
        for (KeyLoad& load : first.keys) {
            load.time -= 100s;
        }
        fill(m_server, "shop:rising", 11, 510);
        m_server.run("DEL", "shop:gone");
        const QList<KeyLoad> keys = ranked(must(surveyKeys(*session, "*", first)).keys, Ranking::Change);
        QCOMPARE(keys.size(), 3);
        QCOMPARE(keys[0].key, "shop:rising");
        QCOMPARE(qRound(keys[0].change.value()), 5);
        QCOMPARE(qRound(keys[1].change.value()), -2);
        QCOMPARE(keys[2].change, 0);
    }

    void rankingStopsAtItsCapAndSaysSo()
    {
        m_server.run("EVAL", "for n = 1, 5000 do redis.call('ZADD', 'shop:' .. n, 1, 'a') end", 0);
        TestSession session(reader(), {});
        const Survey survey = must(surveyKeys(*session, "*", {}, 300));
        QCOMPARE(survey.keys.size(), 300);
        VERIFY_CONTAINS(survey.coverageText(),
                        "5,000 sorted sets were measured. The largest 300 are ranked.");
    }

    void knowsWhichKeysMustShareASlot()
    {
        TestSession session(reader(), {});
        const auto matesOf = [&](const QByteArray& key) {
            return relatedKeysOf(must(describeKey(*session, key)));
        };
        QCOMPARE(runCli(m_server.adminLogin(), "job add shop:mail a").status, 0);
        QCOMPARE(matesOf("shop:mail").size(), 5);
        VERIFY_CONTAINS(relatedKeysText(matesOf("shop:mail")), "keys are in the same slot");
        for (const QByteArray& queue : Names{"shop:q", "shop:{q}"}) {
            m_server.run("HSET", queue + ":meta", "a", "b");
            fill(m_server, queue + ":delayed", 1, 1, 7e15);
        }
        VERIFY_CONTAINS(relatedKeysText(matesOf("shop:q:delayed")), "in another slot: 4 of 4");
        VERIFY_CONTAINS(relatedKeysText(matesOf("shop:{q}:delayed")), "keys are in the same slot");

        fill(m_server, "shop:{a}:index", 1, 1);
        const QString line = "hot-keys --match *:index --record * --record-hash ";
        QCOMPARE(cli(line + "shop:{a}:all").json().value("keys")[0]["slot_mates"][0]["shares_slot"], true);
        QCOMPARE(cli(line + "shop:all").json().value("keys")[0]["slot_mates"][0]["shares_slot"], false);
    }

    void smallSetIsCountedExactly()
    {
        fill(m_server, "shop:k", 1, 900, 0, 1, "eu:de:");
        fill(m_server, "shop:k", 1, 99, 0, 1, "us:");
        m_server.run("ZADD", "shop:k", 1, "bare");
        const CliRun run = cli("partition shop:k --by prefix");
        QCOMPARE(run.column("parts", "key"), R"(["shop:k:eu","shop:k:us","shop:k:other"])");
        QCOMPARE(run.column("parts", "members"), "[900,99,1]");
        QCOMPARE(run.fields({"exact", "unevenness", "slots"}), "[true,2.7,3]");
        VERIFY_CONTAINS(cli("partition shop:k --by prefix --segments 2").output, "shop:k:eu:de");

        // The check value of CRC-32 is 0xCBF43926, which leaves 2 when divided by 4.
        m_server.run("ZADD", "shop:{t}", 1, "123456789");
        QCOMPARE(cli("partition shop:{t} --by hash --parts 4").column("parts", "members"), "[0,0,1,0]");
        VERIFY_CONTAINS(runCli(reader(), "partition shop:{t} --by hash").output, "parts in one slot");
        QCOMPARE(cli("partition shop:none --by hash").fields({"members", "parts"}), "[0,[]]");
    }

    void largeSetIsSampledAllOver()
    {
        fill(m_server, "shop:k", 1, 70'000, 0, 1, "old:");
        fill(m_server, "shop:k", 70'001, 100'000, 0, 1, "new:");
        TestSession session(reader(), {});
        const KeyFacts facts = must(describeKey(*session, "shop:k"));
        const Partition byPrefix = must(previewPartition(*session, facts, {.by = PartitionRule::By::Prefix}));
        QCOMPARE(byPrefix.sampled, 2000);
        QVERIFY(std::abs(byPrefix.parts.value(1).members - 30'000) <= 400);
        VERIFY_CONTAINS(byPrefix.summary(), "Uneven");
        VERIFY_CONTAINS(byPrefix.summary(), "Estimated from 2,000 members");
        VERIFY_CONTAINS(must(previewPartition(*session, facts, {})).summary(), "Even");
        VERIFY_CONTAINS(must(previewPartition(*session, facts, {.parts = 200})).summary(),
                        "is within sampling error");
    }

    void timeBucketsAreExact()
    {
        // From 2023-11-15 00:00 UTC, one member a second.
        fill(m_server, "shop:k", 0, 8999, 1'700'006'400'000, 1000);
        m_server.run("ZADD", "shop:k", "+inf", "never");
        const CliRun run = cli("partition shop:k --by time --bucket 1h");
        QCOMPARE(run.column("parts", "members"), "[3600,3600,1800,1]");
        QCOMPARE(run.json().value("parts")[1]["key"], "shop:k:2023-11-15T01");
        QCOMPARE(run.json().value("parts")[1]["slot"], slotOf("shop:k:2023-11-15T01"));
        QCOMPARE(cli("partition shop:k --by time").fields({"exact", "members", "bucket"}),
                 R"([true,9001,"15m"])");
        for (const char* bad :
             {"time --bucket 1s", "time --bucket 0s", "time --bucket 5", "hash --parts 1", "x"}) {
            QCOMPARE(cli(QString("partition shop:k --by ") + bad).status, 2);
        }
    }
};

SCORELINE_TEST(HotKeysTest);

} // namespace scoreline

#include "hot_keys_test.moc"
