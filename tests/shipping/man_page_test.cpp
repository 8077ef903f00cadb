#include "tests/support/checks.h"
#include "tests/support/program_runner.h"
#include "tests/support/test_paths.h"

#include <QRegularExpression>

namespace scoreline {

class ManPageTest : public QObject {
    Q_OBJECT

    static CliRun render(const QString& program, int columns)
    {
        QProcessEnvironment environment;
        environment.insert("PATH", qEnvironmentVariable("PATH"));
        environment.insert("LC_ALL", "C.UTF-8");
        environment.insert("MANWIDTH", QString::number(columns));
        // Its own sandbox does not work inside some others.
        environment.insert("MAN_DISABLE_SECCOMP", "1");
        QProcess man;
        man.setProcessEnvironment(environment);
        man.start("man", {"--warnings=w", "--local-file", programPath("../share/" + program + ".1")});
        return {.status = man.waitForFinished(60'000) ? man.exitCode() : -1,
                .output = QString::fromUtf8(man.readAllStandardOutput()).simplified(),
                .errors = QString::fromUtf8(man.readAllStandardError())};
    }

private slots:
    void holdsEveryOptionOfTheHelp_data()
    {
        QTest::addColumn<QString>("program");
        QTest::addColumn<QStringList>("command");
        QTest::newRow("window") << "scoreline" << QStringList();
        QTest::newRow("command line") << "scoreline-cli" << QStringList();
        QTest::newRow("a command") << "scoreline-cli" << QStringList{"job", "fill"};
    }

    void holdsEveryOptionOfTheHelp()
    {
        QFETCH(QString, program);
        QFETCH(QStringList, command);
        const CliRun page = render(program, 80);
        QCOMPARE(page.errors, "");
        QCOMPARE(page.status, 0);
        const QString help = runWithSecrets(program, command << "--help").output;
        qsizetype options = 0;
        for (const QRegularExpressionMatch& option : QRegularExpression(R"(\n +(-\S+))").globalMatch(help)) {
            VERIFY_CONTAINS(page.output, u' ' + option.captured(1) + u' ');
            ++options;
        }
        QVERIFY(options > 5);
    }

    void textSurvivesRoff()
    {
        const QString page = render("scoreline-cli", 500).output;
        VERIFY_CONTAINS(page, "job done KEY ID --token TOKEN Complete a claimed job.");
        VERIFY_CONTAINS(page, R"(Write any byte as \xNN)");
        VERIFY_CONTAINS(page, "such as 'shop:ratelimit:*'");
        VERIFY_CONTAINS(page, "rediss://… or");
        VERIFY_CONTAINS(page, "EXIT STATUS 0 Done.");
    }
};

SCORELINE_TEST(ManPageTest);

} // namespace scoreline

#include "man_page_test.moc"
