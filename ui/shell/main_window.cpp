#include "ui/shell/main_window.h"

#include "models/core/bytes.h"
#include "ui/connect/connection_dialog.h"
#include "ui/shell/top_bar.h"
#include "ui/shell/workspace.h"
#include "ui/view/clock_dialog.h"
#include "ui/widgets/form_dialog.h"
#include "ui/widgets/state_panel.h"

#include <QCloseEvent>
#include <QShortcut>
#include <QStackedWidget>

namespace scoreline {

MainWindow::MainWindow(ConnectionManager& connections)
    : m_connections(connections), m_warning(new Banner(Banner::Kind::Notice, this)),
      m_pages(new QStackedWidget), m_state(new StatePanel)
{
    setWindowIcon(QIcon(iconPixmap("scoreline", Ink::Text, 128)));
    setMinimumSize(1000, 620);
    resize(1440, 900);
    auto* bar = new TopBar(connections);
    m_warning->setObjectName("warning");
    m_pages->addWidget(m_state);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(bar);
    layout->addWidget(m_warning);
    layout->addWidget(m_pages, 1);
    addShortcuts();
    m_pages->setFocus();

    connect(bar, &TopBar::editConnectionWanted, this, &MainWindow::editConnection);
    connect(bar, &TopBar::resetShopWanted, this, &MainWindow::resetShop);
    connect(bar, &TopBar::zoneChanged, this, [this] { m_workspace->reload(); });
    connect(bar, &TopBar::warned, this, &MainWindow::warn);
    connect(bar, &TopBar::setClockWanted, this,
            [this] { showClockDialog(m_workspace, m_connections.session()->clock); });
    connect(&connections, &ConnectionManager::sessionStarted, this, &MainWindow::startWorkspace);
    connect(&connections, &ConnectionManager::sessionEnding, this, &MainWindow::endWorkspace);
    connect(&connections, &ConnectionManager::changed, this, &MainWindow::showConnectionState);
}

void MainWindow::openWith(const std::optional<QByteArray>& key, const QString& viewName)
{
    m_firstKey = key;
    m_firstView = viewName;
}

void MainWindow::warn(const Error& warning)
{
    m_warning->say(Tone::Warning, warning.cause, warning.remedy);
}

bool MainWindow::isSettled() const
{
    return m_workspace != nullptr ? m_workspace->isSettled() && !m_resetting.isBusy()
                                  : m_connections.problem().has_value();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    const QString work = m_workspace != nullptr ? m_workspace->unfinishedWork() : QString();
    KeyView* offering = m_workspace != nullptr ? m_workspace->viewWithPartingOffer() : nullptr;
    if (!m_quitIsConfirmed && (!work.isEmpty() || offering != nullptr)) {
        event->ignore();
        askBeforeQuitting(work, offering);
    }
}

void MainWindow::askBeforeQuitting(const QString& work, KeyView* offering)
{
    auto* dialog = new FormDialog(m_workspace, tr("Quit now?"),
                                  offering != nullptr ? button("quit", tr("Release and quit"), "primary")
                                                      : button("quit", tr("Stop and quit"), "danger"));
    const auto quit = [this, dialog] {
        dialog->accept();
        m_quitIsConfirmed = true;
        close();
    };
    dialog->addWidget(paragraphLabel(
        (work + u' ' + (offering != nullptr ? offering->partingOffer() : QString())).trimmed()));
    if (offering == nullptr) {
        connect(dialog, &FormDialog::submitted, this, quit);
    } else {
        QPushButton* anyway = button("quitAnyway", tr("Quit without releasing"));
        auto* holder = new QWidget;
        holder->setLayout(row({anyway, nullptr}));
        dialog->addWidget(holder);
        connect(anyway, &QPushButton::clicked, this, quit);
        connect(dialog, &QDialog::rejected, this, [this] { m_parting.cancel(); });
        connect(dialog, &FormDialog::submitted, this, [this, dialog, offering, quit] {
            dialog->notice().say(Tone::Calm, {}, tr("Releasing…"));
            m_parting.start(offering->part(), [dialog, quit](const Result<Done>& outcome) {
                outcome ? quit() : dialog->notice().say(outcome.error());
            });
        });
    }
    dialog->open();
}

void MainWindow::startWorkspace()
{
    m_workspace = new Workspace(m_connections);
    m_pages->setCurrentIndex(m_pages->addWidget(m_workspace));
    connect(m_workspace, &Workspace::editConnectionWanted, this, &MainWindow::editConnection);
    connect(m_workspace, &Workspace::warned, this, &MainWindow::warn);
    const std::optional<QByteArray> key = std::exchange(m_firstKey, std::nullopt);
    const QString view = std::exchange(m_firstView, {});
    if (key) {
        m_workspace->openKey(*key, view);
    } else if (m_connections.isPractice()) {
        const QHash<QString, QByteArray> showpieces = {{"window", shop::windowKey(shop::greedyUser)},
                                                       {"sweep", shop::expiryIndex}};
        m_workspace->openKey(showpieces.value(view, shop::scheduler), view.isEmpty() ? "jobs" : view);
    } else {
        m_workspace->openFirstKey(view);
    }
}

void MainWindow::endWorkspace()
{
    m_resetting.cancel();
    m_parting.cancel();
    if (m_workspace != nullptr) {
        m_warning->hide();
        if (const QString work = m_workspace->unfinishedWork(); !work.isEmpty()) {
            m_warning->say(Tone::Warning, tr("Leaving the connection stopped some work."),
                           work + u' ' + tr("Run it again to finish."));
        }
        delete std::exchange(m_workspace, nullptr);
    }
}

void MainWindow::showConnectionState()
{
    const QString name = previewText(m_connections.profile().name.toUtf8(), 60);
    setWindowTitle(tr("%1 – Scoreline").arg(name));
    const std::optional<Error>& problem = m_connections.problem();
    const Action retry{tr("Try again"), [this] { m_connections.retry(); }};
    const auto edit = [this] { editConnection(); };
    if (!problem) {
        m_state->say(Tone::Calm, m_connections.isPractice() ? tr("Starting the practice server…")
                                                            : tr("Opening %1…").arg(name));
    } else if (m_connections.isPractice()) {
        m_state->say(Tone::Warning, tr("No practice server"), problem->message(),
                     {{tr("Connect to a server…"), edit}, retry});
    } else {
        m_state->say(*problem, {{tr("Enter the password…"), edit}, retry});
    }
}

void MainWindow::editConnection()
{
    auto* dialog = new ConnectionDialog(m_connections, this);
    connect(dialog, &ConnectionDialog::warned, this, &MainWindow::warn);
    dialog->open();
}

void MainWindow::resetShop()
{
    m_resetting.start(m_connections.shop()->reset(), [this](const Result<Done>& outcome) {
        if (outcome) {
            m_workspace->reload();
            m_warning->say(Tone::Good, tr("The practice shop was built anew."),
                           tr("Only keys under %1 were replaced.").arg(shop::prefix));
        } else {
            warn(outcome.error());
        }
    });
}

void MainWindow::addShortcuts()
{
    const auto add = [this](const QKeySequence& keys, const std::function<void()>& run) {
        connect(new QShortcut(keys, this), &QShortcut::activated, this, run);
    };
    add(Qt::CTRL | Qt::Key_O, [this] { editConnection(); });
    add(Qt::CTRL | Qt::Key_Q, [this] { close(); });
    add(Qt::CTRL | Qt::Key_K, [this] {
        if (m_workspace != nullptr) {
            m_workspace->focusKeyFilter();
        }
    });
    for (int number = 1; number <= 9; ++number) {
        add(QKeySequence(QStringLiteral("Ctrl+%1").arg(number)), [this, number] {
            if (m_workspace != nullptr) {
                m_workspace->showTabNumber(number - 1);
            }
        });
    }
}

} // namespace scoreline
