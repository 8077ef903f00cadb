#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QCryptographicHash>
#include <QDirIterator>
#include <QJsonDocument>

namespace scoreline {

/// The Lua scripts that `cmake --install` gives to users.
class InstalledScriptsTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    QTemporaryDir m_folder;
    const QString m_scripts = programPath("../share/lua");

    void run(const QStringList& lines)
    {
        for (const QString& line : lines) {
            const CliRun run = runCli(m_server.adminLogin(), line);
            QVERIFY2(run.status == 0 || run.status == 1, qPrintable(line + ": " + run.errors));
        }
    }

    void useJobs()
    {
        run({"job add q a --in 1h", "job settings q --keep-done 9", "job reschedule q a --in 2h",
             "job promote q a", "job claim q", "job extend q a --token stale",
             "job release q a --token stale", "job fail q a --token stale", "job done q a --token stale",
             "job recover q", "job cancel q a", "job uncancel q a", "job retry q a"});
    }

    void useLibraries()
    {
        for (const char* library : {"bullmq", "bull", "bee-queue", "sidekiq", "rq"}) {
            m_server.loadFixture(library + QStringLiteral(".resp"));
        }
        for (const char* key : {"bull:emails:delayed", "bull:invoices:delayed", "bq:thumbnails:delayed",
                                "rq:scheduled:reports"}) {
            run({QStringLiteral("job promote %1 %2").arg(key, m_server.members(key).value(0))});
        }
        const QJsonDocument job = QJsonDocument::fromJson(m_server.members("schedule").value(0));
        run({"job promote schedule " + job["jid"].toString()});
    }

    void useIndexes()
    {
        m_server.run("ZADD", "index", 1, "a", 2, "b", 3, "c", 4, "orphan");
        m_server.run("MSET", "record:a", 1, "record:b", 2, "record:c", 3);
        const QString index = " index --unit plain --record record:* --apply";
        const QString archive = u'"' + m_folder.filePath("archive.jsonl") + u'"';
        run({"window hit limited --limit 1 --window 9m", "member add index d 5 --unit plain",
             "ttl limited 1h", "sweep --action archive --cutoff 1 --archive " + archive + index,
             "restore --apply " + archive, "sweep --action delete --cutoff 1" + index,
             "reconcile --force" + index, "combine union copy index --apply", "cutover index copy --apply"});
        m_server.run("EVAL", "for n = 1, 2000 do redis.call('ZADD', 'long', n, n) end", 0);
        run({"remove long --from 1 --to 2000 --apply"});
    }

private slots:
    void eachIsByteForByteWhatTheProgramSends()
    {
        useJobs();
        useLibraries();
        useIndexes();
        QStringList neverSent;
        qsizetype count = 0;
        for (QDirIterator files(m_scripts, QDir::Files, QDirIterator::Subdirectories); files.hasNext();
             ++count) {
            const QByteArray sha1 =
                QCryptographicHash::hash(contentOf(files.next()), QCryptographicHash::Sha1).toHex();
            // A trace's scripts never go to the user's server.
            if (m_server.run("SCRIPT", "EXISTS", sha1).at(0).integer != 1 &&
                !files.filePath().contains("/lua/trace/")) {
                neverSent.append(files.filePath().mid(m_scripts.size() + 1));
            }
        }
        QVERIFY2(neverSent.isEmpty(), qPrintable(neverSent.join(", ")));
        QVERIFY2(count >= 24, qPrintable(QString::number(count)));
    }

    void theExampleWorkerRunsOnThem()
    {
        QVERIFY(QDir(m_folder.path()).mkdir("examples"));
        QVERIFY(QFile::copy(sourcePath("examples/worker.py"), m_folder.filePath("examples/worker.py")));
        QVERIFY(QFile::link(m_scripts, m_folder.filePath("lua")));
        run({"job add mail a --payload hello"});
        const Login login = m_server.adminLogin();
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("REDIS_URL", QStringLiteral("redis://admin:%1@127.0.0.1:%2")
                                            .arg(login.password, QString::number(login.endpoint.port)));
        QProcess python;
        python.setProcessEnvironment(environment);
        python.setProcessChannelMode(QProcess::MergedChannels);
        python.start(systemPython(), {m_folder.filePath("examples/worker.py"), "mail"});
        QVERIFY(python.waitForFinished(60'000));
        QCOMPARE(python.readAll(), "hello\n");
        QCOMPARE(runCli(login, "job status mail a --json").fields({"state"}), R"(["done"])");
    }
};

SCORELINE_TEST(InstalledScriptsTest);

} // namespace scoreline

#include "installed_scripts_test.moc"
