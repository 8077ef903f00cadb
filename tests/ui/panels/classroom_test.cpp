#include "tests/support/test_registry.h"
#include "tests/ui/support/shell_kit.h"
#include "tests/ui/support/student.h"
#include "tests/ui/support/window_audit.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/shell/window/window_settings.h"
#include "ui/shell/window/zoom.h"
#include "ui/shell/workspace/workspace_widget.h"
#include "ui/views/history/history_charts.h"

#include <QDesktopServices>
#include <QDir>
#include <QTextBrowser>

namespace scoreline {

using namespace training;

class ClassroomTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Student> m_user;
    QList<QUrl> m_opened;

    WorkspaceWidget& workspace() { return *m_user->window().findChild<WorkspaceWidget*>(); }

    void openShop()
    {
        m_user->connections().openPractice();
        AWAIT_TEXT(m_user->text("banner"), "overdue");
    }

    void checkDayOfHistory(const QByteArray& key)
    {
        workspace().openKey(key, "history");
        AWAIT_TEXT(m_user->text("simulationNote"), "is simulated");
        const auto* charts = m_user->find<views::HistoryCharts>("charts");
        AWAIT(charts->shownPeriods().size() > 100 && m_user->find<QPushButton>("span1d")->isChecked());
        QCOMPARE(charts->shownMarks().first().kind, "simulation");
    }

public slots:
    void openLink(const QUrl& url) { m_opened.append(url); }

private slots:
    void init()
    {
        m_user = std::make_unique<Student>();
        m_user->window().resize(1366, 768);
    }

    void cleanup()
    {
        Zoom::instance().setPercent(100);
        m_user.reset();
    }

    void firstStartSaysWhatTheShopIsAndOffersThreeWays()
    {
        m_user->window().welcome();
        openShop();
        VERIFY_CONTAINS(m_user->text("welcomeText"), "made up");
        QCOMPARE(fittingFaults(m_user->window()), QStringList());
        m_user->click("welcomeDemo");
        QVERIFY(!m_user->shows("welcome") && WindowSettings().wasWelcomed());
        VERIFY_CONTAINS(m_user->text("server"), "simulated shop");

        m_user->window().welcome();
        m_user->click("welcomeConnect");
        QTest::keyClick(m_user->find("url")->window(), Qt::Key_Escape);
        m_user->window().welcome();
        m_user->click("welcomeLab");
        AWAIT_TEXT(m_user->text("labPlace"), "Lab 1 of 19 · Step 1");
    }

    void shopHasASimulatedDayThatOutlastsALab()
    {
        openShop();
        for (const QByteArray& key :
             Names{shop::scheduler, shop::orderIndex, shop::limiterKey(3), shop::expiryIndex}) {
            checkDayOfHistory(key);
        }
        workspace().showView("look-back");
        AWAIT_TEXT(m_user->text("banner"), "ago, it held 7,");
        workspace().showView("capacity");
        AWAIT_TEXT(m_user->text("banner"), "It has grown");

        const std::optional<Instant> until = m_user->connections().source().simulatedUntil();
        m_user->click("labs");
        m_user->click("lab:limiter-mechanics");
        AWAIT(m_user->shows("labPlace") && m_user->waitUntilIdle());
        m_user->click("labClose");
        AWAIT_EQUAL(m_user->text("keyName"), shop::scheduler);
        checkDayOfHistory(shop::expiryIndex);
        QVERIFY(until && until == m_user->connections().source().simulatedUntil());
    }

