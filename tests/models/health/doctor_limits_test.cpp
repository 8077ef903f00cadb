#include "tests/models/health/doctor_kit.h"
#include "tests/support/cli_runner.h"

namespace scoreline {

using namespace health;
using namespace std::chrono_literals;

/// What the doctor may not see, how much it reads, and how its command answers.
class DoctorLimitsTest : public QObject, DoctorKit {
    Q_OBJECT

private slots:
    void init() { startOver(); }

    void whatIsDeniedIsNotChecked()
    {
        logIn(QString("~rate:* ~shop:* %1 -pttl").arg(typicalAppRules));
        describe(R"({"key": "shop:queue", "role": "queue", "record": "hidden:*"})");
        m_server.run("CONFIG", "SET", "save", "");
        m_server.run("ZADD", "rate:kept", ago(1s), "a");
        m_server.run("ZADD", "shop:queue", ago(-1h), "a");
        fill("other:1", 1, 1);
        fill("other:2", 1, 1);
        QCOMPARE(found(), QStringList());
        VERIFY_CONTAINS(uncheckedReason("no-ttl"), "+pttl");
        VERIFY_CONTAINS(uncheckedReason("orphans"), "~hidden:a");
        VERIFY_CONTAINS(uncheckedReason("clock-skew"), "+time");
        VERIFY_CONTAINS(uncheckedReason("evictable"), "+info");
        VERIFY_CONTAINS(uncheckedReason("no-persistence"), "+config|get");
        QCOMPARE(uncheckedReason(everyCheck),
                 "app is not allowed to access the key other:1. Ask for the ACL rule ~other:1.");
        QCOMPARE(m_last.keysChecked, 2);
    }

    void aCrowdIsGroupedAndHidesNothing()
    {
        m_server.run("EVAL", "for i = 1, 3000 do redis.call('ZADD', 'rate:' .. i, ARGV[1], 'a') end", 0,
                     ago(1s));
        m_server.run("ZADD", "shop:queue", ago(10min), "a");
        QCOMPARE(found(100).size(), 100);
        QCOMPARE(m_last.headline(), "2 findings in 100 keys and 1 queue.");
        QCOMPARE(m_last.caveat(), "The check stopped at its key limit: there are at least 3,001 keys.");
        QCOMPARE(m_last.groups().last().first().id, "overdue");
    }

    void aLargeSetIsNotRead()
    {
        fill("large", 20'000, ago(1h));
        const auto sent = [this] {
            const QByteArray stats = m_server.run("INFO", "stats").bytes;
            return stats.mid(stats.indexOf("total_net_output_bytes:") + 23, 20)
                .split('\r')
                .first()
                .toLongLong();
        };
        const qint64 before = sent();
        QCOMPARE(found(), QStringList());
        QVERIFY(sent() > before);
        QVERIFY(sent() - before < 10'000);
    }

    void theCommandAnswersByItsStatus()
    {
        const auto doctor = [this](const QString& options) {
            return runCli(m_server.adminLogin(), "--read-only doctor " + options);
        };
        QCOMPARE(doctor("").output, "There is no sorted set or queue to check.\n");
        m_server.run("CONFIG", "SET", "save", "");
        m_server.run("ZADD", "mail:queue", ago(-1h), "a");
        m_server.run("ZADD", "\x1b\xfe:ratelimit", ago(1s), "a");
        const CliRun all = doctor("--json");
        QCOMPARE(all.status, 1);
        QCOMPARE(all.column("findings", "id"), R"(["no-ttl","no-persistence"])");
        QCOMPARE(all.column("findings", "severity"), R"(["warning","note"])");
        VERIFY_CONTAINS(all.column("findings", "key_hex"), "1bfe3a");
        VERIFY_CONTAINS(all.column("not_checked", "id"), "growing");
        VERIFY_CONTAINS(doctor("").output,
                        R"(warning  Rate-limit key never expires (no-ttl)  \x1b\xfe:ratelimit)");
        QCOMPARE(doctor("--ignore no-ttl").status, 1);
        QCOMPARE(doctor("--ignore no-ttl --ignore no-persistence").status, 0);
        QCOMPARE(doctor("--match mail:* --min-severity warning").status, 0);
        QCOMPARE(doctor("--json --max-keys 1").fields({"keys_checked", "cut_short"}), "[1,true]");
        QCOMPARE(doctor("--ignore no-tll").status, 2);
        QCOMPARE(doctor("--min-severity dire").status, 2);
        QTemporaryDir files;
        const QString plans = writeFile(files.filePath("plans.json"),
                                        R"({"format": 1, "plans": [{"key": "big", "max_members": 4}]})");
        fill("big", 5, 7);
        QCOMPARE(doctor("--match big").status, 0);
        QCOMPARE(doctor("--json --match big --plans " + plans).column("findings", "id"), R"(["over-plan"])");
        QCOMPARE(doctor("--plans " + files.filePath("none.json")).status, 2);
        const Login blind = m_server.addUser("blind", "~* +@all -scan");
        QCOMPARE(runCli(blind, "doctor").status, 3);
        QCOMPARE(runCli(blind, "doctor --match mail:queue").status, 1);
    }
};

SCORELINE_TEST(DoctorLimitsTest);

} // namespace scoreline

#include "doctor_limits_test.moc"
