#include "tests/support/checks.h"
#include "tests/support/program_runner.h"
#include "tests/support/test_paths.h"

namespace scoreline {

class CompletionTest : public QObject {
    Q_OBJECT

    /// The kind of what may follow, and each word that is offered.
    static QString offered(const QString& line)
    {
        QStringList words = line.split(u' ');
        const QString program = std::exchange(words.first(), "--complete");
        QStringList offers;
        for (const QString& offer : runWithSecrets(program, words).output.split(u'\n', Qt::SkipEmptyParts)) {
            offers.append(offer.section(u'\t', 0, 0));
        }
        return offers.join(u' ');
    }

private slots:
    void initTestCase()
    {
        // Saving a profile makes no connection.
        QCOMPARE(runWithSecrets("scoreline-cli", {"profile", "add", "shop $(eu)", "-s", "none.sock"}).status,
                 0);
    }

    void offersWhatMayFollow_data()
    {
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* line, const char* expected) { QTest::newRow(line) << expected; };
        row("scoreline-cli hi", "words histogram history");
        row("scoreline-cli --user job --json lab ", "words class list run");
        row("scoreline-cli job re", "words reassign recover release remove reschedule resume retry");
        row("scoreline-cli job add q a --pa", "words --pass --patterns --payload --payload-file");
        row("scoreline-cli keys --pa", "words --pass --patterns");
        row("scoreline-cli --unit ", "words ms ns plain s us");
        row("scoreline-cli --role=", "words --role=expiry --role=index --role=queue --role=window");
        row("scoreline-cli export k --format ", "words csv jsonl");
        row("scoreline-cli sweep k --action ", "words archive delete unlist");
        row("scoreline-cli hot-keys --by ", "words change memory size");
        row("scoreline-cli partition k --by ", "words hash prefix time");
        row("scoreline-cli doctor --min-severity ", "words critical note warning");
        row("scoreline-cli acl --for ", "words inspect operate");
        row("scoreline-cli combine ", "words diff intersect union");
        row("scoreline-cli show k --to ", "words");
        row("scoreline-cli show ", "words");
        row("scoreline-cli import k ", "files");
        row("scoreline-cli --cacert ", "files");
        row("scoreline-cli job work q -- ", "programs");
        row("scoreline-cli job work q -- send -", "files");
        row("scoreline-cli lab run caps", "words capstone");
        row("scoreline-cli lab run ./", "files");
        row("scoreline-cli profile remove ", "words shop $(eu)");
        row("scoreline --theme ", "words dark light");
        row("scoreline --view ti", "words timeline");
        row("scoreline --screenshot ", "files");
    }

    void offersWhatMayFollow()
    {
        QFETCH(QString, expected);
        QCOMPARE(offered(QTest::currentDataTag()), expected);
    }

    void tabCompletesInTheRealShell_data()
    {
        QTest::addColumn<QString>("shell");
        for (const char* shell : {"bash", "zsh", "fish"}) {
            QTest::newRow(shell) << shell;
        }
    }

    void tabCompletesInTheRealShell()
    {
        QFETCH(QString, shell);
        const QMap<QString, QString> lines{
            {"scoreline-cli histog", "scoreline-cli|histogram"},
            {"scoreline-cli -u redis://a:b@c:1 job unc", "scoreline-cli|-u|redis://a:b@c:1|job|uncancel"},
            {"scoreline-cli sweep 'a b' --cut", "scoreline-cli|sweep|a b|--cutoff"},
            {"scoreline-cli import shop:orders memb", "scoreline-cli|import|shop:orders|members.csv"},
            {"scoreline-cli show memb", "scoreline-cli|show|memb"},
            {"scoreline-cli --cacert=memb", "scoreline-cli|--cacert=members.csv"},
            {"scoreline-cli --profile sh", "scoreline-cli|--profile|shop $(eu)"},
            {"scoreline-cli job work q -- scoreline-c", "scoreline-cli|job|work|q|--|scoreline-cli"},
            {"scoreline --theme=da", "scoreline|--theme=dark"},
            {"scoreline --lab first-l", "scoreline|--lab|first-look"}};
        const QTemporaryDir folder;
        writeFile(folder.filePath("members.csv"), "");
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("PATH", programPath({}) + u':' + environment.value("PATH"));
        environment.insert("LC_ALL", "C.UTF-8");
        QProcess typist;
        typist.setProcessEnvironment(environment);
        typist.setWorkingDirectory(folder.path());
        typist.setProcessChannelMode(QProcess::MergedChannels);
        typist.start(systemPython(), QStringList{sourcePath("tests/shipping/press_tab.py"), shell,
                                                 sourcePath("packaging/completion")} +
                                         lines.keys());
        QVERIFY(typist.waitForFinished(120'000));
        QCOMPARE(QString(typist.readAll()).trimmed().split(u'\n'), lines.values());
    }
};

SCORELINE_TEST(CompletionTest);

} // namespace scoreline

#include "completion_test.moc"
