#include "models/base/platform/platform.h"
#include "models/server/programs/password_masking.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QProcess>

namespace scoreline {

class HiddenPasswordsTest : public QObject {
    Q_OBJECT

    TestServer m_server;

private slots:
    void aPasswordLeavesTheProcessList()
    {
        const QString port = QString::number(m_server.process().port());
        const QString url = "redis://admin:secret-of-the-admin@127.0.0.1:" + port;
        const QStringList address{"-p", port, "--user", "admin"};
        for (const QStringList& login : {QStringList{"-u", url}, QStringList{"-u" + url},
                                         address + QStringList{"-a", "secret-of-the-admin"},
                                         address + QStringList{"--pass=secret-of-the-admin"}}) {
            QProcess program;
            killWithParent(program);
            program.start(programPath("scoreline-cli"), login + QStringList{"sample", "k", "--every", "1h"});
            QVERIFY(program.waitForReadyRead(30'000));
            const QByteArray listed = contentOf(QStringLiteral("/proc/%1/cmdline").arg(program.processId()));
            program.kill();
            program.waitForFinished();
            QVERIFY2(listed.contains("sample") && !listed.contains("secret-of"), listed);
        }
    }

    void verboseLogsNoSecretAndNoArgument()
    {
        const CliRun run = runCli(m_server.adminLogin(), "--verbose member add private-key private-member 5");
        QCOMPARE(run.status, 0);
        for (const char* expected :
             {"scoreline.connection: admin at", "scoreline.command: ", "EVAL", "scoreline.store: opening"}) {
            VERIFY_CONTAINS(run.errors, expected);
        }
        QVERIFY2(!run.errors.contains("secret-of") && !run.errors.contains("private-"),
                 qPrintable(run.errors));

        Login mistaken = m_server.adminLogin();
        mistaken.password = "secret-of-nobody";
        const CliRun rejected = runCli(mistaken, "--verbose keys");
        VERIFY_CONTAINS(rejected.errors, "scoreline.connection: ");
        QVERIFY2(!rejected.errors.contains("secret-of"), qPrintable(rejected.errors));
        QCOMPARE(runCli(m_server.adminLogin(), "keys").errors, QString());
    }

    void aJobsErrorHoldsNoPassword()
    {
        const auto job = [&](const QString& line) {
            return runCli(m_server.adminLogin(), "--json job " + line);
        };
        job("add q a --max-attempts 1");
        job("work q --until-empty -- sh -c \"echo no route to postgres://u:secret@h >&2; exit 1\"");
        QCOMPARE(job("status q a").fields({"last_error"}),
                 "[\"exit status 1: no route to postgres://u:(redacted)@h\"]");
    }

    void otherFormsAreMaskedToo()
    {
        const QList<std::pair<const char*, const char*>> cases{
            {"redis://:a@b/c@h:1/0 is down", "redis://:#@h:1/0 is down"},
            {"https://t0ken@h/x", "https://#@h/x"},
            {"u:secret@tcp(h:3306)/db", "u:#@tcp(h:3306)/db"},
            {"host=h password='a b' user=u", "host=h password=# user=u"},
            {"Server=h;Pwd=secret;Db=1", "Server=h;Pwd=#;Db=1"},
            {"{\"api_key\": \"a\\\"b\", \"n\": 1}", R"({"api_key": #, "n": 1})"},
            {"Authorization: Bearer abc", "Authorization: Bearer #"},
            {"http://h:80/to/ann@example.test", "http://h:80/to/ann@example.test"},
            {"password authentication failed for ann@h", "password authentication failed for ann@h"}};
        for (const auto& [text, masked] : cases) {
            QCOMPARE(withPasswordsMasked(text), QString(masked).replace("#", "(redacted)"));
        }
    }
};

SCORELINE_TEST(HiddenPasswordsTest);

} // namespace scoreline

#include "hidden_passwords_test.moc"
