#include "ui/shell/connect/profile_form.h"

#include "models/base/values/bytes.h"
#include "models/server/redis/redis_url.h"
#include "ui/kit/widgets/controls.h"
#include "ui/shell/connect/form_fields.h"
#include "ui/shell/connect/profile_colours.h"
#include "ui/shell/connect/route_pages.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QStackedWidget>
#include <QTabBar>

namespace scoreline::shell {
namespace {

constexpr int socketKind = 1;

int numberIn(const QLineEdit* field)
{
    bool isNumber = false;
    const int number =
        (field->text().trimmed().isEmpty() ? field->placeholderText() : field->text()).toInt(&isNumber);
    return isNumber ? number : -1;
}

/// Celery's URLs do not name the primary. The form then asks for it.
Result<Login> validApartFromPrimaryName(const Login& login)
{
    Endpoint direct = login.endpoint;
    direct.sentinel.reset();
    return direct.validate().map([&](Done) { return login; });
}

} // namespace

ProfileForm::ProfileForm()
    : m_url(
          lineEdit("url", tr("URL"), tr("Paste redis://user:password@host:port/0, rediss://… or unix://…"))),
      m_name(lineEdit("name", tr("Name"), tr("the address, if left empty"))), m_colour(new QComboBox),
      m_tabs(new QTabBar), m_kind(new QComboBox), m_host(lineEdit("host", tr("Host"))),
      m_port(lineEdit("port", tr("Port"), "6379")),
      m_socket(lineEdit("socket", tr("Socket"), "/run/redis/redis-server.sock")),
      m_database(lineEdit("database", tr("Database"), "0")), m_user(lineEdit("user", tr("User"), "default")),
      m_scope(lineEdit("scope", tr("Key scope"), tr("every key; or globs such as shop:* jobs:*"))),
      m_allowWrites(checkBox("allowWrites", tr("Allow writes"))), m_tls(new TlsPage),
      m_sentinel(new SentinelPage)
{
    setNames(m_colour, "colour", tr("Colour"));
    for (int index = 0; index <= static_cast<int>(ProfileColour::Purple); ++index) {
        const auto colour = static_cast<ProfileColour>(index);
        m_colour->addItem(colourDot(colour), colourName(colour));
    }
    QFormLayout* form = formOn(this);
    addField(form, m_url);
    setFocusProxy(m_url);
    form->addRow(fieldLabel(tr("Name")), row({m_name, m_colour}));
    addPages(form);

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
}

QWidget* ProfileForm::serverPage()
{
    setNames(m_kind, "addressKind", tr("Address type"));
    m_kind->addItems({tr("Host"), tr("Socket")});
    m_port->setFixedWidth(64);
    m_database->setFixedWidth(64);
    m_scope->setToolTip(
        tr("Scoreline reads and writes only keys that match these globs. Separate them with spaces."));
    QLabel* portLabel = plainLabel(tr("Port"), "muted");
    auto* page = new QWidget;
    QFormLayout* form = formOn(page);
    form->addRow(fieldLabel(tr("Address")), row({m_kind, m_host, m_socket, portLabel, m_port}));
    addField(form, m_database);
    addField(form, m_user);
    addField(form, m_secrets[Secret::Password]);
    addField(form, m_scope);
    form->addRow(fieldLabel({}), m_allowWrites);
    m_socket->hide();
    connect(m_kind, &QComboBox::currentIndexChanged, this, [this, portLabel](int kind) {
        m_socket->setVisible(kind == socketKind);
        for (QWidget* part : QList<QWidget*>{m_host, portLabel, m_port}) {
            part->setVisible(kind != socketKind);
        }
    });
    return page;
}

void ProfileForm::addPages(QFormLayout* form)
{
    m_routePages = {m_tls, new SshPage, m_sentinel, new AddressMapPage};
    m_secrets = {{Secret::Password, new SecretField("password", tr("Password"))},
                 {Secret::SentinelPassword, m_sentinel->password()},
                 {Secret::KeyPassphrase, m_tls->passphrase()}};
    setNames(m_tabs, "connectionPages", tr("Connection settings"));
    m_tabs->setUsesScrollButtons(false);
    m_tabs->addTab(tr("Server"));
    auto* tabRow = new QFrame;
    tabRow->setObjectName("tabRow");
    tabRow->setLayout(row({m_tabs, nullptr}));
    auto* pages = new QStackedWidget;
    pages->setContentsMargins(0, 4, 0, 0);
    pages->addWidget(serverPage());
    for (RoutePage* page : std::as_const(m_routePages)) {
        pages->addWidget(page);
        const int tab = m_tabs->addTab(page->title());
        connect(page, &RoutePage::titleChanged, this,
                [this, page, tab] { m_tabs->setTabText(tab, page->title()); });
    }
    form->addRow(tabRow);
    form->addRow(pages);
    connect(m_tabs, &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
}

void ProfileForm::edit(const Profile& profile)
{
    m_edited = profile;
    m_sentinelIsFromUrl = false;
    m_url->clear();
    m_urlLength = 0;
    m_name->setText(profile.name);
    m_colour->setCurrentIndex(static_cast<int>(profile.colour));
    showServer(profile.endpoint);
    for (RoutePage* page : std::as_const(m_routePages)) {
        page->load(profile.endpoint);
    }
    for (const Secret secret : allSecrets) {
        m_secrets[secret]->reset(profile.needs.contains(secret));
    }
    const QStringList globs = mapped(profile.policy.scope, [](const QByteArray& glob) {
        return displayText(glob).replace(u' ', "\\x20");
    });
    m_scope->setText(globs.join(u' '));
    m_allowWrites->setChecked(!profile.policy.readOnly);
    m_tabs->setCurrentIndex(0);
}

Result<Profile> ProfileForm::profile()
{
    const Result<Done> read = m_url->text().isEmpty() ? Done{} : takeUrl();
    return read.and_then([this](Done) { return endpoint(); }).and_then([this](const Endpoint& place) {
        const QString name = m_name->text().trimmed();
        Profile result{.id = m_edited.id,
                       .name = name.isEmpty() ? place.address() : name,
                       .endpoint = place,
                       .policy = {.readOnly = !m_allowWrites->isChecked()},
                       .needs = m_edited.needs,
                       .colour = static_cast<ProfileColour>(m_colour->currentIndex())};
        for (QString glob : m_scope->text().split(u' ', Qt::SkipEmptyParts)) {
            glob.chop(glob.endsWith(u',') ? 1 : 0);
            result.policy.scope.append(unescapeBytes(glob.toUtf8()));
        }
        result.updateNeededSecrets(typedSecrets(result));
        return checkSavedSecrets(result).map([&](Done) { return result; });
    });
}

Result<Endpoint> ProfileForm::endpoint()
{
    Endpoint result{.database = numberIn(m_database), .user = m_user->text().trimmed()};
    Result<Done> read = Done{};
    if (m_kind->currentIndex() != socketKind) {
        result.host = m_host->text().trimmed();
        result.port = numberIn(m_port);
    } else if (result.socketPath = pathIn(m_socket); result.socketPath.isEmpty()) {
        read = fail(ErrorKind::BadInput, tr("The socket's path is missing."), tr("Give it, or choose Host."));
    }
    // Checked page by page, so that the page with the error can be shown.
    int tab = 0;
    read = read.and_then([&](Done) { return result.validate(); });
    while (read && tab < m_routePages.size()) {
        read = m_routePages[tab++]->readInto(result).and_then([&](Done) { return result.validate(); });
    }
    if (!read) {
        m_tabs->setCurrentIndex(tab);
    }
    return read.map([&](Done) { return result; });
}

Result<Done> ProfileForm::checkSavedSecrets(const Profile& profile)
{
    for (const Secret secret : profile.needs) {
        if (!m_secrets[secret]->typed() && !maySend(secret, m_edited.endpoint, profile.endpoint)) {
            focus(secret);
            return fail(ErrorKind::BadInput,
                        tr("The saved %1 is for %2.").arg(secretName(secret), m_edited.endpoint.address()),
                        m_edited.endpoint.address() != profile.endpoint.address()
                            ? tr("Type it again to use it at this address.")
                            : tr("Type it again to use it with the changed TLS settings or address map."));
        }
    }
    return Done{};
}

Secrets ProfileForm::typedSecrets(const Profile& profile) const
{
    Secrets secrets;
    for (const Secret secret : allSecrets) {
        const std::optional<QByteArray>& typed = m_secrets[secret]->typed();
        if (appliesTo(secret, profile.endpoint) && typed) {
            secrets.insert(secret, *typed);
        } else if (!appliesTo(secret, profile.endpoint) && m_edited.needs.contains(secret)) {
            secrets.insert(secret, {});
        }
    }
    return secrets;
}

void ProfileForm::focusPassword()
{
    focus(Secret::Password);
}

void ProfileForm::focus(Secret secret)
{
    SecretField* field = m_secrets[secret];
    const auto page = std::find_if(m_routePages.cbegin(), m_routePages.cend(),
                                   [field](const RoutePage* each) { return each->isAncestorOf(field); });
    m_tabs->setCurrentIndex(page == m_routePages.cend() ? 0
                                                        : static_cast<int>(page - m_routePages.cbegin()) + 1);
    field->setFocus();
}

Result<Done> ProfileForm::takeUrl()
{
    const Result<Login> read = readRedisUrl(m_url->text()).map(loginFromParts);
    return read.and_then(validApartFromPrimaryName).map([this](const Login& login) {
        const Endpoint& stated = login.endpoint;
        // A different server gets a new profile, without this one's name or its permission to write.
        if (!m_edited.name.isEmpty() && stated.address() != m_edited.endpoint.address()) {
            edit(Profile::blank());
        }
        showServer(stated);
        m_tls->adopt(stated.tls);
        if (stated.sentinel || m_sentinelIsFromUrl) {
            m_sentinel->load(stated);
            m_sentinel->password()->reset(false);
        }
        m_sentinelIsFromUrl = stated.sentinel.has_value();
        m_secrets[Secret::Password]->setSecret(login.password);
        const Secrets given = givenSecretsOf(login);
        for (const auto [secret, value] : given.asKeyValueRange()) {
            m_secrets[secret]->setSecret(value);
        }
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

void ProfileForm::showServer(const Endpoint& endpoint)
{
    m_kind->setCurrentIndex(endpoint.socketPath.isEmpty() ? 0 : socketKind);
    m_host->setText(endpoint.host);
    m_port->setText(QString::number(endpoint.port));
    m_socket->setText(endpoint.socketPath);
    m_database->setText(QString::number(endpoint.database));
    m_user->setText(endpoint.user);
}

} // namespace scoreline::shell
