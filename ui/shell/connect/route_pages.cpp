#include "ui/shell/connect/route_pages.h"

#include "ui/kit/widgets/controls.h"
#include "ui/shell/connect/form_fields.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QPlainTextEdit>

namespace scoreline::shell {
namespace {

QString titleOf(const QString& name, bool isUsed)
{
    return isUsed ? tr("%1: on").arg(name) : name;
}

bool isFilled(const QLineEdit* field)
{
    return !field->text().trimmed().isEmpty();
}

} // namespace

TlsPage::TlsPage()
    : m_use(checkBox("useTls", tr("Use TLS"))),
      m_authority(lineEdit("caFile", tr("CA certificate"), tr("the system's trust store, if left empty"))),
      m_certificate(lineEdit("certificateFile", tr("Certificate"),
                             tr("your client certificate, if the server needs one"))),
      m_key(lineEdit("keyFile", tr("Private key"), tr("in the certificate's file, if left empty"))),
      m_passphrase(new SecretField("passphrase", tr("Passphrase"))),
      m_serverName(lineEdit("serverName", tr("Server name"), tr("the host, if left empty"))),
      m_skipVerification(checkBox("skipVerification", tr("Do not verify the server")))
{
    QLabel* risk = plainLabel(tr("An attacker could impersonate it."));
    setTone(risk, Tone::Warning);
    auto* details = new QWidget;
    QFormLayout* fields = formOn(details);
    for (QLineEdit* file : {m_authority, m_certificate, m_key}) {
        addFileField(fields, file);
    }
    addField(fields, m_passphrase);
    addField(fields, m_serverName);
    fields->addRow(fieldLabel({}), row({m_skipVerification, risk, nullptr}));
    QFormLayout* form = formOn(this);
    form->addRow(fieldLabel({}), m_use);
    form->addRow(details);
    details->setEnabled(false);
    risk->hide();

    connect(m_use, &QCheckBox::toggled, details, &QWidget::setEnabled);
    connect(m_skipVerification, &QCheckBox::toggled, risk, &QWidget::setVisible);
    for (const QCheckBox* box : {m_use, m_skipVerification}) {
        connect(box, &QCheckBox::toggled, this, &RoutePage::titleChanged);
    }
}

QString TlsPage::title() const
{
    return m_use->isChecked() && m_skipVerification->isChecked() ? tr("TLS: not verified")
                                                                 : titleOf(tr("TLS"), m_use->isChecked());
}

void TlsPage::load(const Endpoint& endpoint)
{
    const TlsSettings tls = endpoint.tls.value_or(TlsSettings());
    m_use->setChecked(endpoint.tls.has_value());
    m_authority->setText(tls.caFile);
    m_certificate->setText(tls.certificateFile);
    m_key->setText(tls.keyFile);
    m_serverName->setText(tls.serverName);
    m_skipVerification->setChecked(!tls.verifies);
}

Result<Done> TlsPage::readInto(Endpoint& endpoint) const
{
    if (m_use->isChecked()) {
        endpoint.tls = {pathIn(m_authority), pathIn(m_certificate), pathIn(m_key),
                        m_serverName->text().trimmed(), !m_skipVerification->isChecked()};
    }
    return Done{};
}

void TlsPage::adopt(const std::optional<TlsSettings>& stated)
{
    const TlsSettings tls = stated.value_or(TlsSettings());
    m_use->setChecked(stated.has_value());
    m_skipVerification->setChecked(!tls.verifies);
    for (const auto& [field, text] :
         {std::pair{m_authority, tls.caFile}, std::pair{m_certificate, tls.certificateFile},
          std::pair{m_key, tls.keyFile}, std::pair{m_serverName, tls.serverName}}) {
        if (!text.isEmpty()) {
            field->setText(text);
        }
    }
}

SshPage::SshPage()
    : m_destination(lineEdit("sshDestination", tr("Destination"),
                             tr("user@host, ssh://user@host:port, or a Host of your SSH config")))
{
    QFormLayout* form = formOn(this);
    addField(form, m_destination);
    form->addRow(fieldLabel({}),
                 paragraphLabel(tr("Scoreline runs your ssh, so your config, agent and known hosts apply. It "
                                   "must log in without a prompt: add your key to the agent first.\n\nUnder "
                                   "Server, give the host and the port as the destination sees them."),
                                "muted"));
    connect(m_destination, &QLineEdit::textChanged, this, &RoutePage::titleChanged);
}

QString SshPage::title() const
{
    return titleOf(tr("SSH"), isFilled(m_destination));
}

void SshPage::load(const Endpoint& endpoint)
{
    m_destination->setText(endpoint.sshDestination);
}

Result<Done> SshPage::readInto(Endpoint& endpoint) const
{
    endpoint.sshDestination = m_destination->text().trimmed();
    return Done{};
}

SentinelPage::SentinelPage()
    : m_primary(lineEdit("primaryName", tr("Primary"), tr("the Sentinel's name for it, such as mymaster"))),
      m_user(lineEdit("sentinelUser", tr("User"), "default")),
      m_password(new SecretField("sentinelPassword", tr("Password")))
{
    QFormLayout* form = formOn(this);
    addField(form, m_primary);
    addField(form, m_user);
    addField(form, m_password);
    form->addRow(
        fieldLabel({}),
        paragraphLabel(tr("This login is the Sentinel's own. Under Server, give the Sentinel's host and "
                          "port (usually 26379), and the primary's login. Scoreline follows a failover."),
                       "muted"));
    connect(m_primary, &QLineEdit::textChanged, this, &RoutePage::titleChanged);
}

QString SentinelPage::title() const
{
    return titleOf(tr("Sentinel"), isFilled(m_primary));
}

void SentinelPage::load(const Endpoint& endpoint)
{
    const SentinelSettings sentinel = endpoint.sentinel.value_or(SentinelSettings());
    m_primary->setText(sentinel.primaryName);
    m_user->setText(sentinel.user);
}

Result<Done> SentinelPage::readInto(Endpoint& endpoint) const
{
    // This way a login without a primary name is rejected instead of silently dropped.
    if (isFilled(m_primary) || isFilled(m_user) || isFilled(m_password)) {
        endpoint.sentinel = {m_primary->text().trimmed(), m_user->text().trimmed()};
    }
    return Done{};
}

AddressMapPage::AddressMapPage() : m_lines(new QPlainTextEdit)
{
    setNames(m_lines, "addressMap", tr("Addresses"));
    m_lines->setPlaceholderText("10.0.0.5:6379=localhost:7001");
    m_lines->setTabChangesFocus(true);
    m_lines->setFixedHeight(120);
    QFormLayout* form = formOn(this);
    addField(form, m_lines);
    form->addRow(fieldLabel({}),
                 paragraphLabel(tr("A cluster is detected automatically. If it, or a Sentinel, announces an "
                                   "address that cannot be reached from here, add a line: "
                                   "announced=reachable. Without ports, a line maps every port of the host."),
                                "muted"));
    connect(m_lines, &QPlainTextEdit::textChanged, this, &RoutePage::titleChanged);
}

QString AddressMapPage::title() const
{
    return titleOf(tr("Address map"), !m_lines->toPlainText().trimmed().isEmpty());
}

void AddressMapPage::load(const Endpoint& endpoint)
{
    const QStringList lines = mapped(endpoint.addressMap, &AddressMapping::text);
    m_lines->setPlainText(lines.join(u'\n'));
}

Result<Done> AddressMapPage::readInto(Endpoint& endpoint) const
{
    for (const QString& line : m_lines->toPlainText().split(u'\n')) {
        if (line.trimmed().isEmpty()) {
            continue;
        }
        const Result<AddressMapping> mapping = parseAddressMapping(line);
        if (!mapping) {
            return fail(mapping.error());
        }
        endpoint.addressMap.append(*mapping);
    }
    return Done{};
}

} // namespace scoreline::shell
