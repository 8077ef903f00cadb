#pragma once

#include "app/secrets/system_keychain.h"
#include "tests/support/checks.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/shell/window/main_window.h"

class QTreeView;

namespace scoreline {

using namespace workspace;
using namespace shell;
using namespace app;

/// Drives the real window by mouse and keyboard, with isolated settings. Visible controls are found by object
/// name; one that never appears aborts the test program.
class WindowDriver {
public:
    WindowDriver();

    /// As the command line would open it.
    void open(const Login& login, const Policy& policy, const QByteArray& key, const QString& view = {});

    template <typename Widget = QWidget>
    Widget* find(const QString& name)
    {
        return qobject_cast<Widget*>(awaitWidget(name));
    }
    [[nodiscard]] bool shows(const QString& name) const { return visibleWidget(name) != nullptr; }

    void click(const QString& name);
    /// Replaces the field's text by key presses.
    void type(const QString& name, const QString& text);
    /// The same, followed by Enter.
    void enter(const QString& name, const QString& text);
    /// Opens a chip's menu and clicks the entry that starts with `entry`.
    void choose(const QString& chip, const QString& entry);
    /// Accepts the open file dialog with this path, which may be relative to home(). Returns the whole path.
    QString chooseFile(const QString& path);
    void clickTab(const QString& tabBar, const QString& title);
    /// Through the overview.
    void showFindings();
    void clickKey(const QString& label) const;
    void clickRow(const QString& table, int row);
    void setNowManually(const QString& value);

    /// The text of a banner, a notice, a state panel, a chip or the inspector. Empty while it is hidden.
    [[nodiscard]] QString text(const QString& name) const;
    [[nodiscard]] QStringList column(const QString& table, int column) const;
    /// The visible rows of the key tree, each as "label count".
    [[nodiscard]] QStringList keyRows() const;
    /// Unfolds it first.
    [[nodiscard]] QTreeView* keyTree() const;
    TimelineCanvas& canvas() { return *find<TimelineCanvas>("canvas"); }
    /// The point of the canvas at this score, half way up a lane.
    QPoint pointAt(double score, qsizetype lane = 0);

    [[nodiscard]] MainWindow& window() const { return *m_window; }
    [[nodiscard]] ConnectionManager& connections() const { return *m_connections; }
    /// The folder that contains every file that the window has written.
    [[nodiscard]] QString home() const { return m_home.path(); }

private:
    [[nodiscard]] QWidget* visibleWidget(const QString& name) const;
    QWidget* awaitWidget(const QString& name) const;

    QTemporaryDir m_home;
    SystemKeychain m_keychain;
    std::unique_ptr<PatternStore> m_patterns;
    std::unique_ptr<ConnectionManager> m_connections;
    std::unique_ptr<MainWindow> m_window;
};

/// Runs the event loop until the condition is true, or for 20 s. Qt Test's own waits sleep between polls,
/// which makes every round trip to Redis take 10 ms.
bool waitUntil(const std::function<bool()>& condition);

} // namespace scoreline

#define AWAIT(condition) QVERIFY2(waitUntil([&] { return condition; }), #condition)
#define AWAIT_TEXT(text, part)                                                                               \
    do {                                                                                                     \
        waitUntil([&] { return (text).contains(part); });                                                    \
        VERIFY_CONTAINS(text, part);                                                                         \
    } while (false)
#define AWAIT_EQUAL(actual, ...)                                                                             \
    do {                                                                                                     \
        waitUntil([&] { return (actual) == (__VA_ARGS__); });                                                \
        QCOMPARE(actual, (__VA_ARGS__));                                                                     \
    } while (false)
