#pragma once

#include "models/workspace/connection_manager.h"
#include "ui/panels/command_log/command_panel.h"
#include "ui/panels/console/console_panel.h"
#include "ui/panels/expiry_events/events_panel.h"
#include "ui/panels/keys/key_panel.h"
#include "ui/shell/palette/palette_search.h"
#include "ui/shell/workspace/panes.h"
#include "ui/views/view_registry.h"

class QStackedWidget;

namespace scoreline::shell {

class StaleDataBanner;
class KeyHeader;
class NoViewPanel;
class ViewTabs;

/// Everything in the window that belongs to one session: keys, views, inspector and command log.
/// What opens a key is in workspace_widget_opening.cpp.
class WorkspaceWidget : public Panes {
    Q_OBJECT

public:
    explicit WorkspaceWidget(workspace::ConnectionManager& connections);
    ~WorkspaceWidget() override;

    /// With no view named, the tab changes only if it does not suit the key.
    void openKey(const QByteArray& key, const QString& viewName = {});
    void openSubject(const QByteArray& id, const QString& viewName = {});
    void openJob(const QueueAddress& queue, const QByteArray& id);
    void openLimiter(const KeyFacts& subject);
    /// Shows the search of all queues or of all limiters. An empty text keeps its last search.
    void search(const QString& viewName, const QString& text);
    /// Opens its key or queue in the view that shows it.
    void openFinding(const health::Finding& finding);
    /// Rescans the keys and resets the views.
    void reload();
    void showView(const QString& name);
    /// Like showView(), but does not count as the user's choice of a view.
    void showViewTemporarily(const QString& name);
    /// `tab` counts from 0. If that tab is already current, switches to its next view.
    void stepToTab(int tab);
    /// Until the user next chooses a view, each key opens in the view for its role.
    void chooseViewAutomatically() { m_viewWasChosen = false; }
    /// Switches to this view, and opens the first key that the scan finds unless the user has opened one.
    void openFirstKey(const QString& viewName);
    void focusKeyFilter();
    /// Focuses the view's search field, or the key filter if it has none.
    void focusSearch();
    void describeKey();
    void copyKeyName();
    /// Rescans and rereads after keys have changed. The views keep their state.
    void refresh();
    [[nodiscard]] bool isShowing(const QByteArray& key, const QString& viewName) const;
    [[nodiscard]] std::optional<QByteArray> keyName() const { return m_context.key.name(); }
    [[nodiscard]] QString viewName() const;
    /// nullptr while there is no key to show.
    [[nodiscard]] View* currentView() const { return m_currentView; }
    /// Undoes the last change. Empty if no undo is available.
    [[nodiscard]] std::function<void()> availableUndo() const;
    /// The keys, and the commands currently offered by the buttons of the view and the inspector.
    [[nodiscard]] PaletteSources paletteSources();

    void showCommandLog();
    /// nullopt leaves the subscription as it is.
    void showExpiryEvents(std::optional<bool> listens);
    /// Also focuses its input.
    void showConsole();
    [[nodiscard]] panels::ConsolePanel& console() const { return *m_console; }
    [[nodiscard]] const health::Overview& overview() const { return m_context.overview; }
    /// True when no pending read would change what is shown.
    [[nodiscard]] bool isSettled() const;

    /// Describes the operations that ending the session now would interrupt. Empty if there are none.
    [[nodiscard]] QString unfinishedWork() const;
    /// A view that offers to clean up before the window closes, or nullptr.
    [[nodiscard]] View* viewWithCleanupOffer() const;
    [[nodiscard]] bool hasUnsavedRecording() const { return m_context.source.hasUnsavedRecording(); }

signals:
    /// The view now shows the key that was passed to openKey().
    void keyShown();
    /// A view's long operation has made progress or ended.
    void workChanged();
    void editConnectionWanted();
    void databaseWanted(int database);
    /// As in View.
    void recordingWanted(bool isWanted);
    void recordingFileWanted();
    void labWanted(const QString& name);
    void warned(const scoreline::Error& warning);

protected:
    /// These are also sent when the window is restored or minimised.
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    /// What remains to be done when an opened key's first facts arrive.
    struct Opening {
        bool mayChangeTab = false;
        bool passesFocus = false;
        std::optional<health::Finding> finding;
        std::optional<QByteArray> jobId;
    };

    void open(const QByteArray& key, const Opening& opening, const std::optional<KeyFacts>& known = {});
    [[nodiscard]] const ViewKind& currentKind() const;
    QWidget* makeCentre();
    BottomPanel* makeBottom();
    void openTypedKey(const QByteArray& key, const QString& viewName);
    void showTab(int tab);
    void connectTracing(View& view);
    void keyChanged();
    void showState();
    void markOpenSubject();
    void showWorkOf(View& view);
    void retry();

    workspace::ConnectionManager& m_connections;
    ViewContext m_context;
    /// Each is nullptr until its tab is first shown.
    QList<View*> m_views;
    View* m_currentView = nullptr;
    panels::SubjectList* m_subjects;
    panels::KeyPanel* m_keyPanel;
    QWidget* m_heading;
    KeyHeader* m_header;
    QStackedWidget* m_headerTools;
    ViewTabs* m_tabs;
    StaleDataBanner* m_staleBanner;
    /// nullptr unless the views show a recording. The Trace view has its own.
    QWidget* m_playback = nullptr;
    /// Reports a long operation in a hidden view.
    Banner* m_work;
    const View* m_workingView = nullptr;
    QStackedWidget* m_pages;
    QStackedWidget* m_inspectors;
    NoViewPanel* m_state;
    panels::CommandPanel* m_commands = nullptr;
    panels::EventsPanel* m_events = nullptr;
    panels::ConsolePanel* m_console = nullptr;
    bool m_viewWasChosen = false;
    /// The overview or a search is shown.
    bool m_isWithoutTab = false;
    /// On the overview, and in the findings that it led to, the key that was open last is beside the point.
    bool m_hidesKey = false;
    std::optional<Opening> m_opening;
};

} // namespace scoreline::shell