    void zoomScalesTheWholeWindowAndIsRemembered()
    {
        openShop();
        const double ratio = m_user->window().devicePixelRatio();
        press(*m_user, Qt::CTRL | Qt::Key_Minus);
        press(*m_user, Qt::CTRL | Qt::Key_Minus);
        AWAIT_EQUAL(m_user->text("zoom"), "Zoom 80%");
        QCOMPARE(qRound(100 * m_user->canvas().devicePixelRatio() / ratio), 80);
        AWAIT_EQUAL(m_user->window().height(), 960);
        QCOMPARE(WindowSettings().zoom(), 80);
        press(*m_user, Qt::CTRL | Qt::Key_Plus);
        QCOMPARE(WindowSettings().zoom(), 90);
        press(*m_user, Qt::CTRL | Qt::Key_0);
        AWAIT_EQUAL(m_user->window().size(), QSize(1366, 768));
        QVERIFY(!m_user->shows("zoom"));

        // A window must still fit the screen, which is small without a display.
        Zoom::instance().setPercent(10'000);
        QCOMPARE(Zoom::instance().percent(), 100);
    }

    void ownLabsAreListedInOrderWithBoldTextAndLinks()
    {
        const QDir folder(m_user->home() + "/week 1");
        QVERIFY(folder.mkpath("."));
        const QByteArray lab =
            QByteArray("{'format': 2, 'name': 'NAME', 'title': 'R&D NAME', 'prefix': 'course:x:', 'steps': "
                       "[{'title': 'T', 'text': '[Slides](https://example.invalid/a) are **here**.'}]}")
                .replace('\'', '"');
        writeFile(folder.filePath("10.json"), QByteArray(lab).replace("NAME", "late"));
        writeFile(folder.filePath("9.json"), QByteArray(lab).replace("NAME", "early"));
        writeFile(folder.filePath("bad.json"), "{");
        openShop();
        m_user->click("labs");
        m_user->choose("labClass", "List a folder of labs");
        m_user->chooseFile("week 1");
        AWAIT_EQUAL(m_user->text("lab:file:late"), "2. R&D late");
        VERIFY_CONTAINS(m_user->text("labFolderProblems"), "bad.json");
        AWAIT_EQUAL(must(loadLabProgress()).labFolder, folder.path());

        // The practice server does not reach the prefix, and the file changes after it was listed.
        writeFile(folder.filePath("9.json"),
                  QByteArray(lab).replace("NAME", "early").replace("Slides", "Notes"));
        m_user->click("lab:file:early");
        AWAIT_EQUAL(m_user->text("labText"), "Notes are here.");
        auto* text = m_user->find<QTextBrowser>("labText");
        QCOMPARE(text->document()->find("here").charFormat().fontWeight(), QFont::Bold);
        QDesktopServices::setUrlHandler("https", this, "openLink");
        QTest::mouseClick(text->viewport(), Qt::LeftButton, {}, {12, 8});
        QDesktopServices::unsetUrlHandler("https");
        QCOMPARE(m_opened, QList<QUrl>{QUrl("https://example.invalid/a")});
        // Passing the last step is enough.
        QVERIFY(m_user->waitUntilIdle());
        m_user->click("labLeave");
        AWAIT_TEXT(m_user->text("labNews"), "1 of 21 labs are done");
    }

    void progressIsHandedInAndTheComputerIsReset()
    {
        QVERIFY(QDir(m_user->home()).mkpath("class"));
        openShop();
        m_user->send("SET atlasmart:mine 1");
        m_user->click("labs");
        m_user->click("lab:limiter-mechanics");
        AWAIT(m_user->shows("labPlace"));
        m_user->doSteps(1);
        m_user->click("labHint");
        m_user->click("labLeave");
        m_user->choose("labClass", "Export my progress");
        m_user->click("exportProgress");
        AWAIT_TEXT(m_user->text("notice"), "The name must have");
        QCOMPARE(fileNameFor("progress", "李 Zoë/..", "json"), "progress-李-Zoë-.json");
        m_user->enter("studentName", "<b>=Ada</b>");
        m_user->chooseFile("class/ada.json");
        AWAIT_TEXT(m_user->text("labNews"), "ada.json");

        m_user->choose("labClass", "Open the class's progress");
        m_user->chooseFile("class");
        AWAIT_TEXT(m_user->text("classAnswer"), "1 stopped at step 2 of “How a sliding window counts”");
        AWAIT_EQUAL(m_user->column("students", 0), QStringList{"<b>=Ada</b>"});
        QCOMPARE(m_user->column("students", 2), QStringList{"step 2 of 5"});
        AWAIT_EQUAL(m_user->column("hardSteps", 4), QStringList{"1"});
        m_user->click("saveClass");
        const QString table = m_user->chooseFile("class.csv");
        AWAIT_TEXT(m_user->text("classNotice"), "Saved");
        QVERIFY(contentOf(table).contains("\n<b>=Ada</b>,"));
        m_user->click("closeClass");

        m_user->choose("labClass", "Reset for the next class");
        m_user->click("resetClass");
        AWAIT(m_user->shows("welcome"));
        QCOMPARE(m_user->text("labMark:limiter-mechanics"), "");
        const LabProgress progress = must(loadLabProgress());
        QVERIFY(progress.labStates.isEmpty() && progress.student.isEmpty());
        m_user->send("EXISTS atlasmart:mine");
        VERIFY_CONTAINS(m_user->transcript(), "(integer) 0");
    }
};

SCORELINE_TEST(ClassroomTest);

} // namespace scoreline

#include "classroom_test.moc"
