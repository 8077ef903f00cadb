#pragma once

#include "models/workspace/connection_manager.h"
#include "ui/kit/widgets/chip.h"

#include <QFrame>

class QBoxLayout;
class QMenu;

namespace scoreline::shell {

class ConnectionBadges;
class ConnectionMenus;

/// Always visible: the server and the route to it, the database, the user, the scope, whether writes are
/// allowed, and which clock is in use.
class TopBar : public QFrame {
    Q_OBJECT

public:
    /// The buttons move to `spareRoom` when the rest of the bar would otherwise be truncated.
    TopBar(ConnectionMenus& menus, QBoxLayout& spareRoom);

signals:
    void labsWanted();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void showConnection();
    void showMode();
    void showZoom();
    void fitToWidth();
    void showClock();
    void fillServerMenu(QMenu& menu);

    ConnectionMenus& m_menus;
    workspace::ConnectionManager& m_connections;
    Chip* m_server;
    ConnectionBadges* m_badges;
    Chip* m_database;
    Chip* m_user;
    Chip* m_mode;
    Chip* m_clock;
    Chip* m_zoom;
    QPushButton* m_pause;
    QPushButton* m_reset;
    QWidget* m_buttons;
    QBoxLayout* m_firstRow;
    QBoxLayout& m_spareRoom;
    QMenu* m_newWindowMenu = nullptr;
    QTimer m_tick;
};

} // namespace scoreline::shell
