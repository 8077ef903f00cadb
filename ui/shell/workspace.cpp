#include "ui/shell/workspace.h"

#include "models/core/time_text.h"
#include "ui/commands/command_panel.h"
#include "ui/events/events_panel.h"
#include "ui/keys/key_panel.h"
#include "ui/shell/bottom_panel.h"
#include "ui/shell/key_header.h"
#include "ui/shell/view_tabs.h"
#include "ui/widgets/state_panel.h"

#include <QStackedWidget>

namespace scoreline {

Workspace::Workspace(ConnectionManager& connections)
    : QSplitter(Qt::Vertical), m_connections(connections), m_session(*connections.session()),
      m_catalog(m_session), m_key(m_session),
      m_history(m_session, connections.storePath(SampleStore::defaultPath())),
      m_journal(connections.storePath(UndoJournal::defaultPath()), m_session.client.endpoint().address()),
      m_kinds(viewKinds()), m_views(m_kinds.size()), m_keyPanel(new KeyPanel(m_catalog, m_session.patterns)),
      m_heading(new QWidget), m_tabs(new ViewTabs(m_kinds)), m_caveat(new Banner(Banner::Kind::Answer)),
      m_work(new Banner(Banner::Kind::Notice)), m_pages(new QStackedWidget), m_inspectors(new QStackedWidget),
      m_state(new StatePanel)
{
    m_keyPanel->setMinimumWidth(205);
    m_inspectors->setMinimumWidth(215);
    m_inspectors->addWidget(surface("panel"));
    auto* columns = new QSplitter;
    columns->addWidget(m_keyPanel);
    columns->addWidget(makeCentre());
    columns->addWidget(m_inspectors);
    columns->setSizes({260, 890, 290});
    addWidget(columns);
    addWidget(makeBottom());
    setStretchFactor(0, 1);
    for (QSplitter* splitter : {columns, static_cast<QSplitter*>(this)}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
    }

    connect(m_keyPanel, &KeyPanel::keyChosen, this, [this](const QByteArray& key) { openKey(key); });
    connect(m_tabs, &ViewTabs::currentChanged, this, &Workspace::showState);
    connect(&m_key, &OpenKey::changed, this, &Workspace::keyChanged);
    connect(&m_catalog, &KeyCatalog::keysChanged, this, &Workspace::showState);
    connect(&m_session.client, &Client::stateChanged, this, &Workspace::showState);
    connect(&m_session.clock, &Clock::changed, this, &Workspace::showCaveat);
    m_ageTimer.callOnTimeout(this, &Workspace::showCaveat);
    m_catalog.rescan();
    showState();
}

Workspace::~Workspace()
{
    // The widgets refer to the members, so they have to go first.
    m_tabs->disconnect(this);
    while (count() > 0) {
        delete widget(0);
    }
}

void Workspace::openKey(const QByteArray& key, const QString& viewName)
{
    m_awaitsFacts = true;
    m_mayChangeTab = viewName.isEmpty();
    m_history.stop();
    m_key.open(key);
    m_keyPanel->markOpen(key);
    showView(viewName);
}

void Workspace::reload()
{
    m_catalog.rescan();
    if (const std::optional<QByteArray> key = m_key.name()) {
        openKey(*key, m_kinds[m_tabs->currentIndex()].name);
    }
}

void Workspace::showView(const QString& name)
{
    for (int tab = 0; tab < m_kinds.size(); ++tab) {
        if (m_kinds[tab].name == name) {
            m_tabs->setCurrentIndex(tab);
        }
    }
}

void Workspace::showTabNumber(int tab)
{
    m_tabs->showTab(tab);
}

void Workspace::openFirstKey(const QString& viewName)
{
    showView(viewName);
    connect(&m_catalog, &KeyCatalog::keysChanged, this, [this, viewName] {
        if (!m_key.name() && !m_catalog.entries().isEmpty()) {
            openKey(m_catalog.entries().firstKey(), viewName);
        }
    });
}

void Workspace::focusKeyFilter()
{
    m_keyPanel->focusFilter();
}

bool Workspace::isSettled() const
{
    const KeyView* view = currentView();
    return m_keyPanel->isSettled() && !m_key.isLoading() && !m_history.isLoading() &&
           (view == nullptr || view->isSettled());
}

QString Workspace::unfinishedWork() const
{
    QStringList sentences;
    for (const KeyView* view : m_views) {
        sentences.append(view != nullptr ? view->unfinishedWork() : QString());
    }
    return sentences.join(u' ').simplified();
}

KeyView* Workspace::viewWithPartingOffer() const
{
    const auto found = std::find_if(m_views.begin(), m_views.end(), [](const KeyView* view) {
        return view != nullptr && !view->partingOffer().isEmpty();
    });
    return found != m_views.end() ? *found : nullptr;
}

QWidget* Workspace::makeCentre()
{
    auto* header = new KeyHeader(m_key, m_session.patterns);
    connect(header, &KeyHeader::choiceNotSaved, this, &Workspace::warned);

    auto* heading = new QVBoxLayout(m_heading);
    heading->setContentsMargins(0, 0, 0, 0);
    heading->setSpacing(2);
    heading->addWidget(header);
    heading->addWidget(m_tabs);

    m_caveat->setObjectName("caveat");
    m_work->setObjectName("work");
    m_pages->addWidget(m_state);

    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins(16, 9, 16, 12);
    layout->setSpacing(10);
    layout->addWidget(m_heading);
    layout->addWidget(m_caveat);
    layout->addWidget(m_work);
    layout->addWidget(m_pages, 1);
    return centre;
}

QWidget* Workspace::makeBottom()
{
    auto* commands = new CommandPanel(m_session.client.log());
    auto* events = new EventsPanel(m_session, m_key, m_connections.isPractice());
    auto* bottom = new BottomPanel;
    bottom->addPage(tr("Commands"), commands, commands->controls());
    bottom->addPage(tr("Expiry events"), events, events->controls());
    connect(bottom, &BottomPanel::pageChanged, this, [this, bottom] {
        const int wanted = bottom->sizeHint().height();
        setSizes({height() - handleWidth() - wanted, wanted});
    });
    return bottom;
}

void Workspace::showTab(int tab)
{
    if (m_views[tab] == nullptr) {

        m_views[tab] = m_kinds[tab].make({m_session, m_key, m_history, m_journal, m_connections});
        connect(m_views[tab], &KeyView::viewWanted, this, &Workspace::showView);
        connect(m_views[tab], &KeyView::workChanged, this, [this, tab] { showWorkOf(*m_views[tab]); });
        connect(m_views[tab], &KeyView::keyWanted, this, [this](const QByteArray& key) { openKey(key); });
        // A view that cannot shrink any further scrolls, where it would otherwise overlap itself.
        auto* page = new QScrollArea;
        page->setWidgetResizable(true);
        page->setFocusPolicy(Qt::NoFocus);
        page->setWidget(m_views[tab]);
        m_pages->addWidget(page);
        m_inspectors->addWidget(&m_views[tab]->inspector());
    }
    m_pages->setCurrentWidget(m_views[tab]->parentWidget()->parentWidget());
    m_inspectors->setCurrentWidget(&m_views[tab]->inspector());
}

void Workspace::keyChanged()
{
    const std::optional<KeyFacts>& facts = m_key.facts();
    if (facts && facts->members > 0) {
        m_catalog.add(facts->key);
    }
    if (facts && std::exchange(m_awaitsFacts, false)) {
        m_history.watch(facts->key);
        const std::optional<Role> tabRole = m_kinds[m_tabs->currentIndex()].role;
        if (m_mayChangeTab && tabRole && tabRole != facts->role && facts->members > 0) {
            const auto suited = std::find_if(m_kinds.begin(), m_kinds.end(),
                                             [&](const ViewKind& kind) { return kind.role == facts->role; });
            showView((suited != m_kinds.end() ? *suited : m_kinds.first()).name);
        }
    }
    showState();
}

void Workspace::showState()
{
    const std::optional<Error>& failure = m_session.client.failure();
    m_heading->setVisible(m_key.name().has_value());
    showCaveat();
    if (m_key.facts()) {
        showTab(m_tabs->currentIndex());
        return;
    }
    m_pages->setCurrentWidget(m_state);
    m_inspectors->setCurrentIndex(0);
    const Action tryAgain{tr("Try again"), [this] { retry(); }};
    const Action edit{tr("Edit the connection…"), [this] { emit editConnectionWanted(); }};
    if (failure) {
        m_state->say(*failure, failure->kind == ErrorKind::Unreachable ? QList<Action>{tryAgain, edit}
                                                                       : QList<Action>{edit, tryAgain});
    } else if (m_key.problem()) {
        m_state->say(*m_key.problem(), m_key.problem()->kind == ErrorKind::OutOfScope
                                           ? QList<Action>{edit}
                                           : QList<Action>{tryAgain});
    } else if (m_session.client.state() != Client::State::Connected) {
        m_state->say(Tone::Calm, tr("Connecting to %1…").arg(m_session.client.endpoint().address()));
    } else if (m_key.name() || m_catalog.isLoading()) {
        m_state->say(Tone::Calm, tr("Reading…"));
    } else if (m_catalog.entries().isEmpty() && !m_catalog.problem()) {
        m_state->say(Tone::Calm, tr("No sorted set in %1").arg(m_session.client.policy().scopeText()),
                     tr("New ones appear by themselves. To start a queue or a rate window, type its name on "
                        "the left and press Enter."));
    } else {
        m_state->say(Tone::Calm, tr("Choose a sorted set"),
                     tr("Pick one on the left, or type its name there and press Enter."));
    }
}

void Workspace::showCaveat()
{
    const std::optional<Error>& failure = m_session.client.failure();
    const ScoreCodec codec = m_key.facts() ? m_key.facts()->codec : ScoreCodec(Unit::Plain);
    Clock& clock = m_session.clock;
    m_ageTimer.stop();
    if (failure && m_key.facts()) {
        const auto age = std::chrono::ceil<std::chrono::seconds>(localNow() - m_key.readAt());
        m_caveat->say(Tone::Danger, tr("Disconnected: this picture is %1 old.").arg(durationText(age)),
                      failure->message(), {tr("Try now"), [this] { retry(); }});
        m_ageTimer.start(std::chrono::seconds(1));
    } else if (codec.isTime() && clock.source() == Clock::Source::Hand &&
               unitBySize(*clock.now(codec)) == Unit::Plain) {
        m_caveat->say(Tone::Warning, tr("Now is set by hand to %1.").arg(clock.handSettingText()),
                      tr("On this key that is %1.").arg(codec.pointText(*clock.now(codec))),
                      {tr("Use the running clock"), [&clock] { clock.release(); }});
    } else {
        m_caveat->hide();
    }
}

void Workspace::showWorkOf(KeyView& view)
{
    const QString work = view.unfinishedWork();
    if (&view == currentView()) {
        m_work->hide();
    } else if (work.isEmpty()) {
        m_work->say(Tone::Calm, {}, view.notice().accessibleName());
    } else {
        m_work->say(Tone::Warning, work, {}, {tr("Stop"), [&view] { view.stopWork(); }});
    }
}

void Workspace::retry()
{
    m_session.client.retryNow();
    if (!m_key.facts()) {
        reload();
    }
    // Queued, because a new practice server replaces this workspace, with the button that was clicked.
    QMetaObject::invokeMethod(&m_connections, &ConnectionManager::retry, Qt::QueuedConnection);
}

KeyView* Workspace::currentView() const
{
    return m_pages->currentWidget()->findChild<KeyView*>();
}

} // namespace scoreline
