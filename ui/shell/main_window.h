#pragma once

#include "models/session/connection_manager.h"

#include <QMainWindow>

class QStackedWidget;

namespace scoreline {

class Banner;
class StatePanel;
class KeyView;
class Workspace;

/// The top bar, and below it the current session's workspace, or the reason why there is none.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(ConnectionManager& connections);

    /// What the next session opens with. Either may be left out.
    void openWith(const std::optional<QByteArray>& key, const QString& viewName);
    /// For trouble that belongs to no view, such as a setting that cannot be saved.
    void warn(const Error& warning);
    /// True when the window shows all that it is going to show without the user.
    [[nodiscard]] bool isSettled() const;

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void askBeforeQuitting(const QString& work, KeyView* offering);
    void startWorkspace();
    void endWorkspace();
    void showConnectionState();
    void editConnection();
    void resetShop();
    void addShortcuts();

    ConnectionManager& m_connections;
    Banner* m_warning;
    QStackedWidget* m_pages;
    StatePanel* m_state;
    Workspace* m_workspace = nullptr;
    std::optional<QByteArray> m_firstKey;
    QString m_firstView;
    bool m_quitIsConfirmed = false;
    TaskSlot m_resetting;
    TaskSlot m_parting;
};

} // namespace scoreline
