#include "ui/shell/window/main_window.h"

#include "models/base/values/bytes.h"
#include "models/training/labs/lab_file.h"
#include "ui/kit/view/clock_dialog.h"
#include "ui/kit/widgets/breakable_text.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/kit/widgets/reading_order.h"
#include "ui/shell/connect/connection_dialog.h"
#include "ui/shell/palette/palette.h"
#include "ui/shell/window/connection_menus.h"
#include "ui/shell/window/menu_bar.h"
#include "ui/shell/window/top_bar.h"
#include "ui/shell/window/welcome_bar.h"
#include "ui/shell/window/window_settings.h"
#include "ui/shell/window/zoom.h"
#include "ui/shell/workspace/lab_scenes.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <QCloseEvent>
#include <QScreen>
#include <QStackedWidget>

namespace scoreline::shell {

using namespace training;
using namespace workspace;
using namespace views;
using namespace panels;

MainWindow::MainWindow(ConnectionManager& connections)
    : m_connections(connections), m_menus(new ConnectionMenus(connections, this)),
      m_menuBar(new MenuBar(*m_menus)), m_bar(new TopBar(*m_menus, m_menuBar->spareRoom())),
      m_welcome(new WelcomeBar(this)), m_warning(new Banner(Banner::Kind::Notice, this)),
      m_pages(new QStackedWidget), m_state(new StatePanel), m_labs(new LabPanel(connections, this))
{
    setWindowIcon(QIcon(iconPixmap("scoreline", Colour::Text, 128)));
    setMinimumSize(Zoom::instance().minimumWindowSize());
    resize(1440, 900);
    m_warning->setObjectName("warning");
    m_pages->addWidget(m_state);
    setCentralWidget(new ReadingOrderPage);
    centralWidget()->setLayout(column({m_bar, m_welcome, m_warning, {row({m_labs, m_pages}, 0), 1}}, 0));
    keepCopiedTextPlain(this);
    setMenuBar(m_menuBar);
    m_pages->setAccessibleName(tr("Workspace"));
    m_pages->setFocus();

    connectTeaching();
    connect(m_menuBar, &MenuBar::recordingFileWanted, this, &MainWindow::chooseRecordingFile);
    connect(m_menuBar, &MenuBar::paletteWanted, this, &MainWindow::showPalette);

    connect(m_menus, &ConnectionMenus::editConnectionWanted, this, &MainWindow::editConnection);
    connect(m_menus, &ConnectionMenus::newWindowRequested, this, &MainWindow::newWindowRequested);
    connect(m_menus, &ConnectionMenus::leaveRequested, this, &MainWindow::leaveWhenConfirmed);
    connect(m_menus, &ConnectionMenus::resetShopWanted, this, &MainWindow::resetShop);
    connect(m_menus, &ConnectionMenus::zoneChanged, this, [this] {
        if (m_workspace != nullptr) {
            m_workspace->reload();
        }
    });
    connect(m_menus, &ConnectionMenus::setClockWanted, this, [this] {
        if (m_workspace != nullptr) {
            showClockDialog(m_workspace, m_connections.session()->clock);
        }
    });
    connect(&connections, &ConnectionManager::sessionStarted, this, &MainWindow::startWorkspace);
    connect(&connections, &ConnectionManager::sessionEnding, this, &MainWindow::endWorkspace);
    connect(&connections, &ConnectionManager::changed, this, &MainWindow::showConnectionState);
}

void MainWindow::connectTeaching()
{
    const auto toggleLabs = [this] {
        m_labs->setOpen(m_labs->isHidden());
        m_labs->takeFocus();
    };
    connect(m_bar, &TopBar::labsWanted, this, toggleLabs);
    connect(m_menuBar, &MenuBar::labsWanted, this, toggleLabs);
    connect(&m_labs->guide(), &LabGuide::warned, this, &MainWindow::warn);
    connect(m_labs, &LabPanel::classWasReset, this, [this] {
        WindowSettings().setWelcomed(false);
        welcome();
        leaveWhenConfirmed([this] { m_connections.openNewPractice(); });
    });
    connect(m_welcome, &WelcomeBar::answered, this, [this] {
        m_welcomes = false;
        m_welcome->hide();
        WindowSettings().setWelcomed(true);
    });
    connect(m_welcome, &WelcomeBar::labWanted, this, [this] { openLab(builtInLabs().first()); });
    connect(m_welcome, &WelcomeBar::connectionWanted, this, &MainWindow::editConnection);
    connect(&Zoom::instance(), &Zoom::changed, this,
            [this] { setMinimumSize(Zoom::instance().minimumWindowSize()); });
}

void MainWindow::welcome()
{
    m_welcomes = true;
    m_welcome->setVisible(m_connections.source().shop() != nullptr);
}

void MainWindow::openWith(const std::optional<QByteArray>& key, const QString& viewName)
{
    m_firstKey = key;
    m_firstView = viewName;
}

void MainWindow::resume(const WindowState& state)
{
    m_resumed = state;
    if (!restoreGeometry(state.geometry)) {
        resize(size().boundedTo(screen()->availableSize() * 0.92));
    }
}

WindowState MainWindow::state() const
{
    // A lab arranges the panes itself.
    if (m_workspace == nullptr || m_connections.source().isGuided) {
        return {.geometry = saveGeometry(), .arrangement = m_resumed.arrangement};
    }
    return {.geometry = saveGeometry(),
            .arrangement = m_workspace->arrangement(),
            .connection = m_connections.source().id,
            .key = m_workspace->keyName().value_or(QByteArray()),
            .view = m_workspace->viewName()};
}

void MainWindow::openLab(const Lab& lab)
{
    m_labs->setOpen(true);
    m_labs->guide().choose(lab);
}

void MainWindow::warn(const Error& warning)
{
    m_warning->showMessage(Tone::Warning, warning.cause, warning.remedy);
}

bool MainWindow::isSettled() const
{
    if (!m_labs->guide().activity().isEmpty()) {
        return false;
    }
    return m_workspace != nullptr ? m_workspace->isSettled() && !m_resetting.isBusy()
                                  : m_connections.problem().has_value();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!m_quitIsConfirmed && m_workspace != nullptr &&
        needsLeaveConfirmation(*m_workspace, LeaveKind::CloseWindow)) {
        event->ignore();
        confirmLeaving(*m_workspace, LeaveKind::CloseWindow, [this] {
            m_quitIsConfirmed = true;
            close();
        });
    } else if (m_labs->guide().hasKeyReservation()) {
        event->ignore();
        connect(&m_labs->guide(), &LabGuide::left, this, &QWidget::close, Qt::SingleShotConnection);
        m_labs->guide().leave();
    }
}

