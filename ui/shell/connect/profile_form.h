#pragma once

#include "models/server/profiles/profile.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QTabBar;

namespace scoreline::shell {

class RoutePage;
class SecretField;
class SentinelPage;
class TlsPage;

/// The fields of one profile. A pasted URL fills them, and is then cleared, because it may hold a password.
class ProfileForm : public QWidget {
    Q_OBJECT

public:
    ProfileForm();

    void edit(const Profile& profile);
    /// First applies a URL that is still in its field. On an error, it shows the page that has the problem.
    Result<Profile> profile();
    /// For the profile that profile() returned. A saved secret that it no longer needs is returned empty.
    [[nodiscard]] Secrets typedSecrets(const Profile& profile) const;
    void focusPassword();

signals:
    void urlRead();
    void urlRefused(const scoreline::Error& error);

private:
    QWidget* serverPage();
    void addPages(QFormLayout* form);
    Result<Endpoint> endpoint();
    Result<Done> checkSavedSecrets(const Profile& profile);
    void focus(Secret secret);
    Result<Done> takeUrl();
    void announceUrl();
    void showServer(const Endpoint& endpoint);

    Profile m_edited;
    QLineEdit* m_url;
    QLineEdit* m_name;
    QComboBox* m_colour;
    QTabBar* m_tabs;
    QComboBox* m_kind;
    QLineEdit* m_host;
    QLineEdit* m_port;
    QLineEdit* m_socket;
    QLineEdit* m_database;
    QLineEdit* m_user;
    QLineEdit* m_scope;
    QCheckBox* m_allowWrites;
    TlsPage* m_tls;
    SentinelPage* m_sentinel;
    /// If true, the next URL replaces the Sentinel settings. Typed settings are kept.
    bool m_sentinelIsFromUrl = false;
    /// In the order of their tabs, which follow the Server tab.
    QList<RoutePage*> m_routePages;
    QMap<Secret, SecretField*> m_secrets;
    qsizetype m_urlLength = 0;
};

} // namespace scoreline::shell
