#include "models/queues/jobs/own_queue.h"
#include "models/training/practice/practice_server.h"
#include "models/training/practice/shop.h"
#include "tests/support/checks.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QTcpSocket>

namespace scoreline {

using namespace queues;
using namespace training;

class PracticeTest : public QObject {
    Q_OBJECT

private:
    Reply run(const Command& command) { return must(m_admin->call(command)); }

    /// Grows with every write to the server.
    qint64 changes()
    {
        static const QRegularExpression field(R"(rdb_changes_since_last_save:(\d+))");
        return field.match(QString::fromUtf8(run(Command("INFO", "persistence")).bytes))
            .captured(1)
            .toLongLong();
    }

    PracticeServer m_server;
    std::unique_ptr<Client> m_admin;

private slots:
    void initTestCase()
    {
        must(m_server.start());
        m_admin = std::make_unique<Client>(m_server.adminLogin(), Policy{.readOnly = false});
    }

    void isSetUpLikeTheCourseServer()
    {
        QCOMPARE(run(Command("CONFIG", "GET", "appendonly")).at(1).bytes, "yes");
        QCOMPARE(run(Command("CONFIG", "GET", "appendfsync")).at(1).bytes, "everysec");
        QCOMPARE(run(Command("CONFIG", "GET", "bind")).at(1).bytes, "127.0.0.1");
        QCOMPARE(run(Command("ACL", "WHOAMI")).bytes, "academy-admin");

        Client anonymous({.endpoint = {.port = m_server.process().port()}}, {});
        QCOMPARE(errorKindOf(anonymous.open()), ErrorKind::LoginRefused);
        Client app(m_server.appLogin(), {.readOnly = false});
        QCOMPARE(app.endpoint().user, "atlasmart-app");
        QCOMPARE(errorKindOf(app.call(Command("ZCARD", "atlasmart:ch06:scheduler"))), std::nullopt);
        QCOMPARE(errorKindOf(app.call(Command("ZCARD", "other"))), ErrorKind::KeyDenied);
        QCOMPARE(errorKindOf(app.call(Command("FLUSHALL"))), ErrorKind::CommandDenied);
    }

    void noPasswordReachesTheDisk()
    {
        QByteArray stored;
        for (QDirIterator files(m_server.process().folder(), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            stored += contentOf(files.next());
        }
        QVERIFY(stored.contains("academy-admin"));
        QVERIFY(!stored.contains(m_server.appLogin().password));
        QVERIFY(!stored.contains(m_server.adminLogin().password));
        QVERIFY(PracticeServer().appLogin().password != m_server.appLogin().password);
        QVERIFY(!(QFile::permissions(m_server.process().folder()) & (QFile::ReadGroup | QFile::ReadOther)));
    }

    void shopLivesPausesAndResetsUnderItsOwnPrefix()
    {
        run(Command("ZADD", "atlasmart:ch06:scheduler", 1000, "job:a"));
        run(Command("ZADD", "atlasmart:demo:leftover", 1, "x"));
        Shop shop(m_server.appLogin());
        shop.setPaused(true);
        must(shop.reset());
        QCOMPARE(run(Command("KEYS", "atlasmart:demo:*")).size(), run(Command("DBSIZE")).integer - 1);
        QCOMPARE(run(Command("ZCARD", "atlasmart:ch06:scheduler")).integer, 1);
        QCOMPARE(run(Command("EXISTS", "atlasmart:demo:leftover")).integer, 0);
        QCOMPARE(run(Command("ZCARD", shop::orderIndex)).integer, 9000);
        QCOMPARE(run(Command("ZCARD", shop::expiryIndex)).integer, 9000);

        TestSession session(m_server.appLogin());
        OwnQueue scheduler(std::make_shared<QueueReader>(*session),
                           must(describeKey(*session, shop::scheduler)));
        const QueueStatus queue = must(scheduler.readStatus());
        QVERIFY(queue.due > 0 && scheduler.countIn(JobState::Scheduled, queue) > queue.due);
        QVERIFY(scheduler.countIn(JobState::Done, queue) > 0);

        // Only waiting shows that nothing happens. This is two of the shop's ticks.
        const qint64 whilePaused = changes();
        QTest::qWait(900);
        QCOMPARE(changes(), whilePaused);
        shop.setPaused(false);
        QTRY_VERIFY(changes() > whilePaused);
    }

    void serverAndFolderEndWithTheirOwner()
    {
        auto server = std::make_unique<PracticeServer>();
        must(server->start());
        const QString folder = server->process().folder();
        Client client(server->appLogin(), {});
        must(client.open());
        server.reset();
        QTRY_COMPARE(client.state(), Client::State::Failed);
        QVERIFY(!QFile::exists(folder));
        QVERIFY(QFile::exists(m_server.process().folder()));
    }

    void serverEndsWhenItsProgramIsKilled()
    {
#ifndef Q_OS_LINUX
        QSKIP("Only Linux ends a child with its parent.");
#endif
        // The second copy of this test program reports its server's port, and waits to be killed.
        if (const QString report = qEnvironmentVariable("SCORELINE_TEST_PORT_FILE"); !report.isEmpty()) {
            writeFile(report, QByteArray::number(m_server.process().port()));
            QTest::qWait(60'000);
            return;
        }
        const QTemporaryDir folder;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("SCORELINE_TEST_PORT_FILE", folder.filePath("port"));
        environment.insert("TMPDIR", folder.path());
        QProcess program;
        program.setProcessEnvironment(environment);
        program.start(QCoreApplication::applicationFilePath(),
                      {"PracticeTest", QTest::currentTestFunction()});
        QTRY_VERIFY_WITH_TIMEOUT(!contentOf(folder.filePath("port")).isEmpty(), 30'000);

        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, contentOf(folder.filePath("port")).toUShort());
        QVERIFY(socket.waitForConnected());
        program.kill();
        QVERIFY(program.waitForFinished());
        QTRY_COMPARE(socket.state(), QAbstractSocket::UnconnectedState);
    }

    void missingProgramSaysHowToGetOne()
    {
        const auto restore =
            qScopeGuard([before = qgetenv("SCORELINE_SERVER")] { qputenv("SCORELINE_SERVER", before); });
        qputenv("SCORELINE_SERVER", "no-such-server");
        VERIFY_CONTAINS(errorOf(PracticeServer().start()).remedy, "apt install redis-tools");
    }
};

SCORELINE_TEST(PracticeTest);

} // namespace scoreline

#include "practice_test.moc"