void MainWindow::leaveWhenConfirmed(const std::function<void()>& leave)
{
    goWhenConfirmed(LeaveKind::LeaveConnection, leave);
}

void MainWindow::goWhenConfirmed(LeaveKind kind, const std::function<void()>& leave)
{
    if (m_workspace == nullptr || !needsLeaveConfirmation(*m_workspace, kind)) {
        leave();
    } else {
        confirmLeaving(*m_workspace, kind, leave);
    }
}

void MainWindow::startWorkspace()
{
    m_workspace = new WorkspaceWidget(m_connections);
    m_pages->setCurrentIndex(m_pages->addWidget(m_workspace));
    connect(m_workspace, &WorkspaceWidget::editConnectionWanted, this, &MainWindow::editConnection);
    connect(m_workspace, &WorkspaceWidget::warned, this, &MainWindow::warn);
    // Queued, because switching deletes the workspace.
    connect(m_workspace, &WorkspaceWidget::databaseWanted, m_menus, &ConnectionMenus::switchToDatabase,
            Qt::QueuedConnection);
    connect(m_workspace, &WorkspaceWidget::recordingWanted, this, &MainWindow::showRecording,
            Qt::QueuedConnection);
    connect(m_workspace, &WorkspaceWidget::recordingFileWanted, this, &MainWindow::chooseRecordingFile);
    connect(
        m_workspace, &WorkspaceWidget::labWanted, this,
        [this](const QString& name) { openLab(*findLab(name)); }, Qt::QueuedConnection);
    const health::Checkup& checkup = m_workspace->overview().checkup();
    connect(&checkup, &health::Checkup::changed, m_menus, [this, &checkup] {
        m_menus->setDatabaseSizes(checkup.databases().value_or(QList<health::DatabaseSize>()));
    });
    m_menuBar->setWorkspace(m_workspace);
    m_workspace->arrange(m_resumed.arrangement);
    new LabScenes(*m_labs, m_workspace, m_connections.source().isGuided);
    if (!m_connections.source().isGuided) {
        openInitialKey();
    }
}

void MainWindow::openInitialKey()
{
    const std::optional<QByteArray> key = std::exchange(m_firstKey, std::nullopt);
    const QString view = std::exchange(m_firstView, {});
    const QByteArray lastKey = std::exchange(m_resumed.key, {});
    const ConnectionSource& source = m_connections.source();
    const bool resumes = view.isEmpty() && !lastKey.isEmpty() && m_resumed.connection == source.id &&
                         source.mayStillHave(lastKey);
    if (key) {
        m_workspace->openKey(*key, view.isEmpty() ? viewKinds().first().name : view);
    } else if (resumes) {
        m_workspace->openKey(lastKey, m_resumed.view);
        if (!source.isSandbox) {
            m_workspace->showView(overviewName);
        }
    } else if (QStringList{overviewName, jobSearchName, userLimitsName}.contains(view) ||
               (view.isEmpty() && !source.isSandbox && !source.followsPlayhead)) {
        m_workspace->showView(view.isEmpty() ? overviewName : view);
    } else if (const std::optional<ConnectionSource::FirstView> suggested = source.suggestion(view)) {
        m_workspace->openKey(suggested->key, suggested->view);
    } else {
        m_workspace->openFirstKey(view.isEmpty() && source.followsPlayhead ? traceName : view);
    }
    if (view.isEmpty() && !source.followsPlayhead) {
        m_workspace->chooseViewAutomatically();
    }
    if (!key && m_workspace->shows(WorkspaceWidget::Side::Keys)) {
        m_workspace->focusKeyFilter();
    }
}

