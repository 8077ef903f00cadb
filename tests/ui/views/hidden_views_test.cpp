#include "models/keys/patterns/queue_layout.h"
#include "models/training/practice/shop.h"
#include "tests/support/command_monitor.h"
#include "tests/ui/support/window_driver.h"
#include "ui/shell/workspace/workspace_widget.h"

namespace scoreline {

using namespace history;
using namespace training;
using namespace views;
using namespace shell;

/// What is out of sight asks the server nothing. The server's own MONITOR is the witness.
class HiddenViewsTest : public QObject {
    Q_OBJECT

    WorkspaceWidget& workspace() { return *m_user->window().findChild<WorkspaceWidget*>(); }

    bool isQuiet()
    {
        return m_user->window().isSettled() && workspace().overview().checkup().diagnosis() &&
               !workspace().overview().isLoading();
    }

    /// What the server hears during three samples of the history, which outlast the rest of most reads.
    QByteArrayList listen(const QByteArray& openKey)
    {
        const CommandMonitor monitor(m_server.adminLogin());
        const auto isSample = [&](const QByteArray& command) {
            return command.startsWith("MEMORY USAGE " + openKey + " SAMPLES " +
                                      QByteArray::number(membersSampledForMemory));
        };
        const QByteArrayList& heard = monitor.commands();
        if (!waitUntil([&] { return std::count_if(heard.begin(), heard.end(), isSample) >= 4; })) {
            qFatal("The history was not sampled.");
        }
        // What was on its way when the view went has arrived by the first sample.
        return {std::find_if(heard.begin(), heard.end(), isSample), heard.end()};
    }

    TestServer m_server;
    std::optional<WindowDriver> m_user;

private slots:
    void initTestCase()
    {
        Shop shop(m_server.adminLogin());
        shop.setPaused(true);
        must(shop.reset());
    }

    void init() { m_user.emplace(); }

    void cleanup() { m_user.reset(); }

    void viewsOnOtherTabsSendNothing()
    {
        m_user->open(m_server.adminLogin(), {.readOnly = false}, shop::orderIndex, "findings");
        AWAIT(isQuiet());
        const QHash<QString, QByteArray> keys{{"window", shop::limiterKey(shop::greedyUser)},
                                              // The overview reads the real queue all the time.
                                              {"jobs", shop::expiryIndex},
                                              {"sweep", shop::expiryIndex}};
        for (const ViewKind& kind : viewKinds()) {
            workspace().openKey(keys.value(kind.name, shop::orderIndex), kind.name);
            AWAIT(isQuiet());
        }
        // Findings reads nothing itself. After a second check, the next is minutes away.
        workspace().openKey(shop::orderIndex, "findings");
        AWAIT(isQuiet());
        m_user->click("checkAgain");
        AWAIT(isQuiet());

        QByteArrayList heard = withoutHeartbeatAndSamples(listen(shop::orderIndex), shop::scheduler);
        const QByteArray key = shop::orderIndex;
        heard.removeIf([&](const QByteArray& command) {
            const bool listsKeys = command.startsWith("SCAN ") && !command.contains("MATCH");
            const bool describesOpenKey = command.startsWith("ZRANGE " + key + " (") ||
                                          command.startsWith("TYPE ") ||
                                          command == QueueKeys(key).readMeta().arguments().join(' ');
            return listsKeys || describesOpenKey;
        });
        QCOMPARE(heard.join('\n'), "");
    }

    void aMinimisedWindowOnlySamplesAndCatchesUpAfterwards()
    {
        m_user->open(m_server.adminLogin(), {.readOnly = false}, shop::orderIndex, "timeline");
        AWAIT(isQuiet());
        m_user->window().showMinimized();
        AWAIT(isQuiet());
        m_server.run("ZADD", "arrived", 1, "m");
        QCOMPARE(withoutHeartbeatAndSamples(listen(shop::orderIndex), shop::scheduler).join('\n'), "");

        const CommandMonitor monitor(m_server.adminLogin());
        m_user->window().showNormal();
        AWAIT(m_user->keyRows().join(u'\n').contains("arrived"));
        AWAIT(monitor.commands().join('\n').contains(QByteArray("ZCOUNT ") + shop::orderIndex));
    }
};

SCORELINE_TEST(HiddenViewsTest);

} // namespace scoreline

#include "hidden_views_test.moc"
