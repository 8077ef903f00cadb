#include "tests/models/indexes/retention_kit.h"
#include "tests/support/cli_runner.h"
#include "tests/support/port_forwarder.h"

#include <QJsonDocument>

namespace scoreline {

using namespace indexes;
using namespace retention;

/// A restore brings back only what a sweep deleted, only once, and only to its server.
class RestoreOnceTest : public QObject {
    Q_OBJECT

private:
    static CliRun restore(const Login& login, const QString& path, const QString& more = {})
    {
        return runCli(login, "--json restore --apply " + path + more);
    }
    CliRun restore(const QString& path, const QString& more = {})
    {
        return restore(m_server.adminLogin(), path, more);
    }
    qint64 keyCount() { return m_server.run("DBSIZE").integer; }

    TestServer m_server;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void whatTheSweepLeftDoesNotComeBack()
    {
        fillExpired(m_server, 420);
        QList<Command> refreshes;
        QList<Command> deletions;
        for (int number = 2; number <= 420; number += 2) {
            const QByteArray member = "c:" + QByteArray::number(number);
            refreshes << Command("ZADD", "shop:expiry", deadline + 60, member);
            deletions << Command("ZREM", "shop:expiry", member)
                      << Command("DEL", QByteArray("shop:" + member));
        }
        ArchiveKit user(m_server.adminLogin());
        QCOMPARE(user.sweepWithConcurrentWrites(SweepAction::Archive, "retention/read", refreshes).archived,
                 210);
        must(m_server.admin().callAll(deletions));
        QCOMPARE(restore(user.path).fields({"entries", "restored", "damaged"}), "[210,210,0]");
        QCOMPARE(keyCount(), 211);
        QCOMPARE(m_server.run("EXISTS", "shop:c:2", "shop:c:420").integer, 0);

        const QList<QByteArray> lines = contentOf(user.path).chopped(1).split('\n');
        QCOMPARE(lines.size(), 211);
        for (const QByteArray& line : lines) {
            QVERIFY2(QJsonDocument::fromJson(line).isObject(), line);
        }
    }

    void recordThatAnotherClientDeletedFirstDoesNotComeBack()
    {
        fillExpired(m_server, 3);
        ArchiveKit user(m_server.adminLogin());
        user.sweepWithConcurrentWrites(SweepAction::Archive, "retention/read", {Command("DEL", "shop:c:2")});
        QCOMPARE(restore(user.path).fields({"records_restored", "members_restored"}), "[2,3]");
        QCOMPARE(m_server.run("EXISTS", "shop:c:2").integer, 0);
    }

    void sweepThatWasDeniedLeavesNothingToRestore()
    {
        fillExpired(m_server, 3);
        ArchiveKit user(m_server.addUser("app", "~* +@all -unlink"));
        QCOMPARE(errorKindOf(runSweep(*user.session, user.preview(), Force::Yes)), ErrorKind::CommandDenied);
        QCOMPARE(user.survey().entries, 0);
    }

    void secondRestoreRevivesNothing()
    {
        fillExpired(m_server, 3);
        ArchiveKit user(m_server.adminLogin());
        user.sweep();
        const QString copy = writeFile(user.path + ".copy", contentOf(user.path));
        QFile::setPermissions(copy, QFile::ReadOwner);
        QCOMPARE(restore(copy).fields({"restored", "restored_before"}), "[3,0]");
        m_server.run("DEL", "shop:c:1");
        m_server.run("ZREM", "shop:expiry", "c:1");
        QCOMPARE(restore(user.path).fields({"restored", "restored_before", "skipped"}), "[0,3,3]");
        VERIFY_CONTAINS(runCli(m_server.adminLogin(), "restore " + copy).output, "Add --again");
        QCOMPARE(keyCount(), 3);

        user.sweep();
        QCOMPARE(restore(user.path).fields({"restored", "restored_before", "replaced"}), "[2,1,2]");
        QCOMPARE(m_server.members("shop:expiry"), (Names{"c:2", "c:3"}));

        m_server.run("FLUSHALL");
        QCOMPARE(restore(user.path, " --again").fields({"restored", "restored_before"}), "[3,0]");
    }

    void plainRestoreFinishesARepeatThatWasStopped()
    {
        fillExpired(m_server, 700);
        ArchiveKit user(m_server.adminLogin());
        user.sweep();
        user.restore();
        m_server.run("FLUSHALL");
        std::stop_source stop;
        user.restore({stop.get_token(), [&](const Progress&) { stop.request_stop(); }}, RestoreAgain::Yes);
        QCOMPARE(restore(user.path).fields({"restored", "restored_before"}), "[200,500]");
    }

    void anotherServerBehindTheSameAddressIsAStop()
    {
        TestServer other;
        fillExpired(m_server, 3);
        PortForwarder port(m_server.adminLogin());
        ArchiveKit user(port.login());
        user.sweep();
        const RestorePlan previewed = user.survey();
        port.pointAt(other.adminLogin());
        const CliRun stopped = restore(port.login(), user.path);
        QCOMPARE(stopped.failure(), "3 safety-stop");
        VERIFY_CONTAINS(stopped.errors, "came from another server");
        TestSession there(port.login());
        VERIFY_CONTAINS(errorOf(runRestore(*there, previewed, Force::Yes)).cause,
                        "a different server than it did at the preview");
        QCOMPARE(other.run("DBSIZE").integer, 0);

        QCOMPARE(restore(port.login(), user.path, " --force").fields({"restored"}), "[3]");
        // Its own server, by another address, has had no restore yet.
        QCOMPARE(restore(user.path).fields({"restored"}), "[3]");
        port.pointAt(m_server.adminLogin());
        QCOMPARE(restore(port.login(), user.path).fields({"restored", "restored_before"}), "[0,3]");
    }

    void releasedArchiveIsKnownByItsAddressAlone()
    {
        const QTemporaryDir folder;
        const QString path = writeFile(
            folder.filePath("old.jsonl"),
            R"({"kind":"scoreline-archive","format":1})"
            "\n"
            R"({"check":"41af835563ac5ced","entry":{"archived_ms":5,"index":"index","key":"shop:c:1",)"
            R"("key_expires_ms":1800000000000,"member":"c:1","score":"1.5","server":"here:1","type":"hash",)"
            R"("value":[["name","Zoë"],["pin",{"base64":"/wA="}]]}})"
            "\n");
        QCOMPARE(restore(path).failure(), "3 safety-stop");
        QCOMPARE(restore(path, " --force").fields({"entries", "damaged"}), "[1,0]");
    }

    void restoreThatCannotBeRememberedIsAStop()
    {
        fillExpired(m_server, 1);
        ArchiveKit user(m_server.adminLogin());
        user.sweep();
        const QByteArray home = qgetenv("XDG_DATA_HOME");
        qputenv("XDG_DATA_HOME", writeFile(user.folder.filePath("no-folder"), {}).toUtf8());
        const CliRun stopped = restore(user.path);
        const CliRun forced = restore(user.path, " --force");
        qputenv("XDG_DATA_HOME", home);
        VERIFY_CONTAINS(stopped.errors, "cannot record this restore");
        QCOMPARE(forced.fields({"restored"}), "[1]");
    }
};

SCORELINE_TEST(RestoreOnceTest);

} // namespace scoreline

#include "restore_once_test.moc"