void MainWindow::endWorkspace()
{
    m_resetting.cancel();
    if (m_palette) {
        m_palette->dismiss();
    }
    m_menuBar->setWorkspace(nullptr);
    if (m_workspace != nullptr) {
        m_resumed.arrangement = state().arrangement;
        m_warning->hide();
        if (const QString work = m_workspace->unfinishedWork();
            !work.isEmpty() && !m_connections.source().isGuided) {
            m_warning->showMessage(Tone::Warning, tr("Leaving the connection interrupted an operation."),
                                   work + u' ' + tr("Run it again to finish."));
        }
        delete std::exchange(m_workspace, nullptr);
    }
}

void MainWindow::showConnectionState()
{
    const QString name = previewText(m_connections.profile().name.toUtf8(), 60);
    setWindowTitle(tr("%1 – Scoreline").arg(name));
    m_welcome->setVisible(m_welcomes && m_connections.source().shop() != nullptr);
    const std::optional<Error>& problem = m_connections.problem();
    const Action retry{tr("Try again"), [this] { m_connections.retry(); }};
    const auto edit = [this] { editConnection(); };
    if (const ConnectionSource& source = m_connections.source(); source.followsPlayhead) {
        const Action leave = source.previous ? Action{tr("Back to live"), [this] { m_connections.goBack(); }}
                                             : Action{tr("Connect to a server…"), edit};
        problem
            ? m_state->showMessage(Tone::Warning, tr("The recording cannot be opened"), problem->message(),
                                   {{tr("Open another…"), [this] { chooseRecordingFile(); }}, leave})
            : m_state->showMessage(Tone::Neutral, tr("Opening %1…").arg(name), source.openingText(), {leave});
    } else if (!problem) {
        m_state->showMessage(Tone::Neutral, m_connections.source().isSandbox
                                                ? tr("Starting the practice server…")
                                                : tr("Opening %1…").arg(name));
    } else if (m_connections.source().isSandbox) {
        m_state->showMessage(Tone::Warning, tr("Practice server unavailable"), problem->message(),
                             {{tr("Connect to a server…"), edit}, retry});
    } else {
        m_state->showMessage(*problem, {{tr("Enter password…"), edit}, retry});
    }
}

void MainWindow::editConnection()
{
    auto* dialog = new ConnectionDialog(m_connections, this);
    connect(dialog, &ConnectionDialog::newWindowRequested, this, &MainWindow::newWindowRequested);
    connect(dialog, &ConnectionDialog::leaveRequested, this, &MainWindow::leaveWhenConfirmed);
    connect(dialog, &ConnectionDialog::warned, this, &MainWindow::warn);
    dialog->open();
}

/// The key and the view stay as they are.
void MainWindow::showRecording(bool isShown)
{
    if (m_workspace == nullptr || isShown == m_connections.source().followsPlayhead) {
        return;
    }
    goWhenConfirmed(LeaveKind::ShowRecording, [this, isShown] {
        const bool isFromFile =
            !isShown && m_connections.source().playback != m_connections.source().previous->playback;
        if (!isFromFile) {
            openWith(m_workspace->keyName(), m_workspace->viewName());
        }
        m_connections.source().playback->setPlaying(false);
        isShown ? m_connections.openRecording() : m_connections.goBack();
    });
}

void MainWindow::chooseRecordingFile()
{
    chooseFileToOpen(this, {tr("Open a recording"), tr("Recordings (*.trace);;All files (*)")},
                     [this](const QString& path) {
                         goWhenConfirmed(LeaveKind::ShowRecording, [this, path] {
                             m_connections.openRecording(RecordingFile{.path = path, .showsFinding = true});
                         });
                     });
}

void MainWindow::resetShop()
{
    if (m_workspace == nullptr || m_connections.source().shop() == nullptr) {
        return;
    }
    // A running sweep, for example, would continue on the new data.
    if (const QString work = m_workspace->unfinishedWork(); !work.isEmpty()) {
        m_warning->showMessage(Tone::Warning, tr("The practice shop was not reset."),
                               work + u' ' + tr("Stop it first."));
        return;
    }
    m_resetting.start(m_connections.source().shop()->reset(), [this](const Result<Done>& outcome) {
        if (outcome) {
            m_workspace->reload();
            m_warning->showMessage(Tone::Good, tr("The practice shop was reset."),
                                   tr("Only keys under %1 were replaced.").arg(shop::prefix));
        } else {
            warn(outcome.error());
        }
    });
}

void MainWindow::showPalette()
{
    if (m_palette && m_palette->isVisible()) {
        m_palette->dismiss();
        return;
    }
    PaletteSources sources = m_workspace != nullptr ? m_workspace->paletteSources() : PaletteSources();
    sources.commands =
        m_menuBar->paletteEntriesAround(sources.commands + entriesOfButtons(*m_labs, tr("in Labs")));
    m_palette = new Palette(centralWidget(), sources);
}

} // namespace scoreline::shell
