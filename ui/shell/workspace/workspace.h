#pragma once

#include "models/health/doctor/checkup.h"
#include "models/keys/catalog/key_catalog.h"
#include "models/workspace/connection_manager.h"
#include "ui/shell/palette/palette_search.h"
#include "ui/shell/workspace/panes.h"
#include "ui/views/view_registry.h"

class QStackedWidget;

namespace scoreline::panels {
class CommandPanel;
class ConsolePanel;
class EventsPanel;
class KeyPanel;
} // namespace scoreline::panels

namespace scoreline::shell {

class Caveat;
class KeyHeader;
class NoViewPanel;
class ViewTabs;

/// Everything in the window that belongs to one session: keys, views, inspector and command log.
class Workspace : public Panes {
    Q_OBJECT

public:
    explicit Workspace(workspace::ConnectionManager& connections);
    ~Workspace() override;

    /// With no view named, the tab changes only if it does not suit the key.
    void openKey(const QByteArray& key, const QString& viewName = {});
    /// Scans again, and starts the views afresh.
    void reload();
    void showView(const QString& name);
    /// The same, but it does not count as the user's choice of a view.
    void visitView(const QString& name);
    /// From 0, as the tabs stand. If that tab is shown already, it turns to its next view.
    void stepToTab(int tab);
    /// Until the user next chooses a view, each key that is opened turns to the view for its kind.
    void letKeysChooseTheView() { m_viewWasChosen = false; }
    /// Turns to this view, and opens the first key that the scan finds unless the user has opened one.
    void openFirstKey(const QString& viewName);
    void focusKeyFilter();
    /// The view's search field, or the key filter if it has none.
    void focusSearch();
    void describeKey();
    void copyKeyName();
    /// Scans and reads again, because keys are known to have changed. The view keeps its state.
    void refresh();
    [[nodiscard]] bool isShowing(const QByteArray& key, const QString& viewName) const;
    [[nodiscard]] std::optional<QByteArray> keyName() const { return m_key.name(); }
    [[nodiscard]] QString viewName() const;
    /// Null while there is no key to show.
    [[nodiscard]] KeyView* currentView() const;
    /// The Undo button beside the result of the last change, or null.
    [[nodiscard]] std::function<void()> offeredUndo() const;
    /// The keys, and what the view's and the inspector's buttons can do now.
    [[nodiscard]] PaletteStock paletteStock();

    void showCommandLog();
    /// With nothing given, the feed stays as it is.
    void showExpiryEvents(std::optional<bool> listens);
    /// Opens the console with this line ready to run. An empty line leaves what is typed there.
    void showConsole(const QString& line);
    [[nodiscard]] const health::Checkup& checkup() const { return m_checkup; }
    /// True when nothing is being read that would change the picture.
    [[nodiscard]] bool isSettled() const;

    /// What ending the session now would cut short. Empty if nothing.
    [[nodiscard]] QString unfinishedWork() const;
    /// A view that offers to put something right before the window closes, or null.
    [[nodiscard]] KeyView* viewWithPartingOffer() const;

signals:
    /// The view has taken up the key that openKey() named.
    void keyShown();
    void editConnectionWanted();
    void warned(const scoreline::Error& warning);

protected:
    /// These also come when the window is restored or minimised.
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    /// What is still to be done when an opened key's first facts arrive.
    struct Opening {
        bool mayChangeTab = false;
        bool passesFocus = false;
    };

    void open(const QByteArray& key, const Opening& opening);
    QWidget* makeCentre();
    BottomPanel* makeBottom();
    void openTypedKey(const QByteArray& key, const QString& viewName);
    void showTab(int tab);
    void keyChanged();
    void showState();
    void showWorkOf(KeyView& view);
    void retry();

    workspace::ConnectionManager& m_connections;
    Session& m_session;
    KeyCatalog m_catalog;
    OpenKey m_key;
    history::KeyHistory m_history;
    UndoJournal m_journal;
    health::Checkup m_checkup;
    QList<ViewKind> m_kinds;
    /// Null until its tab is first shown.
    QList<KeyView*> m_views;
    panels::KeyPanel* m_keyPanel;
    QWidget* m_heading;
    KeyHeader* m_header;
    ViewTabs* m_tabs;
    Caveat* m_caveat;
    /// Long work in a view that is out of sight.
    Banner* m_work;
    QStackedWidget* m_pages;
    QStackedWidget* m_inspectors;
    NoViewPanel* m_state;
    panels::CommandPanel* m_commands = nullptr;
    panels::EventsPanel* m_events = nullptr;
    panels::ConsolePanel* m_console = nullptr;
    bool m_viewWasChosen = false;
    std::optional<Opening> m_opening;
};

} // namespace scoreline::shell
