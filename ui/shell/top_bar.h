#pragma once

#include "models/session/connection_manager.h"

#include <QFrame>

class QMenu;
class QPushButton;

namespace scoreline {

class Chip;

/// Always in sight: the server, the user, the scope, whether writes are allowed, and whose clock "now" is.
class TopBar : public QFrame {
    Q_OBJECT

public:
    explicit TopBar(ConnectionManager& connections);

signals:
    void editConnectionWanted();
    void resetShopWanted();
    void setClockWanted();
    void zoneChanged();
    void warned(const scoreline::Error& warning);

private:
    void showConnection();
    void showClock();
    void fillServerMenu(QMenu& menu);
    void fillUserMenu(QMenu& menu);
    void fillModeMenu(QMenu& menu);
    void fillClockMenu(QMenu& menu);

    ConnectionManager& m_connections;
    Chip* m_server;
    Chip* m_user;
    Chip* m_mode;
    Chip* m_clock;
    QPushButton* m_pause;
    QPushButton* m_reset;
    QTimer m_tick;
};

} // namespace scoreline
