#include "tests/support/checks.h"
#include "tests/ui/support/shell_kit.h"
#include "ui/shell/workspace/workspace_widget.h"
#include "ui/views/timeline/timeline_view.h"

#include <QImage>

namespace scoreline {

using namespace views;
using namespace shell;

/// Importing and exporting a set's members, and saving its picture.
class ImportExportTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    void open(const QByteArray& key)
    {
        m_user->open(m_server->adminLogin(), {.readOnly = false}, key, "timeline");
        AWAIT(m_user->window().isSettled() && m_user->shows("members"));
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_server->run("ZADD", "k", 10, "a", 20, "b", 30, "c");
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void exportsAndImports()
    {
        open("k");
        m_user->choose("edit", "Export");
        m_user->chooseFile("members.csv");
        AWAIT_TEXT(m_user->text("notice"), "Exported 3 members");
        m_server->run("ZREM", "k", "a");
        m_server->run("ZADD", "k", 99, "b");
        m_user->choose("edit", "Import");
        m_user->chooseFile("members.csv");
        AWAIT_TEXT(m_user->text("counts"), "1 to add, 1 to update, 1 to skip");
        QCOMPARE(m_server->members("k"), (Names{"c", "b"}));
        m_user->click("applyChange");
        AWAIT_EQUAL(m_server->members("k"), Names{"a", "b", "c"});
    }

    void anExportIsPrivateAndReplacesNoArchive()
    {
        const QByteArray archive = R"({"kind":"scoreline-archive","format":1})";
        open("k");
        m_user->choose("edit", "Export");
        const QString exported = m_user->chooseFile("members.csv");
        AWAIT_TEXT(m_user->text("notice"), "Exported 3 members");
        QVERIFY(!QFile::permissions(exported).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));

        // The archive appears after the dialog, which would ask about a file that exists.
        m_user->choose("edit", "Export");
        const QString path = writeFile(m_user->chooseFile("swept.jsonl"), archive);
        AWAIT_TEXT(m_user->text("notice"), "is an archive");
        QCOMPARE(contentOf(path), archive);
    }

    void anExportOfAKeyThatGoesWritesNoFile()
    {
        m_server->run("EVAL", "for n = 1, 100000 do redis.call('ZADD', 'k', n, n) end", 0);
        open("k");
        m_user->choose("edit", "Export");
        // The key goes as the first batch ends.
        connect(
            &m_user->window().findChild<TimelineView*>()->runner(), &OperationRunner::advanced, this,
            [this] { m_server->run("RENAME", "k", "elsewhere"); }, Qt::SingleShotConnection);
        const QString path = m_user->chooseFile("members.csv");
        AWAIT_TEXT(m_user->text("notice"), "was deleted, replaced or mostly emptied");
        QVERIFY(!QFile::exists(path));
    }

    void theFileMenuExportsAndImportsFromAnyView()
    {
        open("k");
        m_user->clickTab("views", "History");
        runByPalette(*m_user, "export members");
        m_user->chooseFile("members.jsonl");
        AWAIT_TEXT(m_user->text("notice"), "Exported 3 members");
        m_server->run("ZREM", "k", "a");
        m_user->clickTab("views", "Health");
        m_user->window().activateWindow();
        AWAIT(m_user->window().isActiveWindow());
        runByPalette(*m_user, "import members");
        m_user->chooseFile("members.jsonl");
        m_user->click("applyChange");
        AWAIT_EQUAL(m_server->members("k"), Names{"a", "b", "c"});
    }

    void aNewKeyHasNothingToExportAndPreviewsAnImportInItsUnit()
    {
        QFile file(m_user->home() + "/seconds.csv");
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write("member,score\na,1797757200\n") > 0);
        file.close();
        m_user->open(m_server->adminLogin(), {.readOnly = false}, "copy", "timeline");
        AWAIT(m_user->window().isSettled() && m_user->shows("edit"));
        runByPalette(*m_user, "export members");
        AWAIT_TEXT(m_user->text("notice"), "nothing to export");
        m_user->choose("edit", "Import");
        m_user->chooseFile("seconds.csv");
        AWAIT_TEXT(m_user->column("changes", 2).value(0), "2026-12-20 09:00:00");
        m_user->click("applyChange");
        AWAIT_TEXT(m_user->column("members", 2).value(0), "2026-12-20");
        VERIFY_CONTAINS(m_user->text("notice"), "1 added");

        m_user->window().findChild<WorkspaceWidget*>()->openKey("leaderboard", "timeline");
        AWAIT(m_user->window().isSettled() && m_user->shows("edit"));
        m_user->choose("edit", "Import");
        m_user->chooseFile("seconds.csv");
        AWAIT_TEXT(m_user->column("changes", 2).value(0).remove(u','), "1797757200");
    }

    void anImportIsDroppedWhenAnotherKeyIsOpenedFirst()
    {
        QFile file(m_user->home() + "/late.csv");
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write("member,score\nz,40\n") > 0);
        file.close();
        open("k");
        m_user->choose("edit", "Import");
        m_user->chooseFile("late.csv");
        m_user->window().findChild<WorkspaceWidget*>()->openKey("other", "timeline");
        AWAIT_TEXT(m_user->text("notice"), "Nothing was imported into k");
        QVERIFY(!m_user->shows("applyChange"));
    }

    void savesThePicture()
    {
        open("k");
        m_user->choose("picture", "Save as");
        // The notice that follows takes room from the canvas.
        const QSize withTitle = m_user->window().findChild<TimelineCanvas*>()->size() + QSize(0, 32);
        const QString png = m_user->chooseFile("k.png");
        AWAIT_TEXT(m_user->text("notice"), "Saved");
        QCOMPARE(QImage(png).size(), withTitle * 2);
        m_user->choose("picture", "Save as");
        const QString svg = m_user->chooseFile("k.svg");
        AWAIT(contentOf(svg).contains(">Members</text>"));
        VERIFY_CONTAINS(contentOf(svg), ">k, as of 20");
    }
};

SCORELINE_TEST(ImportExportTest);

} // namespace scoreline

#include "import_export_test.moc"
