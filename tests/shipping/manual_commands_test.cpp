#include "app/options/address_options.h"
#include "tests/shipping/manual.h"
#include "tests/support/checks.h"
#include "tests/support/program_runner.h"
#include "tests/support/test_paths.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>

namespace scoreline {

using namespace app;

/// Runs the command lines of README.md and docs/, on a server with the keys that they speak of.
class ManualCommandsTest : public QObject {
    Q_OBJECT

    using Form = DocumentedCommand::Form;
    static constexpr int patienceMs = 120'000;

    TestServer m_server;
    std::optional<QTemporaryDir> m_folder;
    QHash<QString, CliRun> m_helps;

    void stockShop()
    {
        m_server.run("FLUSHALL");
        for (const char* library : {"bullmq", "sidekiq", "rq"}) {
            m_server.loadFixture(library + QStringLiteral(".resp"));
        }
        const qint64 now = QDateTime::currentMSecsSinceEpoch();
        constexpr qint64 hour = 3'600'000;
        for (qint64 number = 1; number <= 100; ++number) {
            const QByteArray id = QByteArray::number(number);
            m_server.run("ZADD", "shop:orders", now - number * hour / 2, QByteArray("order:" + id));
            m_server.run("HSET", QByteArray("shop:order:" + id), "placed_at", now - number * hour / 2);
            m_server.run("ZADD", "shop:expiry", (now + (number - 50) * hour) / 1000,
                         QByteArray("customer:" + id));
            m_server.run("HSET", QByteArray("shop:customer:" + id), "plan", "trial");
        }
        m_server.run("DEL", "shop:order:7");
        m_server.run("ZADD", "shop:ratelimit:ann", now - 2000, "req:1", now - 1000, "req:2");
        for (const char* queue : {"shop:mail", "shop:scheduler"}) {
            QCOMPARE(runCli(m_server.adminLogin(), QStringLiteral("job add %1 welcome:7").arg(queue)).status,
                     0);
        }
    }

    /// The first example of a file with this list in it, from the page that documents its format.
    static QByteArray exampleFile(const QString& page, const QString& list)
    {
        const QRegularExpression example(R"(\{"format": 1, ")" + list + R"(": \[[\s\S]*?\]\}\n)");
        return example.match(QString(contentOf(sourcePath(page)))).captured().toUtf8();
    }

    void provideFiles()
    {
        m_folder.emplace();
        writeFile(m_folder->filePath("patterns.json"), exampleFile("docs/patterns.md", "patterns"));
        writeFile(m_folder->filePath("plans.json"), exampleFile("docs/capacity.md", "plans"));
        writeFile(m_folder->filePath("limiter.lua"), contentOf(sourcePath("lua/window/admit.lua")));
        QFile::setPermissions(writeFile(m_folder->filePath("send-mail"), "#!/bin/sh\necho sent\n"),
                              QFile::ReadOwner | QFile::ExeOwner);
    }

    /// Drops the options that say where the server is, and names the test's. All else stays.
    QStringList withOurConnection(QStringList given)
    {
        QHash<QString, Parameter::Kind> connection{{"--profile", Parameter::Kind::Optional}};
        for (const Parameter& parameter : addressParameters()) {
            connection.insert(parameter.name, parameter.kind);
        }
        QStringList words{"-p", QString::number(m_server.process().port()), "--user", "admin"};
        while (!given.isEmpty() && given.first() != "--") {
            const QString word = given.takeFirst();
            if (!connection.contains(word.section(u'=', 0, 0))) {
                words.append(word);
            } else if (connection.value(word, Parameter::Kind::Flag) != Parameter::Kind::Flag) {
                given = given.mid(1);
            }
        }
        return words + given;
    }

    static bool runsUntilInterrupted(const QStringList& words)
    {
        const bool repeats = words.contains("--every") || words.contains("work") || words.contains("events");
        return repeats && !words.contains("--count") && !words.contains("--until-empty") &&
               !words.contains("--for");
    }

    CliRun runExample(const DocumentedCommand& command)
    {
        const QByteArray password = m_server.adminLogin().password;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
            environment.remove(name);
        }
        if (!command.arguments.contains("--askpass")) {
            environment.insert("REDISCLI_AUTH", password);
        }
        QProcess process;
        process.setProcessEnvironment(environment);
        process.setWorkingDirectory(m_folder->path());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.setStandardInputFile(writeFile(m_folder->filePath("typed"), password + '\n'));
        process.start(programPath(command.program), withOurConnection(command.arguments));
        if (runsUntilInterrupted(command.arguments) && process.waitForReadyRead(patienceMs)) {
            process.terminate();
        }
        process.waitForFinished(patienceMs);
        const bool ended =
            process.state() == QProcess::NotRunning && process.exitStatus() == QProcess::NormalExit;
        return {.status = ended ? process.exitCode() : -1, .output = QString::fromUtf8(process.readAll())};
    }

