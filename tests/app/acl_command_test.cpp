#include "models/base/values/glob.h"
#include "models/keys/console/command_splitting.h"
#include "models/server/acl/minimal_rules.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_cluster.h"

#include <QRandomGenerator>

namespace scoreline {

class AclCommandTest : public QObject {
    Q_OBJECT

    TestServer m_server;

    CliRun acl(const QString& options) { return runCli(m_server.adminLogin(), "acl --json " + options); }
    Login userWith(const QString& options)
    {
        return m_server.addUser("least", acl(options).json()["rules"].toString());
    }
    qint64 connectionsSoFar()
    {
        const QByteArray stats = m_server.run("INFO", "stats").bytes;
        return stats.mid(stats.indexOf("total_connections_received:") + 27).split('\r').first().toLongLong();
    }

private slots:
    void needsNoConnectionAndKeepsSecretsOut()
    {
        const qint64 before = connectionsSoFar();
        const CliRun run = acl("--for inspect --scope shop:* -n 2");
        QCOMPARE(run.status, 0);
        QVERIFY(before > 0);
        QCOMPARE(connectionsSoFar(), before);
        const QString rules = run.json()["rules"].toString();
        QVERIFY(rules.startsWith("resetkeys resetchannels ~shop:* &__keyevent@2__:expired "
                                 "&__keyspace@2__:shop:* -@all +"));
        VERIFY_CONTAINS(rules, "+select");
        QVERIFY(!rules.contains("config") && !rules.contains("+eval") && !rules.contains("cluster"));
        VERIFY_CONTAINS(run.column("optional", "rules"), "+config|get");
    }

    void refusesBadInput()
    {
        QCOMPARE(acl("--for everything").status, 2);
        QCOMPARE(acl("--scope a*").status, 2);
    }

    void theInspectorCannotWriteAndTheOperatorStaysInScope()
    {
        TestSession inspector(userWith("--for inspect --scope shop:*"));
        QCOMPARE(errorKindOf(inspector->client.call(Command("ZADD", "shop:a", 1, "a"))),
                 ErrorKind::CommandDenied);
        TestSession writer(userWith("--for operate --cluster --scope shop:*"));
        QCOMPARE(must(writer->client.call(Command("ZADD", "shop:a", 1, "a"))).integer, 1);
        QCOMPARE(errorKindOf(writer->client.call(Command("ZADD", "other", 1, "a"))), ErrorKind::KeyDenied);
        QCOMPARE(errorKindOf(writer->client.call(Command("FLUSHDB"))), ErrorKind::CommandDenied);
    }

    void aGlobWithASpaceOrOddBytesCoversItsKeys()
    {
        const QString options = R"(--for inspect --scope "my shop\xfe\x00*" --scope café:*)";
        VERIFY_CONTAINS(acl(options).json()["rules"].toString(), "~my[^!-~]shop[^!-~][^!-~]* ~café:* ");
        QCOMPARE(acl(options).json()["notes"].toArray().size(), 1);
        TestSession user(userWith(options));
        QCOMPARE(errorKindOf(user->client.call(Command("ZCARD", QByteArray("my shop\xfe\0:a", 11)))),
                 std::nullopt);
        QCOMPARE(errorKindOf(user->client.call(Command("ZCARD", "café:a"))), std::nullopt);
        QCOMPARE(errorKindOf(user->client.call(Command("ZCARD", "my_shop__:a"))), ErrorKind::KeyDenied);
    }

    void anyScopeGivesACommandThatTheServerTakes()
    {
        QRandomGenerator random(9);
        const QByteArray alphabet("ab *?[]^-\\\"'\t\n\0\xfe%", 17);
        for (int round = 0; round < 300; ++round) {
            QByteArray text;
            for (int length = random.bounded(1, 8); length > 0; --length) {
                text += alphabet[random.bounded(17)];
            }
            QVERIFY2(globMatches(globForAcl(globForLiteral(text)), text), text.toHex());
            const MinimalRules least = minimalRules({.scope = {text, "x*"}});
            const QList<QByteArray> words = must(splitCommandLine(least.command("any")));
            QCOMPARE(QString::fromUtf8(words.mid(3).join(' ')), least.line());
            must(m_server.admin().call(Command(words)));
        }
    }

    void theClusterRulesFindEveryNode()
    {
        TestCluster cluster;
        const Login login = cluster.addUser(
            "least", acl("--for operate --cluster --scope shop:*").json()["rules"].toString());
        cluster.beginMove("shop:moving");
        TestSession user(login);
        must(user->client.call(Command("ZADD", "shop:moving", 1, "a")));
        QCOMPARE(user->client.server().primaries.size(), 3);
        for (int node = 0; node < 3; ++node) {
            QCOMPARE(cluster.run(node, Command("ACL", "LOG")).size(), 0);
        }
    }
};

SCORELINE_TEST(AclCommandTest);

} // namespace scoreline

#include "acl_command_test.moc"
