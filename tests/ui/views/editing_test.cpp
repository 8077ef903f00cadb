#include "models/base/values/time_text.h"
#include "models/keys/patterns/pattern_file.h"
#include "tests/support/checks.h"
#include "tests/ui/support/window_driver.h"
#include "ui/views/edits/change_dialog.h"

#include <QTreeView>

namespace scoreline {

using namespace views;
using namespace shell;

/// Describing, searching and changing a set from the Timeline tab.
class EditingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    void open(const QByteArray& key)
    {
        m_user->open(m_server->adminLogin(), {.readOnly = false}, key, "timeline");
        AWAIT(m_user->window().isSettled() && m_user->shows("members"));
    }

    QStringList laneTitles()
    {
        QStringList titles;
        for (const Lane* lane : m_user->canvas().scene().lanes) {
            titles.append(lane->title() + u' ' + lane->subtitle());
        }
        return titles;
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_server->run("ZADD", "k", 10, "a", 20, "b", 30, "c");
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void reversedOrderRemovesTheRowThatWasChosen()
    {
        open("k");
        m_user->click("highestFirst");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"c", "b", "a"});
        m_user->clickRow("members", 0);
        m_user->click("removeMember");
        AWAIT_TEXT(m_user->text("notice"), "Remove c: 1 removed.");
        QCOMPARE(m_server->members("k"), (Names{"a", "b"}));
        m_user->click("noticeAction");
        m_user->click("applyChange");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"c", "b", "a"});
    }

    void anEditorThatWasOvertakenReportsTheConflict()
    {
        open("k");
        m_user->clickRow("members", 1);
        m_user->click("editMember");
        m_server->run("ZADD", "k", 25, "b");
        m_user->enter("memberScore", "21");
        AWAIT_TEXT(m_user->text("notice"), "b has been changed or removed since it was read.");
        QCOMPARE(m_server->run("ZSCORE", "k", "b").bytes, "25");
    }

    void aPreviewTellsJsonJobsApart()
    {
        m_server->run("ZADD", "mail", 1, "{\"args\":[],\"class\":\"Mailer\",\"jid\":\"77\"}");
        open("mail");
        m_user->clickRow("members", 0);
        AWAIT_TEXT(m_user->text("inspector"), "Rank: 0");
        auto* rows = m_user->find("members")->findChild<QTreeView*>();
        rows->setFocus();
        QTest::keyClick(rows, Qt::Key_Delete);
        AWAIT_TEXT(m_user->column("changes", 0).value(0), "Mailer 77 · {");
    }

    void removesSeveralRowsAfterAPreview()
    {
        open("k");
        m_user->clickRow("members", 2);
        auto* rows = m_user->find("members")->findChild<QTreeView*>();
        QTest::mouseClick(rows->viewport(), Qt::LeftButton, Qt::ControlModifier, {40, 5});
        AWAIT_TEXT(m_user->text("inspector"), "2 members selected\nc\na");
        VERIFY_CONTAINS(m_user->text("inspector"), "only rows that have been on screen");
        m_server->run("ZADD", "k", 5, "first");
        AWAIT_EQUAL(m_user->column("members", 1).value(0), "first");
        QTest::keyClick(rows, Qt::Key_Delete);
        AWAIT_EQUAL(m_user->column("changes", 0), QStringList{"a", "c"});
        QCOMPARE(m_server->members("k").size(), 4);
        m_user->click("applyChange");
        AWAIT_TEXT(m_user->text("notice"), "Remove 2 members: 2 removed.");
        QCOMPARE(m_server->members("k"), (Names{"first", "b"}));
        AWAIT_TEXT(m_user->text("inspector"), "About this key");
        m_user->click("noticeAction");
        m_user->click("applyChange");
        AWAIT_EQUAL(m_server->members("k"), Names{"first", "a", "b", "c"});
    }

    void stopEndsARemovalAfterTheBatchThatIsOnItsWay()
    {
        m_server->run("EVAL", "for at = 1, 1197 do redis.call('ZADD', KEYS[1], 20, at) end", 1, "k");
        open("k");
        QTest::mousePress(&m_user->canvas(), Qt::LeftButton, {}, m_user->pointAt(15));
        QTest::mouseMove(&m_user->canvas(), m_user->pointAt(25));
        QTest::mouseRelease(&m_user->canvas(), Qt::LeftButton, {}, m_user->pointAt(25));
        m_user->choose("edit", "Remove");
        m_user->find("applyChange");
        m_server->run("CLIENT", "PAUSE", 20'000, "WRITE");
        m_user->click("applyChange");
        AWAIT(m_server->run("INFO", "clients").bytes.contains("blocked_clients:1"));
        QVERIFY(!m_user->shows("cancel"));
        m_user->click("stop");
        m_server->run("CLIENT", "UNPAUSE");
        AWAIT_TEXT(m_user->text("notice"), "500 removed");
        QCOMPARE(m_server->run("ZCARD", "k").integer, 700);
    }

    void theEditorShowsLocalTimeAndIgnoresNoChange()
    {
        const auto restore = qScopeGuard([zone = qgetenv("TZ")] {
            setDisplayZone(Zone::Utc);
            qputenv("TZ", zone);
        });
        qputenv("TZ", "Europe/Berlin");
        setDisplayZone(Zone::Local);
        m_server->run("ZADD", "times", 1'797'757'200, "a");
        open("times");
        m_user->clickRow("members", 0);
        m_user->click("editMember");
        QCOMPARE(m_user->text("memberScore"), "2026-12-20T10:00:00.000+01:00");
        m_user->click("saveMember");
        AWAIT(m_user->shows("editMember"));
        m_user->click("editMember");
        m_user->enter("memberScore", "2026-12-20T10:00:00+01:00");
        QVERIFY(m_user->shows("editMember") && !m_user->shows("notice"));
    }

    void aSearchGoesOnPastItsFirstMatches()
    {
        m_server->run("EVAL", "for n = 1, 3500 do redis.call('ZADD', KEYS[1], n, 'w' .. n) end", 1, "words");
        open("words");
        m_user->enter("goTo", "w*");
        AWAIT_TEXT(m_user->text("listNote"), "matches in part of the set.");
        while (m_user->shows("searchOn")) {
            m_user->click("searchOn");
            AWAIT(!m_user->shows("stopSearch"));
        }
        QCOMPARE(m_user->text("listNote"), "3,500 matches in the whole set.");
        m_user->click("highestFirst");
        AWAIT_EQUAL(m_user->column("members", 1).first(2), QStringList{"w3500", "w3499"});
        m_server->run("ZADD", "words", 0, "w3500");
        m_server->run("ZREM", "words", "w3499");
        AWAIT_EQUAL(m_user->column("members", 1).value(0), "w3498");
        QCOMPARE(m_user->text("listNote"), "3,499 matches in the whole set.");
    }

    void addsAndRenames()
    {
        open("k");
        m_user->choose("edit", "Add a member");
        m_user->type("memberName", "big");
        m_user->enter("memberScore", "9007199254740993");
        AWAIT_TEXT(m_user->text("notice"), "Redis will store 9007199254740992");
        m_user->click("noticeAction");
        AWAIT_TEXT(m_user->text("inspector"), "Score: 9007199254740992");
        m_user->click("editMember");
        m_user->enter("memberName", "large");
        AWAIT_EQUAL(m_server->members("k"), Names{"a", "b", "c", "large"});
    }

    void setsAndShowsTheTtl()
    {
        open("k");
        VERIFY_CONTAINS(m_user->text("inspector"), "TTL: none");
        m_user->choose("edit", "Set the TTL");
        m_user->enter("ttl", "20d12h");
        AWAIT_TEXT(m_user->text("inspector"), "TTL: 20 d");
    }

    void draggingTheChosenMarkRescoresIt()
    {
        open("k");
        m_user->clickRow("members", 0);
        AWAIT(m_user->canvas().scene().focus.has_value());
        const QPoint mark = m_user->canvas().scene().placeOf(*m_user->canvas().scene().focus).toPoint();
        const QPoint target(m_user->pointAt(25).x(), mark.y());
        QTest::mousePress(&m_user->canvas(), Qt::LeftButton, {}, mark);
        QTest::mouseMove(&m_user->canvas(), target);
        QTest::mouseRelease(&m_user->canvas(), Qt::LeftButton, {}, target);
        AWAIT_EQUAL(m_server->members("k"), Names{"b", "a", "c"});
        QVERIFY(std::abs(m_server->run("ZSCORE", "k", "a").score().value() - 25) < 0.2);
    }

    void aDatesDigitsAreNoScoreAmongTimes()
    {
        m_server->run("ZADD", "times", 1'797'757'200, "a");
        open("times");
        m_user->clickRow("members", 0);
        m_user->click("editMember");
        m_user->enter("memberScore", "20270101");
        AWAIT_TEXT(m_user->text("notice"), "write 2027-01-01");
        QCOMPARE(m_server->run("ZSCORE", "times", "a").score(), 1'797'757'200);
    }

    void aChangeTooLargeToUndoIsNotTheDefault()
    {
        open("k");
        Session& session = *m_user->connections().session();
        UndoJournal journal(inMemory, "server");
        for (const qint64 bytes : {maxChangeBytes, maxChangeBytes + 1}) {
            const ChangePlan plan{.key = "k", .counts = {.updated = 3}, .journalBytes = bytes};
            const ChangeDialog dialog(nullptr, session, journal, plan, ScoreCodec(Unit::Plain), {});
            QCOMPARE(dialog.findChild<QPushButton*>("applyChange")->isDefault(), bytes == maxChangeBytes);
        }
    }

    void deleteOnThePicturePreviewsTheSelectedRange()
    {
        open("k");
        m_user->enter("goTo", "from -inf to +inf");
        AWAIT(m_user->canvas().scene().selection.has_value());
        m_user->canvas().setFocus();
        QTest::keyClick(&m_user->canvas(), Qt::Key_Delete);
        AWAIT_EQUAL(m_user->text("counts"), "3 to remove.");
    }

    void searchesByGlobAndBrowsesEqualScoresByPrefix()
    {
        m_server->run("EVAL", "for n = 10000, 59999 do redis.call('ZADD', KEYS[1], 0, 'w' .. n) end", 1,
                      "words");
        open("words");
        m_user->enter("goTo", "w2?777");
        AWAIT_EQUAL(m_user->text("listNote"), "10 matches in the whole set.");
        QCOMPARE(m_user->column("members", 1).first(2), (QStringList{"w20777", "w21777"}));
        m_user->enter("goTo", "w345");
        AWAIT_EQUAL(m_user->column("members", 1).value(0), "w34500");
        QCOMPARE(m_user->column("members", 0).value(0), "24,500");
    }

    void aTypedRangeRemovesOnlyWhatWasPreviewed()
    {
        const qint64 nine = 1'797'757'200;
        m_server->run("ZADD", "times", nine - 1, "early", nine, "a", nine + 1800, "b", nine + 3600, "c",
                      nine + 3601, "late");
        open("times");
        m_user->enter("goTo", "from 2026-12-20T09:00Z to 10:00");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"a", "b", "c"});
        m_user->choose("edit", "Remove the selected range");
        AWAIT_EQUAL(m_user->text("counts"), "3 to remove.");
        m_server->run("ZADD", "times", nine + 5, "new", nine + 6, "b");
        m_user->click("applyChange");
        AWAIT_TEXT(m_user->text("notice"), "2 removed, 1 skipped");
        QCOMPARE(m_server->members("times"), (Names{"early", "new", "b", "late"}));
    }

    void aLibrarysOtherSetsAndPinnedKeysComeAsLanes()
    {
        m_server->loadFixture("bullmq.resp");
        m_server->run("ZADD", "mine", 1'797'757'200, "a");
        open("bull:emails:delayed");
        QCOMPARE(m_user->text("keyMeaning"), "bullmq · Job queue · scores are milliseconds × 4096");
        AWAIT_EQUAL(laneTitles(), QStringList{"Members 14", "completed 6", "failed 6"});
        m_user->clickKey("mine");
        m_user->choose("picture", "Pin this key");
        m_user->clickKey("failed");
        AWAIT_EQUAL(laneTitles(), QStringList{"Members 6", "mine 1", "delayed 14", "completed 6"});
    }

    void aDescriptionOfAGlobIsRememberedAndShared()
    {
        m_server->run("ZADD", "shop:a", 1, "order:1");
        m_server->run("ZADD", "shop:b", 1, "order:2");
        m_server->run("SET", "orders:2", "paid");
        open("shop:a");
        m_user->choose("keyMeaning", "Describe");
        m_user->type("key", "shop:*");
        m_user->type("member", "order:*");
        m_user->enter("record", "orders");
        VERIFY_CONTAINS(m_user->text("notice"), "needs exactly one *");
        m_user->type("record", "orders:*");
        m_user->click("savePatterns");
        const QString file = m_user->chooseFile("team.json");
        AWAIT_TEXT(m_user->text("notice"), "Saved 1 pattern");
        QCOMPARE(must(readJsonFile(file, patternFormat)).first().records.value().recordsText(), "orders:*");
        m_user->click("describe");
        m_user->clickKey("b");
        m_user->clickRow("members", 0);
        AWAIT_TEXT(m_user->text("inspector"), "paid");
        m_user->choose("keyMeaning", "Describe");
        m_user->click("forget");
        AWAIT(!m_user->text("inspector").contains("orders:2"));
        QCOMPARE(must(readJsonFile(m_user->home() + "/config/scoreline/patterns.json", patternFormat)).size(),
                 0);
        m_user->choose("keyMeaning", "Describe");
        QVERIFY(m_user->shows("describe") && !m_user->shows("forget"));
    }
};

SCORELINE_TEST(EditingTest);

} // namespace scoreline

#include "editing_test.moc"
