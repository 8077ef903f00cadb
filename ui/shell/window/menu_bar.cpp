#include "ui/shell/window/menu_bar.h"

#include "ui/kit/widgets/chip.h"
#include "ui/kit/widgets/reading_order.h"
#include "ui/shell/help/about_dialog.h"
#include "ui/shell/help/manual_window.h"
#include "ui/shell/window/connection_menus.h"
#include "ui/shell/window/window_settings.h"
#include "ui/shell/window/zoom.h"
#include "ui/shell/workspace/workspace_widget.h"
#include "ui/views/edits/editing_view.h"

#include <QApplication>
#include <QEvent>
#include <QKeyEvent>
#include <QMenu>
#include <QShortcut>

namespace scoreline::shell {

using namespace training;
using namespace workspace;
using namespace views;

namespace {

QString withKeysShown(const QString& label, const QKeySequence& keys)
{
    return label + u'\t' + keys.toString(QKeySequence::NativeText);
}

/// Fields, tables and the log already handle these shortcuts, so the entry only sends the key press.
void addKeyPress(QMenu& menu, const QString& label, const QKeySequence& keys)
{
    menu.addAction(withKeysShown(label, keys), [pressed = keys[0]] {
        if (QWidget* focus = QApplication::focusWidget()) {
            QKeyEvent press(QEvent::KeyPress, pressed.key(), pressed.keyboardModifiers());
            QKeyEvent release(QEvent::KeyRelease, pressed.key(), pressed.keyboardModifiers());
            QApplication::sendEvent(focus, &press);
            QApplication::sendEvent(focus, &release);
        }
    });
}

void addThemes(QMenu& menu)
{
    const QList<std::pair<QString, ThemeChoice>> themes = {{tr("System"), ThemeChoice::System},
                                                           {tr("Light"), ThemeChoice::Light},
                                                           {tr("Dark"), ThemeChoice::Dark}};
    for (const auto& [label, theme] : themes) {
        addChoiceAction(menu, label, theme == themeChoice(), [chosen = theme] {
            applyTheme(chosen);
            WindowSettings().setTheme(chosen);
        });
    }
}

void fillOnOpening(QMenu* menu, const std::function<void(QMenu&)>& fill)
{
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill] {
        menu->clear();
        fill(*menu);
    });
}

/// QMenuBar does not notice when its corner widget needs a different width.
class Corner : public ReadingOrderPage {
public:
    explicit Corner(QMenuBar& bar) : m_bar(bar) {}

protected:
    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::LayoutRequest) {
            m_bar.setCornerWidget(this);
        }
        return ReadingOrderPage::event(event);
    }

private:
    QMenuBar& m_bar;
};

} // namespace

MenuBar::MenuBar(ConnectionMenus& connection) : m_connection(connection)
{
    setAccessibleName(tr("Menus"));
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addGoMenu();
    addServerMenu();
    addHelpMenu();
    addPaletteHint();
    setWorkspace(nullptr);
}

void MenuBar::setWorkspace(WorkspaceWidget* workspace)
{
    m_workspace = workspace;
    for (QAction* action : std::as_const(m_needWorkspace)) {
        action->setEnabled(workspace != nullptr);
    }
}

QList<PaletteEntry> MenuBar::paletteEntriesAround(const QList<PaletteEntry>& ofTheView) const
{
    // The first entry of Go is the palette itself.
    QList<PaletteEntry> entries = entriesOf(*m_go, MenuEffect::ReadOnly).mid(1) + ofTheView;
    for (const QAction* title : actions()) {
        if (auto* menu = title->menu<QMenu*>(); menu != m_go) {
            entries += entriesOf(*menu, m_readOnlyMenus.contains(menu) ? MenuEffect::ReadOnly
                                                                       : MenuEffect::MayWrite);
        }
    }
    return entries;
}

void MenuBar::addFileMenu()
{
    QMenu* menu = addMenu(tr("&File"));
    menu->addAction(tr("C&onnections…"), Qt::CTRL | Qt::Key_O, &m_connection,
                    &ConnectionMenus::editConnectionWanted);
    fillOnOpening(menu->addMenu(tr("Connect &to")), [this](QMenu& list) { m_connection.addServers(list); });
    menu->addSeparator();
    menu->addAction(tr("&New window"), Qt::CTRL | Qt::Key_N, this,
                    [this] { emit m_connection.newWindowRequested(m_connection.connections().profile()); });
    fillOnOpening(menu->addMenu(tr("Open in a new &window")),
                  [this](QMenu& list) { m_connection.addServersForNewWindow(list); });
    menu->addAction(tr("Open a &recording…"), this, &MenuBar::recordingFileWanted);
    menu->addSeparator();
    const auto addForSet = [this, menu](const QString& label, const std::function<void(EditingView&)>& run) {
        QAction* entry = addForWorkspace(menu, label, {}, [run](WorkspaceWidget& shown) {
            shown.showViewTemporarily("timeline");
            if (auto* view = qobject_cast<EditingView*>(shown.currentView())) {
                run(*view);
            }
        });
        connect(menu, &QMenu::aboutToShow, this, [this, entry] {
            entry->setEnabled(m_workspace && m_workspace->keyName() && m_workspace->currentView() != nullptr);
        });
    };
    addForSet(tr("&Import members…"), &EditingView::importFile);
    addForSet(tr("&Export members…"), [](EditingView& view) { view.exportFile({}); });
    menu->addSeparator();
    menu->addAction(tr("&Close window"), Qt::CTRL | Qt::Key_W, this, [this] { window()->close(); });
    menu->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QApplication::closeAllWindows)
        ->setMenuRole(QAction::QuitRole);
}

