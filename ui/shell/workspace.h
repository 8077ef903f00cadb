#pragma once

#include "models/keys/key_catalog.h"
#include "models/session/connection_manager.h"
#include "ui/shell/view_registry.h"

#include <QSplitter>

class QStackedWidget;

namespace scoreline {

class KeyPanel;
class StatePanel;
class ViewTabs;

/// Everything in the window that belongs to one session: keys, views, inspector and command log.
class Workspace : public QSplitter {
    Q_OBJECT

public:
    explicit Workspace(ConnectionManager& connections);
    ~Workspace() override;

    /// With no view named, the tab changes only if it does not suit the key.
    void openKey(const QByteArray& key, const QString& viewName = {});
    /// Scans again, and starts the views afresh.
    void reload();
    void showView(const QString& name);
    /// From 0, as the tabs stand.
    void showTabNumber(int tab);
    /// Turns to this view, and opens the first key that the scan finds unless the user has opened one.
    void openFirstKey(const QString& viewName);
    void focusKeyFilter();
    /// True when nothing is being read that would change the picture.
    [[nodiscard]] bool isSettled() const;

    /// What ending the session now would cut short. Empty if nothing.
    [[nodiscard]] QString unfinishedWork() const;
    /// A view that offers to put something right before the window closes, or null.
    [[nodiscard]] KeyView* viewWithPartingOffer() const;

signals:
    void editConnectionWanted();
    void warned(const scoreline::Error& warning);

private:
    QWidget* makeCentre();
    QWidget* makeBottom();
    void showTab(int tab);
    void keyChanged();
    void showState();
    void showCaveat();
    void showWorkOf(KeyView& view);
    void retry();
    [[nodiscard]] KeyView* currentView() const;

    ConnectionManager& m_connections;
    Session& m_session;
    KeyCatalog m_catalog;
    OpenKey m_key;
    KeyHistory m_history;
    UndoJournal m_journal;
    QList<ViewKind> m_kinds;
    /// Null until its tab is first shown.
    QList<KeyView*> m_views;
    KeyPanel* m_keyPanel;
    QWidget* m_heading;
    ViewTabs* m_tabs;
    /// What makes the picture misleading: its age, or a hand-set clock that is meant for another key.
    Banner* m_caveat;
    /// Long work in a view that is out of sight.
    Banner* m_work;
    QStackedWidget* m_pages;
    QStackedWidget* m_inspectors;
    StatePanel* m_state;
    /// What is still to be done when the open key's first facts arrive.
    bool m_awaitsFacts = false;
    bool m_mayChangeTab = false;
    QTimer m_ageTimer;
};

} // namespace scoreline
