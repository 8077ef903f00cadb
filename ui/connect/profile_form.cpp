#include "ui/connect/profile_form.h"

#include "models/core/bytes.h"
#include "ui/widgets/controls.h"

#include <QCheckBox>
#include <QFormLayout>

namespace scoreline {
namespace {

int numberIn(const QLineEdit* field)
{
    bool isNumber = false;
    const int number =
        (field->text().trimmed().isEmpty() ? field->placeholderText() : field->text()).toInt(&isNumber);
    return isNumber ? number : -1;
}

} // namespace

ProfileForm::ProfileForm()
    : m_url(lineEdit("url", tr("URL"), tr("Paste redis://user:password@host:port/0"))),
      m_name(lineEdit("name", tr("Name"), tr("the address, if left empty"))),
      m_host(lineEdit("host", tr("Host"))), m_port(lineEdit("port", tr("Port"), "6379")),
      m_database(lineEdit("database", tr("Database"), "0")), m_user(lineEdit("user", tr("User"), "default")),
      m_password(lineEdit("password", tr("Password"))),
      m_scope(lineEdit("scope", tr("Key scope"), tr("every key; or globs such as shop:* jobs:*"))),
      m_allowWrites(new QCheckBox(tr("Allow writes")))
{
    m_password->setEchoMode(QLineEdit::Password);
    m_port->setFixedWidth(64);
    m_database->setFixedWidth(44);
    m_allowWrites->setObjectName("allowWrites");
    m_scope->setToolTip(
        tr("Scoreline reads and writes no key outside these globs. Put spaces between them."));
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 0, 0, 0);
    form->setSpacing(10);
    const auto label = [](const QString& text) { return plainLabel(text, "muted"); };
    form->addRow(label(tr("URL")), m_url);
    form->addRow(label(tr("Name")), m_name);
    form->addRow(label(tr("Host")),
                 row({m_host, label(tr("Port")), m_port, label(tr("Database")), m_database}));
    form->addRow(label(tr("User")), m_user);
    form->addRow(label(tr("Password")), m_password);
    form->addRow(label(tr("Key scope")), m_scope);
    form->addRow(label({}), m_allowWrites);

    connect(m_url, &QLineEdit::textEdited, this, [this](const QString& text) {
        // Half a URL that is being typed would often parse, so only a paste is read at once.
        if (text.size() - std::exchange(m_urlLength, text.size()) > 1) {
            announceUrl();
        }
    });
    connect(m_url, &QLineEdit::editingFinished, this, [this] {
        if (!m_url->text().isEmpty()) {
            announceUrl();
        }
    });
    connect(m_password, &QLineEdit::textEdited, this,
            [this](const QString& text) { m_passwordBytes = text.toUtf8(); });
}

void ProfileForm::edit(const Profile& profile)
{
    m_edited = profile;
    m_url->clear();
    m_urlLength = 0;
    m_name->setText(profile.name);
    showEndpoint(profile.endpoint);
    m_password->clear();
    m_passwordBytes.reset();
    m_password->setPlaceholderText(profile.hasPassword ? tr("as saved; type to replace it")
                                                       : tr("kept in the system's keychain"));
    QStringList globs;
    for (const QByteArray& glob : profile.policy.scope) {
        globs.append(displayText(glob).replace(u' ', "\\x20"));
    }
    m_scope->setText(globs.join(u' '));
    m_allowWrites->setChecked(!profile.policy.readOnly);
}

Result<Profile> ProfileForm::profile()
{
    if (const Result<Done> read = m_url->text().isEmpty() ? Done{} : takeUrl(); !read) {
        return fail(read.error());
    }
    Profile result{.id = m_edited.id,
                   .name = m_name->text().trimmed(),
                   .endpoint = {m_host->text().trimmed(), numberIn(m_port), numberIn(m_database),
                                m_user->text().trimmed()},
                   .policy = {.readOnly = !m_allowWrites->isChecked()},
                   .hasPassword = m_passwordBytes ? !m_passwordBytes->isEmpty() : m_edited.hasPassword};
    for (QString glob : m_scope->text().split(u' ', Qt::SkipEmptyParts)) {
        glob.chop(glob.endsWith(u',') ? 1 : 0);
        result.policy.scope.append(unescapeBytes(glob.toUtf8()));
    }
    const bool hasMoved =
        result.endpoint.host != m_edited.endpoint.host || result.endpoint.port != m_edited.endpoint.port;
    if (hasMoved && m_edited.hasPassword && !m_passwordBytes) {
        return fail(ErrorKind::BadInput, tr("The saved password is for %1.").arg(m_edited.endpoint.address()),
                    tr("Type it again to use it at this address."));
    }
    if (result.name.isEmpty()) {
        result.name = result.endpoint.address();
    }
    return result.endpoint.validate().map([&](Done) { return result; });
}

std::optional<QByteArray> ProfileForm::typedPassword() const
{
    return m_passwordBytes;
}

void ProfileForm::setPassword(const QByteArray& password)
{
    m_passwordBytes = password;
    m_password->setText(QString::fromUtf8(password));
}

void ProfileForm::focusPassword()
{
    m_password->setFocus();
}

Result<Done> ProfileForm::takeUrl()
{
    return parseRedisUrl(m_url->text()).map([this](const Login& login) {
        showEndpoint(login.endpoint);
        setPassword(login.password);
        m_url->setText({});
        m_urlLength = 0;
        return Done{};
    });
}

void ProfileForm::announceUrl()
{
    if (const Result<Done> taken = takeUrl()) {
        emit urlRead();
    } else {
        emit urlRefused(taken.error());
    }
}

void ProfileForm::showEndpoint(const Endpoint& endpoint)
{
    m_host->setText(endpoint.host);
    m_port->setText(QString::number(endpoint.port));
    m_database->setText(QString::number(endpoint.database));
    m_user->setText(endpoint.user);
}

} // namespace scoreline
