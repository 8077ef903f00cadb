#pragma once

#include "models/server/profiles/connection_test.h"
#include "models/workspace/connection_manager.h"
#include "ui/kit/widgets/banner.h"
#include "ui/kit/widgets/growing_dialog.h"

class QListWidget;

namespace scoreline::shell {

class ProfileForm;

/// Makes, tests, saves and opens profiles.
class ConnectionDialog : public GrowingDialog {
    Q_OBJECT

public:
    /// The form starts with the current connection, unless that is the practice server.
    ConnectionDialog(workspace::ConnectionManager& connections, QWidget* parent);

signals:
    /// The profile was opened, but with a problem that the user should know about.
    void warned(const scoreline::Error& warning);

    void newWindowRequested(const scoreline::Profile& profile);
    /// The window calls `leave`, after a confirmation if that would stop running work.
    void leaveRequested(const std::function<void()>& leave);

private:
    enum class Then { Stay, Connect, OpenNewWindow };

    void listProfiles(const QString& currentId);
    void startNew(const Profile& profile);
    void test();
    void save(Then then);
    void connectUnsaved(const Profile& profile, const Secrets& typed);
    void switchTo(const Profile& profile, const workspace::ConnectionManager::Overrides& overrides);
    void remove();
    void importFrom(const QString& path);
    void exportTo(const QString& path);
    Task<ConnectionReport> runTest(Profile profile, Secrets typed);

    workspace::ConnectionManager& m_connections;
    QList<Profile> m_profiles;
    QListWidget* m_list;
    QLabel* m_noProfiles = nullptr;
    ProfileForm* m_form;
    Banner* m_notice;
    QPushButton* m_remove;
    TaskSlot m_testing;
    TaskSlot m_work;
};

} // namespace scoreline::shell
