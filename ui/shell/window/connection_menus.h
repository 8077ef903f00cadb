#pragma once

#include "models/workspace/connection_manager.h"

class QMenu;

namespace scoreline::shell {

/// The menu entries about the connection, which the top bar and the menu bar share. Each function adds what
/// holds now, so call it when the menu opens.
class ConnectionMenus : public QObject {
    Q_OBJECT

public:
    ConnectionMenus(workspace::ConnectionManager& connections, QObject* parent);

    void addServers(QMenu& menu);
    void addServersForNewWindow(QMenu& menu);
    void addUser(QMenu& menu);
    void addModes(QMenu& menu);
    void addClocks(QMenu& menu);
    void addZones(QMenu& menu);

    [[nodiscard]] workspace::ConnectionManager& connections() const { return m_connections; }

signals:
    void editConnectionWanted();
    /// A profile without an id stands for the practice server.
    void newWindowWanted(const scoreline::Profile& profile);
    /// `leave` opens the other connection, which stops the work on this one.
    void leavingWanted(const std::function<void()>& leave);
    void resetShopWanted();
    void setClockWanted();
    void zoneChanged();

private:
    [[nodiscard]] QList<Profile> savedProfiles() const;

    workspace::ConnectionManager& m_connections;
};

} // namespace scoreline::shell
