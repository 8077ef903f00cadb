#include "ui/shell/workspace/workspace.h"

#include "models/keys/catalog/opened_keys.h"
#include "ui/kit/widgets/page_switch.h"
#include "ui/panels/command_log/command_panel.h"
#include "ui/panels/console/console_panel.h"
#include "ui/panels/expiry_events/events_panel.h"
#include "ui/panels/keys/key_panel.h"
#include "ui/shell/workspace/bottom_panel.h"
#include "ui/shell/workspace/key_header.h"
#include "ui/shell/workspace/no_view_panel.h"
#include "ui/shell/workspace/stale_data_banner.h"
#include "ui/shell/workspace/view_tabs.h"
#include "ui/views/findings/findings_view.h"

#include <QStackedWidget>

namespace scoreline::shell {

using namespace history;
using namespace training;
using namespace workspace;
using namespace views;
using namespace panels;

Workspace::Workspace(ConnectionManager& connections)
    : m_connections(connections), m_session(*connections.session()), m_catalog(m_session), m_key(m_session),
      m_history(m_session, connections.storePath(SampleStore::defaultPath()),
                connections.shop() != nullptr ? QList<Watch>{{QByteArray(shop::prefix) + '*', true}}
                                              : QList<Watch>()),
      m_journal(connections.storePath(UndoJournal::defaultPath()), m_session.client.endpoint().address()),
      m_checkup(m_session, m_catalog, m_history.store()), m_kinds(viewKinds()), m_views(m_kinds.size()),
      m_keyPanel(new KeyPanel(m_catalog, m_session.patterns)), m_heading(new QWidget),
      m_header(new KeyHeader(m_key, m_session.patterns)), m_tabs(new ViewTabs(m_kinds)),
      m_staleBanner(new StaleDataBanner(m_session, m_key)), m_work(new Banner(Banner::Kind::Notice)),
      m_pages(new QStackedWidget), m_inspectors(new QStackedWidget),
      m_state(new NoViewPanel(m_session, m_catalog, m_key))
{
    m_keyPanel->showSparklinesFrom(m_history);
    m_inspectors->addWidget(surface("panel"));
    QWidget* centre = makeCentre();
    fill(m_keyPanel, centre, m_inspectors, makeBottom());

    connect(m_keyPanel, &KeyPanel::keyChosen, this, [this](const QByteArray& key) {
        // The tree keeps the focus, so that the arrow keys move on to the next key.
        qobject_cast<QLineEdit*>(focusWidget()) != nullptr ? openTypedKey(key, {}) : openKey(key);
    });
    connect(m_tabs, &ViewTabs::currentChanged, this, [this] {
        m_viewWasChosen = true;
        showState();
    });
    connect(&m_key, &OpenKey::changed, this, &Workspace::keyChanged);
    connect(&m_catalog, &KeyCatalog::keysChanged, this, &Workspace::showState);
    connect(&m_session.client, &Client::stateChanged, this, &Workspace::showState);
    connect(m_staleBanner, &StaleDataBanner::retryWanted, this, &Workspace::retry);
    connect(m_staleBanner, &StaleDataBanner::editConnectionWanted, this, &Workspace::editConnectionWanted);
    connect(m_state, &NoViewPanel::retryWanted, this, &Workspace::retry);
    connect(m_state, &NoViewPanel::editConnectionWanted, this, &Workspace::editConnectionWanted);
    connect(new OpenedKeys(m_session, m_catalog, m_key, this), &OpenedKeys::failed, this, &Workspace::warned);
    m_catalog.rescan();
    showState();
}

Workspace::~Workspace()
{
    // The widgets refer to the members, so they must be deleted first.
    m_tabs->disconnect(this);
    while (count() > 0) {
        delete widget(0);
    }
}

void Workspace::openKey(const QByteArray& key, const QString& viewName)
{
    open(key, {.mayChangeTab = viewName.isEmpty()});
    showView(viewName);
}

void Workspace::open(const QByteArray& key, const Opening& opening)
{
    m_opening = opening;
    m_history.stop();
    m_key.open(key);
    m_keyPanel->markOpen(key);
}

void Workspace::openTypedKey(const QByteArray& key, const QString& viewName)
{
    open(key, {.mayChangeTab = viewName.isEmpty(), .passesFocus = true});
    showView(viewName);
}

void Workspace::reload()
{
    m_catalog.rescan();
    if (const std::optional<QByteArray> key = m_key.name()) {
        open(*key, {});
    }
}

void Workspace::showView(const QString& name)
{
    for (int tab = 0; tab < m_kinds.size(); ++tab) {
        if (m_kinds[tab].name == name) {
            m_viewWasChosen = true;
            m_tabs->setCurrentIndex(tab);
        }
    }
}

void Workspace::showViewTemporarily(const QString& name)
{
    const bool wasChosen = m_viewWasChosen;
    showView(name);
    m_viewWasChosen = wasChosen;
}

void Workspace::stepToTab(int tab)
{
    m_viewWasChosen = true;
    m_tabs->stepToTab(tab);
}

void Workspace::openFirstKey(const QString& viewName)
{
    showView(viewName);
    connect(&m_catalog, &KeyCatalog::keysChanged, this, [this] {
        if (!m_key.name() && !m_catalog.entries().isEmpty()) {
            open(m_catalog.entries().firstKey(), {});
        }
    });
}

void Workspace::focusKeyFilter()
{
    if (!shows(Side::Keys)) {
        toggle(Side::Keys);
    }
    m_keyPanel->focusFilter();
}

void Workspace::focusSearch()
{
    KeyView* view = currentView();
    if (view != nullptr && view->focusProxy() != nullptr && view->focusProxy()->isVisible()) {
        view->setFocus(Qt::ShortcutFocusReason);
    } else {
        focusKeyFilter();
    }
}

void Workspace::describeKey()
{
    m_header->describeKey();
}

void Workspace::copyKeyName()
{
    m_header->copyName();
}

void Workspace::refresh()
{
    m_catalog.rescan(Origin::Routine);
    if (KeyView* view = currentView()) {
        view->refresh();
    }
}

bool Workspace::isShowing(const QByteArray& key, const QString& viewName) const
{
    return m_key.name() == key && this->viewName() == viewName;
}

QString Workspace::viewName() const
{
    return m_kinds[m_tabs->currentIndex()].name;
}

std::function<void()> Workspace::availableUndo() const
{
    for (const Banner* banner : m_pages->currentWidget()->findChildren<Banner*>()) {
        if (QPushButton* offer = banner->availableUndo()) {
            return [offer] { offer->click(); };
        }
    }
    return currentView() != nullptr ? currentView()->lastUndo() : nullptr;
}

PaletteSources Workspace::paletteSources()
{
    const QString view = tr("in %1").arg(m_kinds[m_tabs->currentIndex()].title);
    return {.commands =
                entriesOfButtons(*m_pages, view) + entriesOfButtons(*m_inspectors, tr("in the inspector")),
            .catalog = &m_catalog,
            .open = [this](const QByteArray& key, const QString& name) {
                chooseViewAutomatically();
                openTypedKey(key, name);
            }};
}

void Workspace::showCommandLog()
{
    bottom().switchToPage(m_commands);
}

void Workspace::showExpiryEvents(std::optional<bool> listens)
{
    bottom().switchToPage(m_events);
    if (listens) {
        m_events->setListening(*listens);
    }
}

void Workspace::showConsole(const QString& line)
{
    bottom().switchToPage(m_console);
    m_console->prepare(line);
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

KeyView* Workspace::viewWithCleanupOffer() const
{
    const auto found = std::find_if(m_views.begin(), m_views.end(), [](const KeyView* view) {
        return view != nullptr && !view->cleanupOffer().isEmpty();
    });
    return found != m_views.end() ? *found : nullptr;
}

void Workspace::showEvent(QShowEvent* /*event*/)
{
    m_key.setPaused(false);
    m_catalog.setPaused(false);
}

void Workspace::hideEvent(QHideEvent* /*event*/)
{
    m_key.setPaused(true);
    m_catalog.setPaused(true);
}

QWidget* Workspace::makeCentre()
{
    connect(m_header, &KeyHeader::choiceNotSaved, this, &Workspace::warned);

    auto* heading = new QVBoxLayout(m_heading);
    heading->setContentsMargins(0, 0, 0, 0);
    heading->setSpacing(2);
    heading->addWidget(m_header);
    heading->addWidget(m_tabs);

    m_work->setObjectName("work");
    m_pages->addWidget(m_state);

    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins(16, 9, 16, 12);
    layout->setSpacing(10);
    layout->addWidget(m_heading);
    layout->addWidget(m_staleBanner);
    layout->addWidget(m_work);
    layout->addWidget(m_pages, 1);
    return centre;
}

BottomPanel* Workspace::makeBottom()
{
    m_commands = new CommandPanel(m_session.client.log());
    m_events = new EventsPanel(m_session, m_key, m_connections.shop() != nullptr);
    m_console = new ConsolePanel(m_session, m_catalog,
                                 m_connections.isPractice() ? ScopeGuard::ServerAcl : ScopeGuard::Client);
    connect(m_console, &ConsolePanel::wrote, this, &Workspace::refresh);
    auto* panel = new BottomPanel;
    panel->addPage(tr("Commands"), m_commands, m_commands->controls());
    panel->addPage(tr("Expiry events"), m_events, m_events->controls());
    panel->addPage(tr("Console"), m_console, m_console->controls());
    return panel;
}

void Workspace::showTab(int tab)
{
    if (m_views[tab] == nullptr) {
        m_views[tab] = m_kinds[tab].make({m_session, m_key, m_history, m_journal, m_connections, m_kinds});
        connect(m_views[tab], &KeyView::viewWanted, this, &Workspace::showView);
        connect(m_views[tab], &KeyView::workChanged, this, [this, tab] { showWorkOf(*m_views[tab]); });
        connect(m_views[tab], &KeyView::keyWanted, this, [this](const QByteArray& key) { openKey(key); });
        if (auto* findings = qobject_cast<FindingsView*>(m_views[tab])) {
            findings->present(m_checkup);
            connect(findings, &FindingsView::placeWanted, this, &Workspace::openKey);
        }
        // A view that cannot shrink any further scrolls instead of overlapping itself.
        auto* page = new QScrollArea;
        page->setWidgetResizable(true);
        page->setFocusPolicy(Qt::NoFocus);
        page->setWidget(m_views[tab]);
        m_pages->addWidget(page);
        m_inspectors->addWidget(&m_views[tab]->inspector());
    }
    switchToPage(*m_pages, m_views[tab]->parentWidget()->parentWidget());
    switchToPage(*m_inspectors, &m_views[tab]->inspector());
}

void Workspace::keyChanged()
{
    const std::optional<KeyFacts>& facts = m_key.facts();
    if (facts && facts->members > 0) {
        m_catalog.add(facts->key);
    }
    const std::optional<Opening> opening = facts ? std::exchange(m_opening, std::nullopt) : std::nullopt;
    if (opening) {
        m_history.watch(facts->key);
        QMetaObject::invokeMethod(this, &Workspace::keyShown, Qt::QueuedConnection);
        const std::optional<QString> suited =
            viewThatSuits(m_session, *facts, m_kinds[m_tabs->currentIndex()], m_viewWasChosen);
        if (opening->mayChangeTab && suited) {
            showView(*suited);
            chooseViewAutomatically();
        }
    }
    showState();
    // Focus the view so that a job id can be typed right after its queue's name, unless another key name is
    // being typed.
    const auto* typing = qobject_cast<QLineEdit*>(focusWidget());
    if (opening && opening->passesFocus && currentView()->focusProxy() != nullptr &&
        (typing == nullptr || typing->text().isEmpty())) {
        currentView()->setFocus();
    }
}

void Workspace::showState()
{
    m_heading->setVisible(m_key.name().has_value());
    m_staleBanner->updateState();
    // Findings are about the whole scope, so they need no key.
    const bool needsNoKey = viewName() == "findings" && !m_session.client.failure();
    if (m_key.facts() || needsNoKey) {
        showTab(m_tabs->currentIndex());
        return;
    }
    switchToPage(*m_pages, m_state);
    switchToPage(*m_inspectors, m_inspectors->widget(0));
    m_state->updateState();
}

void Workspace::showWorkOf(KeyView& view)
{
    const QString work = view.unfinishedWork();
    if (&view == currentView()) {
        m_work->hide();
    } else if (work.isEmpty()) {
        m_work->showMessage(Tone::Neutral, {}, view.notice().accessibleName());
    } else {
        m_work->showMessage(Tone::Warning, work, {}, Action::stop([&view] { view.stopWork(); }));
    }
}

void Workspace::retry()
{
    m_session.client.retryNow();
    m_session.permissions.forget();
    if (!m_key.facts()) {
        reload();
    }
    // Queued, because a new practice server deletes this workspace, including the button that was clicked.
    QMetaObject::invokeMethod(&m_connections, &ConnectionManager::retry, Qt::QueuedConnection);
}

KeyView* Workspace::currentView() const
{
    return m_pages->currentWidget()->findChild<KeyView*>();
}

} // namespace scoreline::shell
