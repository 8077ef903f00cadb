#include "ui/shell/window/connection_menus.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/server/redis/redis_url.h"
#include "ui/kit/view/rules_dialog.h"
#include "ui/kit/widgets/controls.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/shell/connect/profile_colours.h"
#include "ui/shell/window/window_settings.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QSpinBox>

namespace scoreline::shell {

using namespace workspace;

ConnectionMenus::ConnectionMenus(ConnectionManager& connections, QObject* parent)
    : QObject(parent), m_connections(connections)
{
    connect(&connections, &ConnectionManager::sessionEnding, this, [this] { m_databases.clear(); });
}

void ConnectionMenus::addServers(QMenu& menu)
{
    addChoiceAction(menu, tr("Practice server"), m_connections.source().isSandbox,
                    [this] { emit leaveRequested([this] { m_connections.openPractice(); }); });
    for (const Profile& profile : savedProfiles()) {
        addChoiceAction(menu, previewText(profile.name.toUtf8(), 60),
                        profile.id == m_connections.profile().id, [this, profile] {
                            emit leaveRequested([this, profile] { m_connections.openProfile(profile, {}); });
                        });
    }
}

void ConnectionMenus::addServersForNewWindow(QMenu& menu)
{
    menu.addAction(tr("Practice server"), this, [this] { emit newWindowRequested({}); });
    for (const Profile& profile : savedProfiles()) {
        menu.addAction(colourDot(profile.colour), withoutMnemonic(previewText(profile.name.toUtf8(), 60)),
                       this, [this, profile] { emit newWindowRequested(profile); });
    }
}

void ConnectionMenus::addDatabases(QMenu& menu)
{
    const int current = m_connections.profile().endpoint.database;
    QMap<int, QString> labels{{0, tr("db 0")}, {current, tr("db %1").arg(current)}};
    for (const auto& [database, keys] : std::as_const(m_databases)) {
        labels[database] = tr("db %1 · %2").arg(database).arg(countText(keys, tr("%1 key"), tr("%1 keys")));
    }
    for (const int database : labels.keys()) {
        addChoiceAction(menu, labels[database], database == current,
                        [this, database] { switchToDatabase(database); });
    }
    menu.addAction(tr("Another database…"), this, &ConnectionMenus::askForDatabase);
}

void ConnectionMenus::switchToDatabase(int database)
{
    if (m_connections.canSwitchDatabase() && database != m_connections.profile().endpoint.database) {
        emit leaveRequested([this, database] { m_connections.openDatabase(database); });
    }
}

void ConnectionMenus::askForDatabase()
{
    auto* number = new QSpinBox;
    setNames(number, "databaseNumber", tr("Database"));
    number->setMaximum(std::numeric_limits<int>::max());
    number->setValue(m_connections.profile().endpoint.database);
    auto* dialog = new FormDialog(qobject_cast<QWidget*>(parent()), tr("Switch database"),
                                  button("switchDatabase", tr("Switch"), "primary"));
    dialog->addField(tr("Database"), number);
    connect(dialog, &FormDialog::submitted, this, [this, dialog, number] {
        dialog->accept();
        switchToDatabase(number->value());
    });
    dialog->open();
}

void ConnectionMenus::addUser(QMenu& menu)
{
    const Endpoint endpoint = m_connections.profile().endpoint;
    menu.addAction(withoutMnemonic(tr("%1 at %2").arg(endpoint.userName(), endpoint.address())))
        ->setEnabled(false);
    menu.addAction(tr("Minimal ACL rules…"), this, [this] {
        if (const Session* session = m_connections.session()) {
            showMinimalRules(qobject_cast<QWidget*>(parent()), session->client,
                             session->client.policy().readOnly ? AccessLevel::Inspect : AccessLevel::Operate);
        }
    });
    const QList<Login> logins = m_connections.source().publicLogins();
    if (logins.isEmpty()) {
        menu.addAction(tr("Edit connection…"), this, &ConnectionMenus::editConnectionWanted);
        return;
    }
    for (const Login& login : logins) {
        menu.addAction(tr("Copy URL for %1 (includes password)").arg(login.endpoint.user),
                       [login] { QApplication::clipboard()->setText(urlWithPassword(login)); });
    }
}

void ConnectionMenus::addModes(QMenu& menu)
{
    if (m_connections.profile().policy.recording) {
        menu.addAction(tr("A recording is read-only."))->setEnabled(false);
        return;
    }
    if (m_connections.profile().policy.isReplica) {
        menu.addAction(tr("This server is a replica. Connect to its primary to write."))->setEnabled(false);
        return;
    }
    for (const bool allowed : {false, true}) {
        const auto choose = [this, allowed] {
            if (Session* session = m_connections.session()) {
                session->client.setReadOnly(!allowed);
            }
        };
        addChoiceAction(menu, allowed ? tr("Allow writes") : tr("Read-only"),
                        allowed != m_connections.profile().policy.readOnly, choose);
    }
}

void ConnectionMenus::addClocks(QMenu& menu)
{
    const Clock& clock = m_connections.session()->clock;
    const bool isManual = clock.isSetByUser();
    const auto release = [this] {
        if (Session* session = m_connections.session()) {
            session->clock.release();
        }
    };
    const QString running =
        clock.isTimeDenied() ? tr("Local clock (server time needs +time)") : tr("Server clock");
    addChoiceAction(menu, m_connections.source().followsPlayhead ? tr("The playhead's time") : running,
                    !isManual, release);
    addChoiceAction(menu, tr("Set the clock manually…"), isManual, [this] { emit setClockWanted(); });
    menu.actions().constLast()->setStatusTip(tr("Freeze the clock at a time or a score"));
}

void ConnectionMenus::addZones(QMenu& menu)
{
    for (const Zone zone : {Zone::Utc, Zone::Local}) {
        addChoiceAction(menu, zone == Zone::Utc ? tr("Show times in UTC") : tr("Show local times"),
                        zone == displayZone(), [this, zone] {
                            setDisplayZone(zone);
                            WindowSettings().setZone(zone);
                            emit zoneChanged();
                        });
    }
}

QList<Profile> ConnectionMenus::savedProfiles() const
{
    return m_connections.profiles().load().value_or(ProfileList()).profiles;
}

} // namespace scoreline::shell
