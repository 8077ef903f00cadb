#include "models/server/profiles/endpoint_text.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"

#include <QProcess>

namespace scoreline {

class LostOutputTest : public QObject {
    Q_OBJECT

private slots:
    void aFullDiskIsAnError()
    {
        TestServer server;
        server.run("ZADD", "orders", 1, "a");
        qputenv("REDISCLI_AUTH", server.adminLogin().password);
        for (const QString line :
             {"--json keys", "keys", "show orders", "--help", "--version", "window script", "profile export",
              "acl --for inspect", "export orders --format csv", "doctor", "history orders --csv",
              "--json sample orders --every 10ms", "compare orders other --every 10ms"}) {
            QProcess program;
            program.setStandardOutputFile("/dev/full");
            program.start(programPath("scoreline-cli"),
                          optionsFor(server.adminLogin().endpoint) + line.split(u' '));
            QVERIFY2(program.waitForFinished(30'000), qPrintable(line));
            const QString errors = program.readAllStandardError();
            QVERIFY2(program.exitCode() == 2 && errors.count("Standard output could not be written") == 1,
                     qPrintable(QStringLiteral("%1: %2 %3").arg(line).arg(program.exitCode()).arg(errors)));
        }
    }
};

SCORELINE_TEST(LostOutputTest);

} // namespace scoreline

#include "lost_output_test.moc"
