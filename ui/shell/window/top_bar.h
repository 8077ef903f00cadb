#pragma once

#include "models/health/doctor/checkup.h"
#include "models/workspace/connection_manager.h"
#include "ui/kit/widgets/chip.h"

#include <QFrame>

class QBoxLayout;
class QMenu;

namespace scoreline::shell {

class ConnectionBadges;
class ConnectionMenus;

/// Always visible: the server and the route to it, the user, the scope, whether writes are allowed, and which
/// clock is in use.
class TopBar : public QFrame {
    Q_OBJECT

public:
    /// The buttons move to `spareRoom` when the rest of the bar would otherwise be truncated.
    TopBar(ConnectionMenus& menus, QBoxLayout& spareRoom);

    /// Keeps the badge up to date for as long as the checkup lives.
    void countFindingsOf(const health::Checkup& checkup);

signals:
    void findingsWanted();
    void labsWanted();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void showConnection();
    void showMode();
    void fitToWidth();
    void showClock();
    void showFindings(const health::Checkup& checkup);
    void fillServerMenu(QMenu& menu);

    ConnectionMenus& m_menus;
    workspace::ConnectionManager& m_connections;
    Chip* m_server;
    ConnectionBadges* m_badges;
    Chip* m_user;
    Chip* m_mode;
    Chip* m_clock;
    Chip* m_findings;
    QPushButton* m_pause;
    QPushButton* m_reset;
    QWidget* m_buttons;
    QBoxLayout* m_firstRow;
    QBoxLayout& m_spareRoom;
    QMenu* m_newWindowMenu = nullptr;
    QTimer m_tick;
};

} // namespace scoreline::shell
