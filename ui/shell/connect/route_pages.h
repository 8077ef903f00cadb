#pragma once

// The pages of the profile form that a plain connection does not need.

#include "models/server/profiles/profile.h"

#include <QWidget>

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;

namespace scoreline::shell {

class SecretField;

class RoutePage : public QWidget {
    Q_OBJECT

public:
    /// The tab's title. It shows whether the page is in use, as its fields are usually hidden.
    [[nodiscard]] virtual QString title() const = 0;
    virtual void load(const Endpoint& endpoint) = 0;
    virtual Result<Done> readInto(Endpoint& endpoint) const = 0;

signals:
    void titleChanged();
};

class TlsPage final : public RoutePage {
    Q_OBJECT

public:
    TlsPage();

    [[nodiscard]] QString title() const override;
    void load(const Endpoint& endpoint) override;
    Result<Done> readInto(Endpoint& endpoint) const override;
    /// Applies a URL's TLS settings. Files and a server name that the URL omits stay as they are.
    void adopt(const std::optional<TlsSettings>& stated);
    [[nodiscard]] SecretField* passphrase() const { return m_passphrase; }

private:
    QCheckBox* m_use;
    QLineEdit* m_authority;
    QLineEdit* m_certificate;
    QLineEdit* m_key;
    SecretField* m_passphrase;
    QLineEdit* m_serverName;
    QCheckBox* m_skipVerification;
};

class SshPage final : public RoutePage {
    Q_OBJECT

public:
    SshPage();

    [[nodiscard]] QString title() const override;
    void load(const Endpoint& endpoint) override;
    Result<Done> readInto(Endpoint& endpoint) const override;

private:
    QLineEdit* m_destination;
};

class SentinelPage final : public RoutePage {
    Q_OBJECT

public:
    SentinelPage();

    [[nodiscard]] QString title() const override;
    void load(const Endpoint& endpoint) override;
    Result<Done> readInto(Endpoint& endpoint) const override;
    [[nodiscard]] SecretField* password() const { return m_password; }

private:
    QLineEdit* m_primary;
    QLineEdit* m_user;
    SecretField* m_password;
};

class AddressMapPage final : public RoutePage {
    Q_OBJECT

public:
    AddressMapPage();

    [[nodiscard]] QString title() const override;
    void load(const Endpoint& endpoint) override;
    Result<Done> readInto(Endpoint& endpoint) const override;

private:
    QPlainTextEdit* m_lines;
};

} // namespace scoreline::shell
