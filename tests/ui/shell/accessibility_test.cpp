#include "models/training/labs/lab_file.h"
#include "models/training/practice/shop.h"
#include "tests/support/test_paths.h"
#include "tests/ui/support/access_kit.h"
#include "tests/ui/support/window_audit.h"
#include "ui/kit/widgets/banner.h"

#include <QAccessible>
#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QTabBar>
#include <QTreeView>

namespace scoreline {

using namespace training;
using namespace views;
using namespace shell;

/// Walks through the window at its smallest size, and audits each place. With SCORELINE_PICTURES set to a
/// folder, it also saves a picture of each, which SCORELINE_DARK makes dark.
class AccessibilityTest : public QObject {
    Q_OBJECT

    static constexpr QSize smallScreen{1024, 640};

    std::unique_ptr<WindowDriver> m_user;
    QStringList m_faults;

    /// A new widget is shown by an event, and each level of nested layouts asks the next one by another.
    static void layOut()
    {
        for (int level = 0; level < 8; ++level) {
            QCoreApplication::sendPostedEvents();
        }
    }

    enum class When { Settled, AtOnce };

    void audit(const QString& place, When when = When::Settled)
    {
        QWidget* dialog = QApplication::activeModalWidget();
        QWidget& shown = dialog != nullptr ? *dialog : m_user->window();
        shown.activateWindow();
        AWAIT(shown.isActiveWindow() &&
              (dialog != nullptr || when == When::AtOnce || m_user->window().isSettled()));
        layOut();
        if (qEnvironmentVariableIsSet("SCORELINE_PICTURES")) {
            QVERIFY(
                shown.grab().save(QDir(qEnvironmentVariable("SCORELINE_PICTURES")).filePath(place + ".png")));
        }
        QStringList faults = namingFaults(shown) + fittingFaults(shown);
        if (const QWidget* focused = shown.focusWidget();
            dialog != nullptr && (focused == nullptr || qobject_cast<const QLabel*>(focused) != nullptr)) {
            faults.append("No control has the focus.");
        }
        faults += tabFaults(shown);
        if (shown.size().boundedTo(smallScreen) != shown.size()) {
            faults.append(QStringLiteral("It needs %1×%2.").arg(shown.width()).arg(shown.height()));
        }
        for (const QString& fault : std::as_const(faults)) {
            m_faults.append(place + ": " + fault);
        }
    }

    /// Waits for a control of the dialog, audits the dialog and closes it.
    void auditDialog(const QString& place, const QString& control)
    {
        m_user->find(control);
        audit(place);
        QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape);
    }

    void auditTabs(const QString& place, const QString& tabBar)
    {
        const auto* tabs = m_user->find<QTabBar>(tabBar);
        for (int tab = tabs->count() - 1; tab >= 0; --tab) {
            m_user->clickTab(tabBar, tabs->tabText(tab));
            audit(place + u'-' + QString::number(tab + 1));
        }
    }

    void show(const QByteArray& key, const QString& view)
    {
        AWAIT(m_user->window().findChild<WorkspaceWidget*>() != nullptr);
        m_user->window().findChild<WorkspaceWidget*>()->openKey(key, view);
        QVERIFY(access::visit(*m_user, view));
    }

    void openShop(const QByteArray& key, const QString& view)
    {
        m_user->connections().openPractice();
        AWAIT(m_user->shows("views"));
        m_user->connections().source().shop()->setPaused(true);
        show(key, view);
    }

    QString description(const QString& name)
    {
        return QAccessible::queryAccessibleInterface(m_user->find(name))->text(QAccessible::Description);
    }

private slots:
    void initTestCase()
    {
        applyTheme(qEnvironmentVariableIsSet("SCORELINE_DARK") ? ThemeChoice::Dark : ThemeChoice::Light);
    }

    void init()
    {
        m_user = std::make_unique<WindowDriver>();
        m_user->window().resize(smallScreen);
    }

    void cleanup()
    {
        m_user.reset();
        for (const QString& fault : std::as_const(m_faults)) {
            qWarning("%s", qPrintable(fault));
        }
        QCOMPARE(std::exchange(m_faults, {}).size(), 0);
    }

    void theAuditFindsWhatIsWrong()
    {
        QWidget page;
        auto* last = new QPushButton("A label that is far too long", &page);
        auto* first = new QLineEdit(&page);
        auto* middle = new QPushButton("+", &page);
        auto* missed = new QPushButton("Missed", &page);
        first->setGeometry(0, 0, 100, 30);
        middle->setGeometry(0, 40, 100, 30);
        last->setGeometry(0, 80, 100, 30);
        missed->setGeometry(150, 0, 100, 30);
        missed->setFocusPolicy(Qt::NoFocus);
        QWidget::setTabOrder(last, middle);
        QWidget::setTabOrder(middle, first);
        middle->setStyleSheet("border: none; text-decoration: none;");
        page.resize(200, 120);
        page.show();
        AWAIT(page.isActiveWindow());
        const QString found = (namingFaults(page) + fittingFaults(page) + tabFaults(page)).join(u'\n');
        for (const char* fault : {"has no name", "needs a tool tip", "is cut off", "sticks out",
                                  "shows no focus", "comes after", "is not reached by Tab"}) {
            VERIFY_CONTAINS(found, fault);
        }
    }

