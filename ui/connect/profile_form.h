#pragma once

#include "models/profiles/profile.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;

namespace scoreline {

/// The fields of one profile. A pasted URL fills them, and is then cleared, because it may hold a password.
class ProfileForm : public QWidget {
    Q_OBJECT

public:
    ProfileForm();

    void edit(const Profile& profile);
    /// Reads a URL that is still in its field first.
    Result<Profile> profile();
    /// Nothing if the saved password is to stay.
    [[nodiscard]] std::optional<QByteArray> typedPassword() const;
    void setPassword(const QByteArray& password);
    void focusPassword();

signals:
    void urlRead();
    void urlRefused(const scoreline::Error& error);

private:
    Result<Done> takeUrl();
    void announceUrl();
    void showEndpoint(const Endpoint& endpoint);

    Profile m_edited;
    QLineEdit* m_url;
    QLineEdit* m_name;
    QLineEdit* m_host;
    QLineEdit* m_port;
    QLineEdit* m_database;
    QLineEdit* m_user;
    QLineEdit* m_password;
    QLineEdit* m_scope;
    QCheckBox* m_allowWrites;
    /// The password as it came from a URL, which need not be text.
    std::optional<QByteArray> m_passwordBytes;
    qsizetype m_urlLength = 0;
};

} // namespace scoreline
