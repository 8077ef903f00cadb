#include "ui/shell/workspace/workspace_widget.h"

#include "models/base/values/bytes.h"
#include "models/queues/descriptions/queue_names.h"
#include "ui/kit/view/playback_bar.h"
#include "ui/kit/widgets/page_switch.h"
#include "ui/panels/command_log/command_rate.h"
#include "ui/shell/workspace/bottom_panel.h"
#include "ui/shell/workspace/console_link.h"
#include "ui/shell/workspace/key_header.h"
#include "ui/shell/workspace/no_view_panel.h"
#include "ui/shell/workspace/problem_notifier.h"
#include "ui/shell/workspace/stale_data_banner.h"
#include "ui/shell/workspace/view_tabs.h"

namespace scoreline::shell {

using namespace workspace;
using namespace views;
using namespace panels;

WorkspaceWidget::WorkspaceWidget(ConnectionManager& connections)
    : m_connections(connections), m_context(*connections.session(), connections.source(), viewKinds()),
      m_views(m_context.views.size()), m_subjects(new SubjectList(m_context.overview)),
      m_keyPanel(new KeyPanel(m_context.catalog, m_context.session.patterns)), m_heading(new QWidget),
      m_header(new KeyHeader(m_context.key, m_context.session.patterns)), m_headerTools(new QStackedWidget),
      m_tabs(new ViewTabs(m_context.views)),
      m_staleBanner(new StaleDataBanner(m_context.session, m_context.key, m_context.overview)),
      m_work(new Banner(Banner::Kind::Notice)), m_pages(new QStackedWidget), m_inspectors(new QStackedWidget),
      m_state(new NoViewPanel(m_context.session, m_context.catalog, m_context.key))
{
    m_keyPanel->showSparklinesFrom(m_context.history);
    m_keyPanel->showSubjects(m_subjects);
    m_inspectors->addWidget(surface("panel"));
    m_headerTools->addWidget(new QWidget);
    m_headerTools->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QWidget* centre = makeCentre();
    fill(m_keyPanel, centre, m_inspectors, makeBottom());

    connect(m_keyPanel, &KeyPanel::keyChosen, this, [this](const QByteArray& key) {
        // The tree keeps the focus, so that the arrow keys move on to the next key.
        qobject_cast<QLineEdit*>(focusWidget()) != nullptr ? openTypedKey(key, {}) : openKey(key);
    });
    connect(m_subjects, &SubjectList::subjectChosen, this, [this](const QByteArray& id) { openSubject(id); });
    connect(m_subjects, &SubjectList::overviewChosen, this, [this] { showView(overviewName); });
    connect(&m_context.overview, &health::Overview::changed, this, &WorkspaceWidget::markOpenSubject);
    connect(new ProblemNotifier(m_context, this), &ProblemNotifier::failed, this, &WorkspaceWidget::warned);
    connect(m_state, &NoViewPanel::viewWanted, this, &WorkspaceWidget::showView);
    connect(m_state, &NoViewPanel::descriptionWanted, this, &WorkspaceWidget::describeKey);
    connect(m_tabs, &ViewTabs::currentChanged, this, [this] {
        m_viewWasChosen = true;
        const bool wasOnOverview = std::exchange(m_isWithoutTab, !currentKind().hasTab());
        m_hidesKey = m_isWithoutTab ||
                     (wasOnOverview && !m_opening && currentKind().needs == ViewKind::Needs::Nothing);
        showState();
    });
    connect(&m_context.key, &OpenKey::changed, this, &WorkspaceWidget::keyChanged);
    connect(&m_context.catalog, &KeyCatalog::keysChanged, this, &WorkspaceWidget::showState);
    connect(&m_context.session.client, &Client::stateChanged, this, &WorkspaceWidget::showState);
    connect(m_staleBanner, &StaleDataBanner::retryWanted, this, &WorkspaceWidget::retry);
    connect(m_staleBanner, &StaleDataBanner::editConnectionWanted, this,
            &WorkspaceWidget::editConnectionWanted);
    connect(m_state, &NoViewPanel::retryWanted, this, &WorkspaceWidget::retry);
    connect(m_state, &NoViewPanel::editConnectionWanted, this, &WorkspaceWidget::editConnectionWanted);
    connect(&m_context.openedKeys, &OpenedKeys::failed, this, &WorkspaceWidget::warned);
    m_context.catalog.rescan();
    showState();
}

WorkspaceWidget::~WorkspaceWidget()
{
    // The widgets refer to the members, so they must be deleted first.
    m_tabs->disconnect(this);
    while (count() > 0) {
        delete widget(0);
    }
}

void WorkspaceWidget::search(const QString& viewName, const QString& text)
{
    showView(viewName);
    if (m_currentView != nullptr) {
        m_currentView->setFocus();
    }
    if (m_currentView != nullptr && !text.isEmpty()) {
        m_currentView->search(text);
    }
}

void WorkspaceWidget::showView(const QString& name)
{
    for (int tab = 0; tab < m_context.views.size(); ++tab) {
        if (m_context.views[tab].name == name) {
            m_viewWasChosen = true;
            m_tabs->setCurrentIndex(tab);
        }
    }
}

void WorkspaceWidget::showViewTemporarily(const QString& name)
{
    const bool wasChosen = m_viewWasChosen;
    showView(name);
    m_viewWasChosen = wasChosen;
}

void WorkspaceWidget::stepToTab(int tab)
{
    m_viewWasChosen = true;
    m_tabs->stepToTab(tab);
}

void WorkspaceWidget::focusKeyFilter()
{
    if (!shows(Side::Keys)) {
        toggle(Side::Keys);
    }
    m_keyPanel->focusFilter();
}

void WorkspaceWidget::focusSearch()
{
    View* view = currentView();
    if (view != nullptr && view->focusProxy() != nullptr && view->focusProxy()->isVisible()) {
        view->setFocus(Qt::ShortcutFocusReason);
    } else {
        focusKeyFilter();
    }
}

void WorkspaceWidget::describeKey()
{
    m_header->describeKey();
}

void WorkspaceWidget::copyKeyName()
{
    m_header->copyName();
}

void WorkspaceWidget::refresh()
{
    m_context.catalog.rescan(Origin::Routine);
    m_context.key.refresh();
    for (View* view : std::as_const(m_views)) {
        if (view != nullptr) {
            view->readAgain();
        }
    }
}

bool WorkspaceWidget::isShowing(const QByteArray& key, const QString& viewName) const
{
    return m_context.key.name() == key && this->viewName() == viewName;
}

QString WorkspaceWidget::viewName() const
{
    return currentKind().name;
}

const ViewKind& WorkspaceWidget::currentKind() const
{
    return m_context.views[m_tabs->currentIndex()];
}

std::function<void()> WorkspaceWidget::availableUndo() const
{
    if (m_currentView == nullptr) {
        return {};
    }
    QPushButton* offer = m_currentView->notice().availableUndo();
    return offer != nullptr ? [offer] { offer->click(); } : m_currentView->lastUndo();
}

PaletteSources WorkspaceWidget::paletteSources()
{
    const QString view = tr("in %1").arg(currentKind().title);
    QList<PaletteEntry> libraryQueues;
    for (const health::Subject& subject : m_context.overview.status().subjects) {
        if (subject.queue && subject.library != ownLibrary) {
            libraryQueues.append(
                {.label = subject.title,
                 .hint = tr("%1 queue: %2").arg(queues::libraryTitleOf(subject.library), subject.label),
                 .run = [this, id = subject.id] { openSubject(id); }});
        }
    }
    return {.commands = entriesOfButtons(*m_pages, view) + entriesOfButtons(*m_headerTools, view) +
                        entriesOfButtons(*m_inspectors, tr("in the inspector")),
            .queues = libraryQueues,
            .catalog = &m_context.catalog,
            .open =
                [this](const QByteArray& key, const QString& name) {
                    chooseViewAutomatically();
                    openTypedKey(key, name);
                },
            .searchJobs = m_context.overview.queues().readings().isEmpty()
                              ? std::function<void(const QString&)>()
                              : std::bind_front(&WorkspaceWidget::search, this, jobSearchName),
            .findUser = m_context.overview.limiterExamples().isEmpty()
                            ? std::function<void(const QString&)>()
                            : std::bind_front(&WorkspaceWidget::search, this, userLimitsName)};
}

void WorkspaceWidget::showCommandLog()
{
    bottom().switchToPage(m_commands);
}

void WorkspaceWidget::showExpiryEvents(std::optional<bool> listens)
{
    bottom().switchToPage(m_events);
    if (listens) {
        m_events->setListening(*listens);
    }
}

void WorkspaceWidget::showConsole()
{
    bottom().switchToPage(m_console);
    m_console->setFocus();
}

bool WorkspaceWidget::isSettled() const
{
    const View* view = currentView();
    return m_keyPanel->isSettled() && !m_context.overview.isLoading() && !m_context.key.isLoading() &&
           !m_context.history.isLoading() && (view == nullptr || view->isSettled());
}

QString WorkspaceWidget::unfinishedWork() const
{
    const QStringList sentences = mapped(
        m_views, [&](const View* view) { return view != nullptr ? view->unfinishedWork() : QString(); });
    return sentences.join(u' ').simplified();
}

View* WorkspaceWidget::viewWithCleanupOffer() const
{
    const auto found = std::ranges::find_if(
        m_views, [](const View* view) { return view != nullptr && !view->cleanupOffer().isEmpty(); });
    return found != m_views.end() ? *found : nullptr;
}

void WorkspaceWidget::showEvent(QShowEvent* /*event*/)
{
    m_context.key.setPaused(m_hidesKey);
    m_context.catalog.setPaused(false);
}

void WorkspaceWidget::hideEvent(QHideEvent* /*event*/)
{
    m_context.key.setPaused(true);
    m_context.catalog.setPaused(!m_context.overview.isNotifying());
}

QWidget* WorkspaceWidget::makeCentre()
{
    connect(m_header, &KeyHeader::choiceNotSaved, this, &WorkspaceWidget::warned);

    m_heading->setLayout(column({row({{m_header, 1}, m_headerTools}), m_tabs}, 2));

    m_work->setObjectName("work");
    m_pages->addWidget(m_state);

    auto* centre = new QWidget;
    QVBoxLayout* layout = column({m_heading, m_staleBanner, m_work, {m_pages, 1}}, 10, {16, 9, 16, 12});
    centre->setLayout(layout);
    if (m_context.source.followsPlayhead) {
        auto* bar = new PlaybackBar(m_context.source);
        layout->insertWidget(1, m_playback = bar);
        connect(bar, &PlaybackBar::recordingWanted, this, &WorkspaceWidget::recordingWanted);
        // The keys are listed again once the playhead has come to rest.
        auto* rescan = new QTimer(this);
        rescan->setSingleShot(true);
        rescan->setInterval(300ms);
        rescan->callOnTimeout(this, [this] { m_context.catalog.rescan(Origin::Routine); });
        connect(m_context.source.playback.get(), &traces::Playback::keysChanged, this, [this, rescan] {
            m_currentView != nullptr ? m_currentView->refresh() : m_context.key.refresh();
            rescan->start();
        });
    }
    return centre;
}

BottomPanel* WorkspaceWidget::makeBottom()
{
    m_commands = new CommandPanel(m_context.session.client.log());
    m_events = new EventsPanel(m_context.session, m_context.key, m_context.source.shop() != nullptr);
    m_console = new ConsolePanel(m_context.session, m_context.catalog,
                                 m_context.source.isSandbox ? ScopeGuard::ServerAcl : ScopeGuard::Client);
    new ConsoleLink(*this, m_context);
    auto* panel = new BottomPanel(new CommandRate(m_context.session.client.log()));
    panel->addPage(tr("Commands"), m_commands, m_commands->controls());
    panel->addPage(tr("Expiry events"), m_events, m_events->controls());
    panel->addPage(tr("Console"), m_console, m_console->controls());
    return panel;
}

void WorkspaceWidget::showTab(int tab)
{
    if (m_views[tab] == nullptr) {
        m_views[tab] = m_context.views[tab].make(m_context);
        connect(m_views[tab], &View::viewWanted, this, &WorkspaceWidget::showView);
        connect(m_views[tab], &View::workChanged, this, [this, tab] { showWorkOf(*m_views[tab]); });
        connect(m_views[tab], &View::keyWanted, this, &WorkspaceWidget::openKey);
        connect(m_views[tab], &View::subjectWanted, this, &WorkspaceWidget::openSubject);
        connect(m_views[tab], &View::findingWanted, this, &WorkspaceWidget::openFinding);
        connect(m_views[tab], &View::jobWanted, this, &WorkspaceWidget::openJob);
        connect(m_views[tab], &View::jobSearchWanted, this,
                [this](const QString& text) { search(jobSearchName, text); });
        connect(m_views[tab], &View::userWanted, this,
                [this](const QByteArray& id) { search(userLimitsName, displayText(id)); });
        connect(m_views[tab], &View::limiterWanted, this, &WorkspaceWidget::openLimiter);
        connect(m_views[tab], &View::inspectorWidthChanged, this,
                [this] { setInspectorWide(m_currentView != nullptr && m_currentView->isInspectorWide()); });
        connect(m_views[tab], &View::databaseWanted, this, &WorkspaceWidget::databaseWanted);
        connect(m_views[tab], &View::startWanted, this, [this](const QString& name) {
            showView(name);
            m_currentView->start();
        });
        connectTracing(*m_views[tab]);
        // A view that cannot shrink any further scrolls instead of overlapping itself.
        m_pages->addWidget(scrollArea(m_views[tab]));
        m_inspectors->addWidget(&m_views[tab]->inspector());
        m_headerTools->addWidget(&m_views[tab]->headerTools());
    }
    m_currentView = m_views[tab];
    if (m_currentView == m_workingView) {
        m_work->hide();
    }
    switchToPage(*m_pages, m_views[tab]->parentWidget()->parentWidget());
    switchToPage(*m_inspectors, &m_views[tab]->inspector());
    m_headerTools->setCurrentWidget(&m_views[tab]->headerTools());
    setInspectorWide(m_currentView->isInspectorWide());
}

void WorkspaceWidget::connectTracing(View& view)
{
    connect(&view, &View::memberTraceWanted, this, [this](const QByteArray& member) {
        showView(traceName);
        m_currentView->traceMember(member);
    });
    connect(&view, &View::recordingWanted, this, &WorkspaceWidget::recordingWanted);
    connect(&view, &View::recordingMade, this, [this] {
        if (!m_context.source.isGuided && unfinishedWork().isEmpty() && viewWithCleanupOffer() == nullptr &&
            !m_context.overview.isNotifying()) {
            emit recordingWanted(true);
        }
    });
    connect(&view, &View::recordingFileWanted, this, &WorkspaceWidget::recordingFileWanted);
    connect(&view, &View::labWanted, this, &WorkspaceWidget::labWanted);
}

void WorkspaceWidget::showState()
{
    const ViewKind& view = currentKind();
    if (m_playback != nullptr) {
        m_playback->setVisible(view.name != traceName);
    }
    const bool showsKey = m_context.key.name() && !m_hidesKey;
    m_heading->setVisible(showsKey);
    setHasInspector(view.name != overviewName);
    m_context.key.setPaused(m_hidesKey || !isVisible() || window()->isMinimized());
    markOpenSubject();
    m_staleBanner->setAboutKey(showsKey || view.needs != ViewKind::Needs::Nothing);
    const std::optional<KeyFacts>& facts = m_context.key.facts();
    const bool canShowServer = m_context.session.client.state() == Client::State::Connected ||
                               m_context.overview.checkup().diagnosis();
    if ((view.needs == ViewKind::Needs::Nothing && canShowServer) ||
        (facts && canShow(view, *facts) && showsKey)) {
        showTab(m_tabs->currentIndex());
        return;
    }
    m_currentView = nullptr;
    switchToPage(*m_pages, m_state);
    switchToPage(*m_inspectors, m_inspectors->widget(0));
    m_headerTools->setCurrentIndex(0);
    m_state->updateState();
}

void WorkspaceWidget::markOpenSubject()
{
    const std::optional<KeyFacts>& facts = m_context.key.facts();
    const std::optional<QByteArray> id = facts ? m_context.overview.subjectIdOf(*facts) : std::nullopt;
    const health::Subject* subject = id ? m_context.overview.subject(*id) : nullptr;
    const queues::QueueStatus counts =
        subject != nullptr ? subject->counts.value_or(queues::QueueStatus()) : queues::QueueStatus();
    m_tabs->setCount("failures", counts.failed);
    m_tabs->setCount("workers", counts.workers);
    if (m_isWithoutTab) {
        m_subjects->markOverview();
    } else if (m_hidesKey) {
        m_subjects->markOpen(std::nullopt);
    } else if (facts || !m_context.key.isLoading()) {
        m_subjects->markOpen(id);
    }
}

void WorkspaceWidget::showWorkOf(View& view)
{
    emit workChanged();
    const QString work = view.unfinishedWork();
    m_workingView = work.isEmpty() ? nullptr : &view;
    if (&view == currentView()) {
        m_work->hide();
    } else if (work.isEmpty()) {
        m_work->showMessage(Tone::Neutral, {}, view.notice().accessibleName());
    } else {
        m_work->showMessage(Tone::Warning, work, {}, Action::stop([&view] { view.stopWork(); }));
    }
}

void WorkspaceWidget::retry()
{
    m_context.session.client.retryNow();
    m_context.session.permissions.forget();
    if (!m_context.key.facts()) {
        reload();
    }
    // Queued, because a new practice server deletes this workspace, including the button that was clicked.
    QMetaObject::invokeMethod(&m_connections, &ConnectionManager::retry, Qt::QueuedConnection);
}

} // namespace scoreline::shell