    void everyView()
    {
        const QHash<QString, QByteArray> keys{{"window", shop::limiterKey(shop::greedyUser)},
                                              {"jobs", shop::scheduler},
                                              {"sweep", shop::expiryIndex}};
        openShop(shop::orderIndex, "timeline");
        for (const ViewKind& kind : viewKinds()) {
            show(keys.value(kind.name, shop::orderIndex), kind.name);
            audit(kind.name);
        }
        show(keys["window"], "window");
        auditTabs("window", "windowPanes");
    }

    void everyStepOfAMigration()
    {
        openShop(shop::orderIndex, "migrate");
        AWAIT_TEXT(m_user->text("match"), "✓");
        m_user->click("previewBackfill");
        audit("migrate-1");
        m_user->click("backfill");
        m_user->find("confirm");
        audit("migrate-question");
        m_user->click("confirm");
        AWAIT_TEXT(m_user->text("notice"), "Backfilled.");
        const QStringList starts{"compare", "dualWrites", "previewSwap", "step5"};
        for (qsizetype step = 2; step <= 5; ++step) {
            m_user->click("step" + QString::number(step));
            m_user->click(starts[step - 2]);
            audit("migrate-" + QString::number(step));
        }
        m_user->click("step1");
        QTest::keyClick(m_user->find("source"), Qt::Key_Down);
        audit("migrate-rankings");
    }

    void thePanels()
    {
        openShop(shop::orderIndex, "timeline");
        m_user->clickRow("members", 1);
        m_user->find("editMember");
        auditTabs("panel", "bottomTabs");
        m_user->click("labs");
        audit("labs");
        m_user->window().openLab(must(findLab("atomic-limiter")));
        AWAIT_TEXT(m_user->text("labPlace"), "Step 1 of");
        audit("lab-step");
    }

    void theHelp()
    {
        openShop(shop::orderIndex, "timeline");
        m_user->click("openPalette");
        m_faults += namingFaults(*m_user->find("palette")) + fittingFaults(*m_user->find("palette"));
        m_user->enter("paletteInput", "about");
        auditDialog("about", "closeAbout");
        m_user->click("openPalette");
        m_user->enter("paletteInput", "manual");
        QWidget* manual = m_user->find("manualText")->window();
        AWAIT(manual->isActiveWindow());
        layOut();
        m_faults += namingFaults(*manual) + fittingFaults(*manual);
        // Tab goes through the page's links first.
        for (int link = 0; link < 100 && m_user->find("manualText")->hasFocus(); ++link) {
            QTest::keyClick(m_user->find("manualText"), Qt::Key_Tab);
        }
        QVERIFY(m_user->find("manualContents")->hasFocus());
    }

    void theDialogs()
    {
        openShop(shop::orderIndex, "timeline");
        m_user->choose("server", "Connections");
        auditTabs("connection", "connectionPages");
        m_user->click("importProfiles");
        m_user->chooseFile(sourcePath("tests/fixtures/connections/tiny.zip"));
        AWAIT(m_user->shows("importChosen") && m_user->find("importChosen")->isEnabled());
        auditDialog("import", "importChosen");
        m_user->click("cancel");

        const QList<std::array<const char*, 3>> opened{{"login", "Minimal ACL rules", "copyRules"},
                                                       {"clock", "Set the clock manually", "setNow"},
                                                       {"keyMeaning", "Describe", "describe"},
                                                       {"edit", "Add a member", "saveMember"},
                                                       {"edit", "Set the TTL", "saveTtl"}};
        for (const auto& [chip, entry, control] : opened) {
            m_user->choose(chip, entry);
            auditDialog(control, control);
        }
        m_user->clickRow("members", 1);
        m_user->find("editMember");
        auto* rows = m_user->find("members")->findChild<QTreeView*>();
        rows->activateWindow();
        rows->setFocus();
        AWAIT(rows->hasFocus());
        QTest::keyClick(rows, Qt::Key_Delete);
        auditDialog("change", "applyChange");
        show(shop::scheduler, "jobs");
        m_user->click("enqueue");
        auditDialog("enqueue", "submitJob");
        show(shop::expiryIndex, "sweep");
        m_user->click("sweep");
        auditDialog("sweep-question", "confirmSweep");
    }

