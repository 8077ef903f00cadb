#include "ui/shell/top_bar.h"

#include "models/core/bytes.h"
#include "models/core/time_text.h"
#include "ui/shell/window_settings.h"
#include "ui/widgets/chip.h"
#include "ui/widgets/controls.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace scoreline {

using namespace std::chrono_literals;

namespace {

constexpr std::chrono::milliseconds skewWorthMentioning = 100ms;

QList<Chip::Part> clockParts(const Clock& clock)
{
    const QString time = zonedTimeText(clock.runningTime());
    if (clock.source() == Clock::Source::Hand) {
        return {{tr("Now is set by hand to"), Ink::Warning},
                {clock.handSettingText(), Ink::Warning, Face::Strong}};
    }
    if (!clock.serverLead()) {
        return {{tr("Your clock %1").arg(time), Ink::Muted},
                {clock.isTimeDenied() ? tr("· TIME is denied") : QString(), Ink::Warning}};
    }
    const Duration lead = *clock.serverLead();
    QList<Chip::Part> parts{{tr("Server time %1").arg(time), Ink::Muted}};
    if (std::chrono::abs(lead) >= skewWorthMentioning) {
        parts.append(
            {(lead < 0us ? tr("· yours is %1 ahead") : tr("· yours is %1 behind")).arg(durationText(lead)),
             Ink::Muted});
    }
    return parts;
}

} // namespace

TopBar::TopBar(ConnectionManager& connections)
    : m_connections(connections), m_server(new Chip("server")), m_user(new Chip("login")),
      m_mode(new Chip("mode")), m_clock(new Chip("clock", "quiet")), m_pause(button("pauseTraffic", {})),
      m_reset(button("resetShop", tr("Reset")))
{
    setProperty("surface", "bar");
    m_server->setMenuBuilder([this](QMenu& menu) { fillServerMenu(menu); });
    m_user->setMenuBuilder([this](QMenu& menu) { fillUserMenu(menu); });
    m_mode->setMenuBuilder([this](QMenu& menu) { fillModeMenu(menu); });
    m_clock->setMenuBuilder([this](QMenu& menu) { fillClockMenu(menu); });
    m_reset->setToolTip(tr("Build the practice shop under atlasmart:demo: anew"));
    QHBoxLayout* layout = row({m_server, m_user, m_mode, nullptr, m_clock, m_pause, m_reset});
    layout->setContentsMargins(12, 8, 12, 9);
    setLayout(layout);

    connect(m_pause, &QPushButton::clicked, this,
            [this] { m_connections.shop()->setPaused(!m_connections.shop()->isPaused()); });
    connect(m_reset, &QPushButton::clicked, this, &TopBar::resetShopWanted);
    connect(&connections, &ConnectionManager::changed, this, &TopBar::showConnection);
    m_tick.callOnTimeout(this, &TopBar::showClock);
    m_tick.start(250ms);
}

void TopBar::showConnection()
{
    const Session* session = m_connections.session();
    const Profile& profile = m_connections.profile();
    const bool isDown = m_connections.problem() || (session != nullptr && session->client.failure());
    const bool isUp = session != nullptr && session->client.state() == Client::State::Connected;
    const QString pending = isDown ? tr("not connected") : tr("connecting…");
    m_server->setParts(
        {{previewText(profile.name.toUtf8(), 60), Ink::Text, Face::Strong},
         {isUp ? session->client.server().text() : pending, isDown ? Ink::Danger : Ink::Muted}},
        isUp ? Ink::Good : (isDown ? Ink::Danger : Ink::Faint));
    m_server->setToolTip(session != nullptr ? plainToolTip(profile.endpoint.address()) : QString());
    m_user->setParts({{profile.endpoint.userName()}});
    const QString scope = profile.policy.scope.isEmpty() ? tr("all keys") : profile.policy.scopeText();
    m_mode->setParts({profile.policy.readOnly ? Chip::Part{tr("Read-only"), Ink::Good}
                                              : Chip::Part{tr("Writes allowed"), Ink::Warning},
                      {tr("in %1").arg(scope), Ink::Muted}});
    for (QWidget* chip : {m_user, m_mode, m_clock}) {
        chip->setVisible(session != nullptr);
    }
    const Shop* shop = m_connections.shop();
    m_pause->setVisible(shop != nullptr);
    m_reset->setVisible(shop != nullptr);
    m_pause->setText(shop != nullptr && shop->isPaused() ? tr("Resume traffic") : tr("Pause traffic"));
    showClock();
}

