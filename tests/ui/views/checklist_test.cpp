#include "models/base/store/locations.h"
#include "models/health/report/answer_store.h"
#include "models/history/sample_store.h"
#include "tests/support/cli_runner.h"
#include "tests/ui/support/window_driver.h"

#include <QFileDialog>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QTabBar>
#include <QTextBlock>
#include <QXmlStreamReader>

namespace scoreline {

using namespace history;
using namespace health;
using namespace std::chrono_literals;

/// The report, from the window and from the command line. Qt's own readers judge the files.
class ChecklistTest : public QObject {
    Q_OBJECT

private:
    static QStringList markup()
    {
        return {"<script>alert(1)</script><img src=x onerror=alert(2)> &amp; %1 %2",
                "a | b `` `tick` *bold* _it_ ~~gone~~ \\",
                "[link](javascript:alert(3)) ![i](x.png)",
                "see http://example.invalid `x` or a@example.invalid",
                "# heading",
                "1. first",
                "---",
                "```"};
    }

    [[nodiscard]] QString address() const { return m_server.adminLogin().endpoint.address(); }
    [[nodiscard]] QString path(const QString& name) const { return m_user->home() + u'/' + name; }

    QString report(const Login& login, const QString& key, const QString& name)
    {
        const CliRun run = runCli(login, "--read-only report \"" + key + "\" --output " + path(name));
        return run.status == 0 ? QString(contentOf(path(name))) : run.errors;
    }

    QString answerOn(const QString& concern)
    {
        return m_user->find<QPlainTextEdit>(concern + "Answer")->toPlainText();
    }

    void openChecklist(const QByteArray& key)
    {
        m_user->open(m_server.adminLogin(), {}, key, "checklist");
        AWAIT_TEXT(m_user->text("banner"), "nine questions");
        AWAIT(m_user->window().isSettled());
    }

    void plantMarkup()
    {
        m_server.run("ZADD", "<b>*k*</b>`|:queue", 1'700'000'000'000, "<i>[m](u)</i>\n# `x`");
        AnswerStore store(AnswerStore::defaultPath(), address());
        must(store.write("<b>*k*</b>`|:queue", {{"ordering", markup().join("\r\n")}}));
    }

    TestServer m_server;
    std::optional<WindowDriver> m_user;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_server.run("ZADD", "shop:queue", 1'700'000'000'000, "late", 1'700'000'500'000, "later");
        m_server.run("ZADD", "shop:other", 1, "a");
        m_user.emplace();
    }

    void cleanup() { m_user.reset(); }

    void answersStayWithTheirKeyAndReachTheFile()
    {
        openChecklist("shop:queue");
        QCOMPARE(m_user->text("banner"), "1 of the nine concerns has findings. 3 checks could not run. 0 of "
                                         "the nine questions are answered.");
        VERIFY_CONTAINS(m_user->text("finding-overdue"), "2 jobs are overdue");
        VERIFY_CONTAINS(m_user->text("reliabilityEvidence"), "a primary with 0 replicas");
        m_user->type("correctnessAnswer", "The orders table.");
        m_user->clickKey("other");
        AWAIT_EQUAL(answerOn("correctness"), "");
        m_user->clickKey("queue");
        AWAIT_EQUAL(answerOn("correctness"), "The orders table.");
        AWAIT_TEXT(m_user->text("banner"), "1 of the nine questions is answered.");

        m_user->click("nextQuestion");
        QCOMPARE(m_user->window().focusWidget()->objectName(), "orderingAnswer");

        m_user->click("saveHtml");
        AWAIT(m_user->window().findChild<QFileDialog*>() != nullptr);
        m_user->chooseFile(path("saved"));
        AWAIT_TEXT(m_user->text("notice"), "The checklist was saved.");
        VERIFY_CONTAINS(contentOf(path("saved.html")), "The orders table.");

        // Leaving the connection does not wait for a pause in the typing.
        m_user->type("migrationAnswer", "From a backfill.");
        openChecklist("shop:other");
        VERIFY_CONTAINS(report(m_server.adminLogin(), "shop:queue", "r.md"), "> From a backfill.");
    }

    void aFindingLeadsToItsView()
    {
        openChecklist("shop:queue");
        m_user->find("finding-overdue")->findChild<QPushButton*>()->click();
        const auto* tabs = m_user->find<QTabBar>("views");
        QCOMPARE(tabs->tabText(tabs->currentIndex()), "Jobs");
    }