    void emptyDeniedAndDisconnected()
    {
        TestServer server;
        const Login login = server.addUser("app", "~shop:* +@read +@connection");
        m_user->connections().openProfile({.name = "Shop", .endpoint = login.endpoint},
                                          {.secrets = secretsOf(login)});
        AWAIT_TEXT(m_user->text("banner"), "No queue or sorted set");
        audit("no-keys");
        for (const ViewKind& kind : viewKinds()) {
            show("shop:empty", kind.name);
            audit("empty-" + kind.name);
        }
        server.run("ACL", "SETUSER", "app", "-zcount");
        server.run("ZADD", "shop:orders", 1'797'757'200'000, "order:1");
        show("shop:orders", "timeline");
        AWAIT_TEXT(m_user->text("banner"), "is not allowed to run ZCOUNT");
        QCOMPARE(m_user->canvas().scene().lanes.first()->subtitle(), "unknown");
        audit("denied-command");
        m_user->window().findChild<WorkspaceWidget*>()->openKey("other:secret");
        AWAIT_TEXT(m_user->text("statePanel"), "Access denied");
        audit("denied-key");
        server.run("ACL", "SETUSER", "app", "+zcount");
        m_user->click("firstWayOn");
        show("shop:orders", "timeline");
        server.process().stop();
        AWAIT_TEXT(m_user->text("caveat"), "Disconnected");
        QCOMPARE(QAccessible::queryAccessibleInterface(m_user->find("caveat"))->role(),
                 QAccessible::Notification);
        audit("disconnected");
        m_user->window().findChild<WorkspaceWidget*>()->openKey("shop:other");
        AWAIT_TEXT(m_user->text("statePanel"), "No connection");
        audit("no-connection");
    }

    void whileTheServerHasNotAnswered()
    {
        TestServer server;
        server.run("ZADD", "shop:orders", 1'797'757'200'000, "order:1");
        std::optional<Freeze> freeze(std::in_place, server);
        m_user->open(server.adminLogin(), {}, "shop:orders", "timeline");
        AWAIT_TEXT(m_user->text("statePanel"), "Connecting to");
        audit("loading-connection", When::AtOnce);
        for (const ViewKind& kind : viewKinds()) {
            freeze.reset();
            show("shop:orders", kind.name == "timeline" ? "history" : "timeline");
            freeze.emplace(server);
            m_user->window().findChild<WorkspaceWidget*>()->showView(kind.name);
            audit("loading-" + kind.name, When::AtOnce);
        }
        m_user->window().findChild<WorkspaceWidget*>()->openKey("shop:other");
        AWAIT_TEXT(m_user->text("statePanel"), "Reading…");
        audit("loading-key", When::AtOnce);
    }

    void newsIsAnnouncedAndRunningFiguresAreNot()
    {
        QWidget page;
        auto* answer = new Banner(Banner::Kind::Answer, &page);
        auto* notice = new Banner(Banner::Kind::Notice, &page);
        page.show();
        QCOMPARE(QAccessible::queryAccessibleInterface(notice)->role(), QAccessible::Notification);
        QVERIFY(QAccessible::queryAccessibleInterface(answer)->role() != QAccessible::Notification);
        // Qt itself announces a notice that appears, and sends no events unless a screen reader runs.
        QStringList announced;
        for (const Banner* banner : {answer, notice}) {
            connect(banner, &Banner::messageReplaced, this,
                    [&, banner] { announced.append(banner->accessibleName()); });
        }
        answer->showMessage(Tone::Neutral, "Two members.");
        notice->showMessage(Tone::Neutral, "At 1.", {}, Action::stop([] {}));
        notice->showMessage(Tone::Neutral, "At 2.", {}, Action::stop([] {}));
        notice->showMessage(Tone::Good, "Exported.");
        notice->showMessage(Tone::Good, "Exported.");
        notice->showMessage(Tone::Good, "Removed a.", {}, Action::undo([] {}));
        notice->showMessage(Tone::Good, "Removed b.", {}, Action::undo([] {}));
        QCOMPARE(announced, (QStringList{"Exported.", "Removed a.", "Removed b."}));
    }

    void picturesSayWhatTheyShow()
    {
        TestServer server;
        server.run("ZADD", "shop:scores", 10, "ann", 20, "bob", 30, "cy");
        m_user->open(server.adminLogin(), {}, "shop:scores");
        AWAIT_TEXT(description("canvas"), ": 3, 3 in view.");
        m_user->canvas().showRange({15, 25});
        AWAIT_TEXT(description("canvas"), ": 3, 1 in view.");
        VERIFY_CONTAINS(description("canvas"), "From 15 to 25.");
        m_user->clickRow("members", 1);
        AWAIT_TEXT(description("canvas"), "Selected member: bob at 20.");
        server.run("ZADD", "shop:scores", 40, "di");
        m_user->clickTab("views", "History");
        AWAIT_TEXT(description("membersChart"), "highest 4.");
    }
};

SCORELINE_TEST(AccessibilityTest);

} // namespace scoreline

#include "accessibility_test.moc"
