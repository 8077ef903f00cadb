#pragma once

#include "models/health/overview/subject.h"
#include "models/workspace/connection_manager.h"

class QMenu;

namespace scoreline::shell {

/// The connection's menu entries, shared by the top bar and the menu bar. Each function adds entries for the
/// current state, so call it when the menu opens.
class ConnectionMenus : public QObject {
    Q_OBJECT

public:
    ConnectionMenus(workspace::ConnectionManager& connections, QObject* parent);

    void addServers(QMenu& menu);
    void addServersForNewWindow(QMenu& menu);
    void addDatabases(QMenu& menu);
    void addUser(QMenu& menu);
    void addModes(QMenu& menu);
    void addClocks(QMenu& menu);
    void addZones(QMenu& menu);

    /// For the menu. They are forgotten with the session.
    void setDatabaseSizes(const QList<health::DatabaseSize>& sizes) { m_databases = sizes; }
    void switchToDatabase(int database);

    [[nodiscard]] workspace::ConnectionManager& connections() const { return m_connections; }

signals:
    void editConnectionWanted();
    /// A profile without an id means the practice server.
    void newWindowRequested(const scoreline::Profile& profile);
    /// `leave` opens the other connection, which stops the work on this one.
    void leaveRequested(const std::function<void()>& leave);
    void resetShopWanted();
    void setClockWanted();
    void zoneChanged();

private:
    void askForDatabase();
    [[nodiscard]] QList<Profile> savedProfiles() const;

    workspace::ConnectionManager& m_connections;
    QList<health::DatabaseSize> m_databases;
};

} // namespace scoreline::shell
