#include "ui/shell/window/top_bar.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/controls.h"
#include "ui/shell/connect/profile_colours.h"
#include "ui/shell/window/connection_badges.h"
#include "ui/shell/window/connection_menus.h"
#include "ui/shell/window/zoom.h"

#include <QMenu>

namespace scoreline::shell {

using namespace training;
using namespace workspace;

namespace {

constexpr std::chrono::milliseconds minReportedSkew = 100ms;
constexpr int sideMargin = 12;

QList<Chip::Part> clockParts(const Clock& clock)
{
    const QString time = zonedTimeText(clock.runningTime());
    if (clock.source() == Clock::Source::Manual && !clock.isSetByUser()) {
        return {{tr("Recorded at"), Colour::Warning},
                {dateTimeText(clock.runningTime()) + u' ' + zoneText(clock.runningTime()), Colour::Warning,
                 Font::Strong}};
    }
    if (clock.isSetByUser()) {
        return {{tr("Clock set manually to"), Colour::Warning},
                {clock.manualTimeDisplayText(), Colour::Warning, Font::Strong}};
    }
    if (!clock.serverOffset()) {
        return {{tr("Local clock %1").arg(time), Colour::Muted},
                {clock.isTimeDenied() ? tr("· TIME is denied") : QString(), Colour::Warning}};
    }
    const Duration lead = *clock.serverOffset();
    QList<Chip::Part> parts{{tr("Server time %1").arg(time), Colour::Muted}};
    if (std::chrono::abs(lead) >= minReportedSkew) {
        parts.append(
            {(lead < 0us ? tr("· yours is %1 ahead") : tr("· yours is %1 behind")).arg(durationText(lead)),
             Colour::Muted});
    }
    return parts;
}

} // namespace

TopBar::TopBar(ConnectionMenus& menus, QBoxLayout& spareRoom)
    : m_menus(menus), m_connections(menus.connections()), m_server(new Chip("server")),
      m_badges(new ConnectionBadges), m_database(new Chip("databaseChoice")), m_user(new Chip("login")),
      m_mode(new Chip("mode")), m_clock(new Chip("clock", "quiet")), m_zoom(new Chip("zoom")),
      m_pause(button("pauseTraffic", {})), m_reset(button("resetShop", tr("Reset"))), m_buttons(new QWidget),
      m_firstRow(row({m_server, m_badges, m_database, m_user, m_mode, nullptr, m_clock, m_buttons})),
      m_spareRoom(spareRoom)
{
    setProperty("surface", "bar");
    m_server->setMenuBuilder([this](QMenu& menu) { fillServerMenu(menu); });
    m_database->setMenuBuilder([this](QMenu& menu) { m_menus.addDatabases(menu); });
    m_database->setToolTip(tr("The database that is shown"));
    m_user->setMenuBuilder([this](QMenu& menu) { m_menus.addUser(menu); });
    m_mode->setMenuBuilder([this](QMenu& menu) { m_menus.addModes(menu); });
    m_clock->setMenuBuilder([this](QMenu& menu) {
        m_menus.addClocks(menu);
        menu.addSeparator();
        m_menus.addZones(menu);
    });
    m_zoom->setMenuBuilder([](QMenu& menu) { Zoom::instance().addActions(menu, false); });
    m_reset->setToolTip(tr("Reset the practice shop's keys under atlasmart:demo:"));
    QPushButton* labs = button("labs", tr("Labs"));
    labs->setToolTip(tr("Guided lessons that run live in these views (Ctrl+L)"));
    m_user->setToolTip(tr("The ACL user that this connection logs in as"));
    m_clock->setToolTip(tr("The clock that decides what is overdue, expired or inside a window"));
    connect(labs, &QPushButton::clicked, this, &TopBar::labsWanted);
    m_buttons->setLayout(row({m_zoom, labs, m_pause, m_reset}));
    setLayout(column({m_firstRow}, 6, {sideMargin, 4, sideMargin, 8}));
    m_badges->hide();
    m_zoom->hide();

    connect(m_pause, &QPushButton::clicked, this,
            [this] { m_connections.source().shop()->setPaused(!m_connections.source().shop()->isPaused()); });
    connect(m_badges, &ConnectionBadges::clicked, &menus, &ConnectionMenus::editConnectionWanted);
    connect(m_reset, &QPushButton::clicked, &menus, &ConnectionMenus::resetShopWanted);
    connect(&m_connections, &ConnectionManager::changed, this, &TopBar::showConnection);
    connect(&menus, &ConnectionMenus::zoneChanged, this, &TopBar::showClock);
    connect(&Zoom::instance(), &Zoom::changed, this, &TopBar::showZoom);
    m_tick.setSingleShot(true);
    m_tick.setTimerType(Qt::PreciseTimer);
    m_tick.callOnTimeout(this, &TopBar::showClock);
}

void TopBar::paintEvent(QPaintEvent* event)
{
    QFrame::paintEvent(event);
    if (m_connections.profile().colour != ProfileColour::None) {
        QColor colour = colourOf(m_connections.profile().colour);
        QPainter painter(this);
        painter.fillRect(0, 0, width(), 4, colour);
        colour.setAlpha(30);
        painter.fillRect(rect(), colour);
    }
}

bool TopBar::event(QEvent* event)
{
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
        fitToWidth();
    }
    return QFrame::event(event);
}