void TopBar::showClock()
{
    if (const Session* session = m_connections.session()) {
        m_clock->setParts(clockParts(session->clock));
    }
}

void TopBar::fillServerMenu(QMenu& menu)
{
    addCheckedAction(menu, tr("Practice server"), m_connections.isPractice(),
                     [this] { m_connections.openPractice(); });
    for (const Profile& profile : m_connections.profiles().load().value_or(ProfileList()).profiles) {
        addCheckedAction(menu, previewText(profile.name.toUtf8(), 60),
                         profile.id == m_connections.profile().id,
                         [this, profile] { m_connections.openProfile(profile, {}); });
    }
    menu.addSeparator();
    menu.addAction(tr("Connections…") + "\tCtrl+O", this, &TopBar::editConnectionWanted);
    menu.addSeparator();
    const QList<std::pair<QString, ThemeChoice>> themes = {
        {tr("Colours as the system's"), ThemeChoice::System},
        {tr("Light"), ThemeChoice::Light},
        {tr("Dark"), ThemeChoice::Dark}};
    for (const auto& [label, theme] : themes) {
        addCheckedAction(menu, label, theme == themeChoice(), [chosen = theme] {
            applyTheme(chosen);
            WindowSettings().setTheme(chosen);
        });
    }
}

void TopBar::fillUserMenu(QMenu& menu)
{
    const Endpoint endpoint = m_connections.profile().endpoint;
    menu.addAction(withoutMnemonic(tr("%1 at %2").arg(endpoint.userName(), endpoint.address())))
        ->setEnabled(false);
    const PracticeServer* practice = m_connections.practiceServer();
    if (practice == nullptr) {
        menu.addAction(tr("Edit the connection…"), this, &TopBar::editConnectionWanted);
        return;
    }
    for (const Login& login : {practice->appLogin(), practice->adminLogin()}) {
        menu.addAction(tr("Copy the URL for %1, with its password").arg(login.endpoint.user), [login] {
            QApplication::clipboard()->setText(
                QStringLiteral("redis://%1:%2@%3")
                    .arg(login.endpoint.user, QString::fromLatin1(login.password), login.endpoint.address()));
        });
    }
}

void TopBar::fillModeMenu(QMenu& menu)
{
    for (const bool allowed : {false, true}) {
        addCheckedAction(menu, allowed ? tr("Allow writes") : tr("Read-only"),
                         allowed != m_connections.profile().policy.readOnly, [this, allowed] {
                             if (const Result<Done> saved = m_connections.setWritesAllowed(allowed); !saved) {
                                 emit warned(saved.error());
                             }
                         });
    }
}

void TopBar::fillClockMenu(QMenu& menu)
{
    Clock& clock = m_connections.session()->clock;
    const bool isByHand = clock.source() == Clock::Source::Hand;
    addCheckedAction(
        menu, clock.isTimeDenied() ? tr("Your clock (the server's needs +time)") : tr("The server's clock"),
        !isByHand, [&clock] { clock.release(); });
    addCheckedAction(menu, tr("Set now by hand…"), isByHand, [this] { emit setClockWanted(); });
    menu.addSeparator();
    for (const Zone zone : {Zone::Utc, Zone::Local}) {
        addCheckedAction(menu, zone == Zone::Utc ? tr("Show times in UTC") : tr("Show local times"),
                         zone == displayZone(), [this, zone] {
                             setDisplayZone(zone);
                             WindowSettings().setZone(zone);
                             emit zoneChanged();
                         });
    }
}

} // namespace scoreline
