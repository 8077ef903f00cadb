#pragma once

#include "models/training/labs/lab.h"
#include "models/workspace/connection_manager.h"
#include "ui/kit/widgets/banner.h"
#include "ui/kit/widgets/state_panel.h"
#include "ui/panels/labs/lab_panel.h"
#include "ui/shell/window/leave_dialog.h"
#include "ui/shell/workspace/window_state.h"

#include <QMainWindow>
#include <QPointer>

class QStackedWidget;

namespace scoreline::shell {

class ConnectionMenus;
class MenuBar;
class Palette;
class TopBar;
class WelcomeBar;
class WorkspaceWidget;

/// The menus, the top bar, and the current session's workspace or the reason why there is none.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(workspace::ConnectionManager& connections);

    /// The key and the view that the next session opens with. Both are optional.
    void openWith(const std::optional<QByteArray>& key, const QString& viewName);
    /// Restores the layout. If the next session is on the same connection, it also reopens the key and the
    /// view, unless openWith() names others.
    void resume(const WindowState& state);
    [[nodiscard]] WindowState state() const;
    /// Opens the lab panel, and starts this lab.
    void openLab(const training::Lab& lab);
    /// Explains the practice shop whenever it is shown, until the user chooses a way on.
    void welcome();
    /// For problems that belong to no view, such as a setting that cannot be saved.
    void warn(const Error& warning);
    /// True when nothing is pending that would change the window without user input.
    [[nodiscard]] bool isSettled() const;

signals:
    /// A profile without an id means the practice server.
    void newWindowRequested(const scoreline::Profile& profile);

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void leaveWhenConfirmed(const std::function<void()>& leave);
    void goWhenConfirmed(LeaveKind kind, const std::function<void()>& leave);
    void connectTeaching();
    void startWorkspace();
    void endWorkspace();
    void showConnectionState();
    void editConnection();
    void showRecording(bool isShown);
    void chooseRecordingFile();
    void resetShop();
    void openInitialKey();
    void showPalette();

    workspace::ConnectionManager& m_connections;
    ConnectionMenus* m_menus;
    MenuBar* m_menuBar;
    TopBar* m_bar;
    WelcomeBar* m_welcome;
    Banner* m_warning;
    QStackedWidget* m_pages;
    StatePanel* m_state;
    panels::LabPanel* m_labs;
    WorkspaceWidget* m_workspace = nullptr;
    QPointer<Palette> m_palette;
    WindowState m_resumed;
    std::optional<QByteArray> m_firstKey;
    QString m_firstView;
    bool m_quitIsConfirmed = false;
    bool m_welcomes = false;
    TaskSlot m_resetting;
};

} // namespace scoreline::shell