void MenuBar::addEditMenu()
{
    QMenu* menu = addMenu(tr("&Edit"));
    QAction* undo =
        addForWorkspace(menu, tr("&Undo last change"), QKeySequence::Undo, [](WorkspaceWidget& shown) {
            if (const std::function<void()> offer = shown.availableUndo()) {
                offer();
            }
        });
    menu->addSeparator();
    addKeyPress(*menu, tr("Cu&t"), QKeySequence::Cut);
    addKeyPress(*menu, tr("&Copy"), QKeySequence::Copy);
    addKeyPress(*menu, tr("&Paste"), QKeySequence::Paste);
    addKeyPress(*menu, tr("Select &all"), QKeySequence::SelectAll);
    menu->addSeparator();
    addForWorkspace(menu, tr("&Find"), QKeySequence::Find, &WorkspaceWidget::focusSearch);
    addForWorkspace(menu, tr("Filter &keys"), Qt::CTRL | Qt::SHIFT | Qt::Key_F,
                    &WorkspaceWidget::focusKeyFilter);
    QAction* describe =
        addForWorkspace(menu, tr("&Describe this key…"), Qt::CTRL | Qt::Key_I, &WorkspaceWidget::describeKey);
    QAction* copyName = addForWorkspace(menu, tr("Copy key &name"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                                        &WorkspaceWidget::copyKeyName);
    connect(menu, &QMenu::aboutToShow, this, [=, this] {
        undo->setEnabled(m_workspace && m_workspace->availableUndo() != nullptr);
        describe->setEnabled(m_workspace && m_workspace->keyName());
        copyName->setEnabled(describe->isEnabled());
    });
    // Re-enable the entries: a disabled one has no shortcut, which must work as soon as it applies.
    connect(menu, &QMenu::aboutToHide, this, [this] { setWorkspace(m_workspace); });
}

void MenuBar::addViewMenu()
{
    QMenu* menu = m_readOnlyMenus.emplaceBack(addMenu(tr("&View")));
    addForWorkspace(menu, tr("&Refresh"), Qt::Key_F5, &WorkspaceWidget::refresh)
        ->setShortcuts({Qt::Key_F5, Qt::CTRL | Qt::Key_R});
    menu->addSeparator();
    QAction* keys = addForWorkspace(menu, tr("&Key list"), Qt::CTRL | Qt::Key_B, [](WorkspaceWidget& shown) {
        shown.toggle(WorkspaceWidget::Side::Keys);
    });
    QAction* inspector =
        addForWorkspace(menu, tr("&Inspector"), Qt::CTRL | Qt::SHIFT | Qt::Key_B,
                        [](WorkspaceWidget& shown) { shown.toggle(WorkspaceWidget::Side::Inspector); });
    keys->setCheckable(true);
    inspector->setCheckable(true);
    connect(menu, &QMenu::aboutToShow, this, [=, this] {
        keys->setChecked(m_workspace && m_workspace->shows(WorkspaceWidget::Side::Keys));
        inspector->setChecked(m_workspace && m_workspace->shows(WorkspaceWidget::Side::Inspector));
    });
    menu->addAction(tr("&Labs"), Qt::CTRL | Qt::Key_L, this, &MenuBar::labsWanted)
        ->setStatusTip(tr("Guided lessons"));
    menu->addSeparator();
    addForWorkspace(menu, tr("Command lo&g"), {}, &WorkspaceWidget::showCommandLog);
    addForWorkspace(menu, tr("&Expiry events"), {},
                    [](WorkspaceWidget& shown) { shown.showExpiryEvents({}); });
    addForWorkspace(menu, tr("&Console"), Qt::CTRL | Qt::Key_J, &WorkspaceWidget::showConsole);
    menu->addSeparator();
    Zoom::instance().addActions(*menu, true);
    menu->addSeparator();
    fillOnOpening(menu->addMenu(tr("C&olour theme")), addThemes);
    fillOnOpening(menu->addMenu(tr("Time &zone")), [this](QMenu& list) { m_connection.addZones(list); });
    menu->addAction(tr("&Full screen"), Qt::Key_F11, this,
                    [this] { window()->setWindowState(window()->windowState() ^ Qt::WindowFullScreen); });
    addForWorkspace(menu, tr("Reset l&ayout"), {}, [](WorkspaceWidget& shown) { shown.arrange({}); });
}

void MenuBar::addGoMenu()
{
    m_go = addMenu(tr("&Go"));
    m_go->addAction(tr("&Key or command…"), Qt::CTRL | Qt::Key_K, this, &MenuBar::paletteWanted);
    addForWorkspace(m_go, tr("&Overview"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, [](WorkspaceWidget& shown) {
        shown.showView(overviewName);
    })->setStatusTip(tr("What is wrong, and why?"));
    addForWorkspace(m_go, tr("Search all &jobs"), Qt::CTRL | Qt::SHIFT | Qt::Key_J,
                    [](WorkspaceWidget& shown) { shown.search(jobSearchName, {}); })
        ->setStatusTip(tr("Which job has this in its payload?"));
    addForWorkspace(m_go, tr("Find a &user's limits"), Qt::CTRL | Qt::SHIFT | Qt::Key_R,
                    [](WorkspaceWidget& shown) { shown.search(userLimitsName, {}); })
        ->setStatusTip(tr("Which rate limit blocks this user?"));
    QString tabTitle;
    int tabs = 0;
    for (const ViewKind& view : viewKinds()) {
        if (!view.hasTab()) {
            continue;
        }
        const bool startsTab = std::exchange(tabTitle, view.tabTitle()) != view.tabTitle();
        tabs += startsTab ? 1 : 0;
        const QKeySequence keys(QStringLiteral("Ctrl+%1").arg(tabs));
        if (startsTab && (tabs == 1 || tabs > tabsWithShortcut || !view.group.isEmpty())) {
            m_go->addSeparator();
        }
        const bool hasShortcut = startsTab && tabs <= tabsWithShortcut;
        if (hasShortcut) {
            connect(new QShortcut(keys, this), &QShortcut::activated, this, [this, tab = tabs - 1] {
                if (m_workspace) {
                    m_workspace->stepToTab(tab);
                }
            });
        }
        addForWorkspace(m_go, hasShortcut ? withKeysShown(view.title, keys) : view.title, {},
                        [name = view.name](WorkspaceWidget& shown) { shown.showView(name); })
            ->setStatusTip(view.question);
    }
}

void MenuBar::addServerMenu()
{
    QMenu* server = addMenu(tr("&Server"));
    fillOnOpening(server, [this](QMenu& menu) {
        const ConnectionManager& connections = m_connection.connections();
        if (connections.session() == nullptr) {
            menu.addAction(tr("Not connected"))->setEnabled(false);
            return;
        }
        m_connection.addModes(menu);
        menu.addSeparator();
        m_connection.addClocks(menu);
        menu.addSeparator();
        if (connections.canSwitchDatabase()) {
            m_connection.addDatabases(menu);
            menu.addSeparator();
        }
        m_connection.addUser(menu);
        if (Shop* shop = connections.source().shop()) {
            menu.addSeparator();
            menu.addAction(shop->isPaused() ? tr("Resume traffic") : tr("Pause traffic"), shop,
                           [shop] { shop->setPaused(!shop->isPaused()); });
            menu.addAction(tr("Reset practice shop"), &m_connection, &ConnectionMenus::resetShopWanted);
        }
    });
}

void MenuBar::addHelpMenu()
{
    QMenu* menu = m_readOnlyMenus.emplaceBack(addMenu(tr("&Help")));
    const auto addPage = [this, menu](const QString& label, const QKeySequence& keys, const QString& page) {
        menu->addAction(label, keys, this, [this, page] { showManual(window(), page); });
    };
    addPage(tr("&Manual"), Qt::Key_F1, "README.md#manual");
    addPage(tr("&Five questions"), {}, "docs/questions.md");
    addPage(tr("&Keyboard shortcuts"), {}, "docs/window.md#shortcuts");
    menu->addSeparator();
    menu->addAction(tr("&About Scoreline"), this, [this] { showAbout(window()); })
        ->setMenuRole(QAction::AboutRole);
}

void MenuBar::addPaletteHint()
{
    auto* hint = new Chip("openPalette", "quiet");
    hint->setParts({{tr("Go to a key or command"), Colour::Muted, Font::Small},
                    {QKeySequence(Qt::CTRL | Qt::Key_K).toString(QKeySequence::NativeText), Colour::Text,
                     Font::SmallStrong}});
    hint->setCursor(Qt::PointingHandCursor);
    connect(hint, &QPushButton::clicked, this, &MenuBar::paletteWanted);
    auto* corner = new Corner(*this);
    m_spareRoom = row({hint});
    m_spareRoom->setContentsMargins(0, 1, 6, 0);
    corner->setLayout(m_spareRoom);
    setCornerWidget(corner);
    if (isNativeMenuBar()) {
        corner->hide();
    }
}

QAction* MenuBar::addForWorkspace(QMenu* menu, const QString& label, const QKeySequence& keys,
                                  const std::function<void(WorkspaceWidget&)>& run)
{
    return m_needWorkspace.emplaceBack(
        menu->addAction(label, keys, this, [this, run] { run(*m_workspace); }));
}

} // namespace scoreline::shell