    /// Empty if the example does what the manual says.
    QString faultOfExample(const DocumentedCommand& command)
    {
        const QStringList& words = command.arguments;
        // The run has the test's own connection, and would not show this.
        if (!words.filter(QRegularExpression("^rediss?://[^:]*@")).isEmpty()) {
            return QStringLiteral("a name without a colon in a URL is a password, not a user");
        }
        const CliRun run = runExample(command);
        // The shop has faults to find.
        bool isRight = run.status == (words.contains("doctor") ? 1 : 0);
        if (command.program == "scoreline" && !words.contains("--screenshot") && run.status != 0) {
            // It would stay open. It looks for a display only after it has accepted all its arguments.
            isRight = run.output.contains("There is no display");
        }
        return isRight ? QString()
                       : QStringLiteral("status %1: %2").arg(run.status).arg(run.output.right(1000));
    }

    /// `job done|fail KEY` names `job done` and `job fail`.
    static QStringList commandsNamedBy(const DocumentedCommand& command)
    {
        static const QRegularExpression name(R"(^([a-z][a-z-]* )?([a-z][a-z\\|-]*)( |$))");
        const QRegularExpressionMatch match = name.match(command.arguments.join(u' '));
        QStringList names = match.captured(2).remove(u'\\').split(u'|');
        for (QString& last : names) {
            last.prepend(match.captured(1));
        }
        return names;
    }

    const CliRun& helpOf(const QString& program, const QString& command)
    {
        if (!m_helps.contains(program + command)) {
            m_helps[program + command] =
                runWithSecrets(program, command.split(u' ', Qt::SkipEmptyParts) << "--help");
        }
        return m_helps[program + command];
    }

    /// Empty if the commands and the options that an outline names exist.
    QString faultOfOutline(const DocumentedCommand& command)
    {
        static const QRegularExpression option("(?<![\\w-])--[a-z][a-z-]*");
        for (const QString& name : commandsNamedBy(command)) {
            QString help = helpOf(command.program, {}).output;
            help += helpOf(command.program, name).output;
            // `combine union` is a command and its first argument.
            const QStringList path = name.split(u' ');
            const QString usage = "Usage: " + command.program + u' ';
            if (!help.contains(usage + name + u' ') && !name.isEmpty() &&
                !(help.contains(usage + path.first() + " [OPTIONS] HOW") && help.contains(path.last()))) {
                return "there is no command " + name;
            }
            for (const QRegularExpressionMatch& match : option.globalMatch(command.arguments.join(u' '))) {
                if (!help.contains(QRegularExpression("\n +" + match.captured() + "\\s"))) {
                    return "there is no option " + match.captured();
                }
            }
        }
        return {};
    }

    QString faultOf(const DocumentedCommand& command)
    {
        return command.form == Form::Example ? faultOfExample(command) : faultOfOutline(command);
    }

private slots:
    void everyCommandWorks_data()
    {
        QTest::addColumn<QString>("page");
        for (const QString& page : manualPages()) {
            if (!commandsIn(page).isEmpty()) {
                QTest::newRow(qPrintable(page)) << page;
            }
        }
    }

    /// A page's examples run in their order, so that one may build on another.
    void everyCommandWorks()
    {
        QFETCH(QString, page);
        stockShop();
        provideFiles();
        QStringList faults;
        for (const DocumentedCommand& command : commandsIn(page)) {
            if (const QString fault = faultOf(command); !fault.isEmpty()) {
                faults.append(command.place + ": " + fault);
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join(u'\n')));
    }

    void noLineOfCodeIsOverlooked()
    {
        const QRegularExpression use(R"((^|[ /])scoreline(-cli)? +[-\[a-z])");
        qsizetype examples = 0;
        for (const QString& page : manualPages()) {
            QStringList places;
            for (const DocumentedCommand& command : commandsIn(page)) {
                places.append(command.place);
                examples += command.form == Form::Example ? 1 : 0;
            }
            for (const PageLine& line : linesOf(page)) {
                const QString place = page + u':' + QString::number(line.number);
                // For cmake, the programs are targets.
                const bool isUse = line.isCode && line.text.contains(use) && !line.text.contains("cmake ");
                QVERIFY2(!isUse || places.contains(place), qPrintable(place));
            }
        }
        QVERIFY2(examples >= 20, qPrintable(QString::number(examples)));
    }

    void whatIsOutdatedIsNoticed()
    {
        provideFiles();
        for (const Form form : {Form::Example, Form::Outline}) {
            VERIFY_CONTAINS(faultOf({{}, form, "scoreline-cli", {"show", "shop:orders", "--since", "1"}}),
                            "no option --since");
            VERIFY_CONTAINS(faultOf({{}, form, "scoreline-cli", {"keys", "--limit", "1"}}),
                            "no option --limit");
            VERIFY_CONTAINS(faultOf({{}, form, "scoreline-cli", {"job", "delete"}}), "command");
            VERIFY_CONTAINS(faultOf({{}, form, "scoreline", {"--tab", "jobs"}}), "no option --tab");
        }
        VERIFY_CONTAINS(faultOf({{}, Form::Example, "scoreline", {"--view", "queue"}}), "is not known");
    }
};

SCORELINE_TEST(ManualCommandsTest);

} // namespace scoreline

#include "manual_commands_test.moc"