    void aDamagedOrNewerFileIsLeftAlone_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("cause");
        QTest::addRow("cut") << QByteArray("{\"format\": 1, \"keys\": [") << "not valid JSON";
        QTest::addRow("newer") << QByteArray("{\"format\": 2}") << "newer Scoreline";
        QTest::addRow("entry") << QByteArray("{\"format\": 1, \"keys\": [7]}") << "entry 1";
    }

    void aDamagedOrNewerFileIsLeftAlone()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, cause);
        makePrivateFolderFor(AnswerStore::defaultPath());
        writeFile(AnswerStore::defaultPath(), content);
        openChecklist("shop:queue");
        VERIFY_CONTAINS(m_user->text("notice"), cause);
        m_user->type("orderingAnswer", "x");
        AWAIT_EQUAL(m_user->text("answerStatus"), "Not saved");
        VERIFY_CONTAINS(report(m_server.adminLogin(), "shop:queue", "r.md"), cause);
        QCOMPARE(contentOf(AnswerStore::defaultPath()), content);
    }

    void badInputIsRefused()
    {
        AnswerStore store(AnswerStore::defaultPath(), address());
        const Answers tooLong{{"ordering", QString(maxAnswerLength + 1, u'x')}};
        VERIFY_CONTAINS(errorOf(store.write("k", tooLong)).cause, "10,000 characters");
        VERIFY_CONTAINS(report(m_server.adminLogin(), "shop:queue", "r.pdf"), ".html or .md");
        VERIFY_CONTAINS(report(m_server.adminLogin(), "shop:queue", "none/r.md"), "could not be saved");
        VERIFY_CONTAINS(report(m_server.addUser("app", "~x +@all"), "shop:queue", "r.md"),
                        "is not allowed to access");
        QVERIFY(!QFile::exists(path("r.md")));
    }

    void aKeyThatDoesNotExistStillHasAReport()
    {
        const QString html = report(m_server.adminLogin(), "shop:none", "r.html");
        VERIFY_CONTAINS(html, "This key does not exist");
        VERIFY_CONTAINS(html, "There is no score to draw.");
    }

    void markdownKeepsTextAsText()
    {
        plantMarkup();
        QTextDocument document;
        document.setMarkdown(report(m_server.adminLogin(), "<b>*k*</b>`|:queue", "r.md"));
        const QString shown = document.toPlainText();
        VERIFY_CONTAINS(shown, "for <b>*k*</b>`|:queue");
        VERIFY_CONTAINS(shown, "<i>[m](u)</i>\\x0a# `x`");
        for (const QString& line : markup()) {
            VERIFY_CONTAINS(shown, line);
        }
        int headings = 0;
        for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
            headings += block.blockFormat().headingLevel() > 0 ? 1 : 0;
        }
        QCOMPARE(headings, 10);
        for (const QTextFormat& format : document.allFormats()) {
            QVERIFY(!format.isImageFormat() && !format.hasProperty(QTextFormat::AnchorHref));
        }
    }

    void htmlKeepsTextAsText()
    {
        plantMarkup();
        QXmlStreamReader reader(report(m_server.adminLogin(), "<b>*k*</b>`|:queue", "r.html"));
        QString shown;
        QStringList elements;
        while (!reader.atEnd()) {
            reader.readNext();
            shown += reader.isCharacters() ? reader.text().toString() : QString();
            elements.append(reader.isStartElement() ? reader.name().toString() : QString());
        }
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
        VERIFY_CONTAINS(shown, markup().join(u'\n'));
        VERIFY_CONTAINS(shown, "for <b>*k*</b>`|:queue");
        VERIFY_CONTAINS(shown, "<i>[m](u)</i>\\x0a# `x`");
        QCOMPARE(elements.count("h2"), 9);
        for (const char* foreign : {"script", "img", "a", "i", "link"}) {
            QCOMPARE(elements.count(foreign), 0);
        }
    }

    void chartsShowGapsAsGaps()
    {
        SampleStore store(SampleStore::defaultPath(), address());
        const Instant start = localNow() - 50min;
        for (int minute = 0; minute < 40; minute += minute == 14 ? 11 : 1) {
            must(store.append("shop:queue", {.time = start + std::chrono::minutes(minute),
                                             .members = qint64{10} * minute,
                                             .bytes = qint64{900} * minute,
                                             .interval = 1min}));
        }
        const QString html = report(m_server.adminLogin(), "shop:queue", "r.html");
        QCOMPARE(html.count("<svg"), 3);
        QCOMPARE(html.count("<rect"), 2);
        QCOMPARE(QRegularExpression("\"series\" d=\"([^\"]*)").match(html).captured(1).count(u'M'), 2);
        VERIFY_CONTAINS(html, "up 10/min");
    }

    void evidenceIsMeasuredOrSaidToBeDenied()
    {
        const QString app =
            report(m_server.addUser("app", QString("~shop:* ") + typicalAppRules), "shop:queue", "r.md");
        VERIFY_CONTAINS(app, "Replication: could not be read. app is not allowed to run INFO.");
        VERIFY_CONTAINS(app, "Its ACL: could not be read.");
        VERIFY_CONTAINS(app, "Not checked: No persistence (no-persistence)");
        VERIFY_CONTAINS(app, "Members: 2\n");
        const QString admin = report(m_server.adminLogin(), "shop:queue", "r.md");
        VERIFY_CONTAINS(admin, "Append-only file: off");
        VERIFY_CONTAINS(admin, "This connection: plain TCP");
        QVERIFY(!(app + admin + report(m_server.adminLogin(), "shop:queue", "r.html")).contains("secret-of"));
        if (!m_server.admin().server().version.startsWith("6.")) {
            const QString narrow =
                report(m_server.addUser("narrow", "~shop:* +@all -flushall"), "shop:queue", "r.md");
            VERIFY_CONTAINS(
                narrow,
                "key: yes\n- May read unrelated keys: no\n- May run FLUSHALL: no\n- May run CONFIG SET: yes");
        }
    }
};

SCORELINE_TEST(ChecklistTest);

} // namespace scoreline

#include "checklist_test.moc"