/// To avoid truncation, the buttons leave the row first, and then the badges move to a line of their own.
void TopBar::fitToWidth()
{
    int free = contentsRect().width() - 2 * sideMargin;
    for (const Chip* chip : {m_server, m_database, m_user, m_mode, m_clock}) {
        free -= chip->isHidden() ? 0 : chip->sizeHint().width() + m_firstRow->spacing();
    }
    const auto place = [&](QWidget* part, int index, QLayout& elsewhere) {
        // The slack stops a widget from jumping back and forth as the clock's text changes width.
        constexpr int slack = 40;
        const bool isInRow = m_firstRow->indexOf(part) >= 0;
        const bool isShown = !part->isHidden();
        const int wanted = isShown ? part->sizeHint().width() + m_firstRow->spacing() : 0;
        const bool fits = !isShown || wanted + (isInRow ? 0 : slack) <= free;
        free -= fits ? wanted : 0;
        if (fits && !isInRow) {
            elsewhere.removeWidget(part);
            m_firstRow->insertWidget(index, part);
        } else if (!fits && isInRow) {
            m_firstRow->removeWidget(part);
            elsewhere.addWidget(part);
        }
        // Reparenting briefly hides the widget, which would then seem to fit and be moved back.
        if (isShown && part->isHidden()) {
            part->show();
        }
    };
    place(m_badges, 1, *layout());
    // A native menu bar has no space for the buttons.
    if (!m_spareRoom.parentWidget()->isHidden()) {
        place(m_buttons, -1, m_spareRoom);
    }
}

void TopBar::showConnection()
{
    const Session* session = m_connections.session();
    const Profile& profile = m_connections.profile();
    const bool isDown = m_connections.problem() || (session != nullptr && session->client.failure());
    const bool isUp = session != nullptr && session->client.state() == Client::State::Connected;
    const QString pending = isDown ? tr("not connected") : tr("connecting…");
    const ConnectionSource& source = m_connections.source();
    QString product = isUp ? session->client.server().text() : pending;
    if (isUp && source.shop() != nullptr) {
        product = tr("%1 · simulated shop").arg(product);
    }
    if (source.followsPlayhead) {
        product = session != nullptr
                      ? previewText(source.playback->replay()->trace().header.product.toUtf8(), 30)
                      : QString();
    }
    m_server->setParts({{previewText(profile.name.toUtf8(), 60), Colour::Text, Font::Strong},
                        {product, isDown ? Colour::Danger : Colour::Muted}},
                       isUp && !source.followsPlayhead ? Colour::Good
                                                       : (isDown ? Colour::Danger : Colour::Faint));
    m_server->setToolTip(
        session != nullptr && !source.followsPlayhead ? plainToolTip(profile.endpoint.address()) : QString());
    m_database->setParts({{tr("db %1").arg(profile.endpoint.database)}});
    m_database->setVisible(m_connections.canSwitchDatabase());
    m_user->setParts({{profile.endpoint.userName()}});
    m_badges->describe(m_connections);
    showMode();
    for (QWidget* chip : {m_mode, m_clock}) {
        chip->setVisible(session != nullptr);
    }
    m_user->setVisible(session != nullptr && !source.followsPlayhead);
    const Shop* shop = session != nullptr ? m_connections.source().shop() : nullptr;
    m_pause->setVisible(shop != nullptr);
    m_reset->setVisible(shop != nullptr);
    m_pause->setText(shop != nullptr && shop->isPaused() ? tr("Resume traffic") : tr("Pause traffic"));
    showZoom();
    showClock();
    update();
}

void TopBar::showZoom()
{
    const int percent = Zoom::instance().percent();
    m_zoom->setParts({{tr("Zoom %1%").arg(percent)}});
    m_zoom->setVisible(percent != 100 || m_connections.source().isGuided);
}

void TopBar::showMode()
{
    const Policy& policy = m_connections.profile().policy;
    QString scope = policy.scope.isEmpty() ? tr("all keys") : policy.scopeText();
    m_mode->setToolTip(plainToolTip(scope));
    if (m_connections.source().isGuided && policy.scope.size() > 1) {
        scope = tr("the lab's keys");
    }
    if (policy.recording) {
        scope = tr("the recorded keys");
    }
    const QString locked = policy.isReplica ? tr("Writes locked") : tr("Read-only");
    m_mode->setParts({policy.allowsWrites() ? Chip::Part{tr("Writes allowed"), Colour::Warning}
                                            : Chip::Part{locked, Colour::Good},
                      {tr("in %1").arg(scope), Colour::Muted}});
}

void TopBar::showClock()
{
    if (const Session* session = m_connections.session()) {
        const Duration intoSecond = session->clock.runningTime().time_since_epoch() % 1s;
        if (!session->client.policy().recording) {
            m_tick.start(std::chrono::ceil<std::chrono::milliseconds>(1s - intoSecond) + 1ms);
        }
        m_clock->setParts(clockParts(session->clock));
        // The manual time comes last in the chip, and must not be cut off.
        const bool isManual = session->clock.source() == Clock::Source::Manual;
        m_clock->setMinimumWidth(isManual ? std::min(m_clock->sizeHint().width(), 350) : 0);
    }
}

void TopBar::fillServerMenu(QMenu& menu)
{
    m_menus.addServers(menu);
    menu.addSeparator();
    // QMenu::clear() does not delete submenus.
    delete m_newWindowMenu;
    m_newWindowMenu = menu.addMenu(tr("Open in a new window"));
    m_newWindowMenu->setObjectName("newWindowMenu");
    m_menus.addServersForNewWindow(*m_newWindowMenu);
    menu.addAction(tr("Connections…") + "\tCtrl+O", &m_menus, &ConnectionMenus::editConnectionWanted);
}

} // namespace scoreline::shell
