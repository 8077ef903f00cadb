#pragma once

#include "ui/kit/widgets/chip.h"
#include "ui/views/view_registry.h"

#include <QFrame>

class QTabBar;

namespace scoreline::shell {

/// The view selector: a tab for each group and, on the right, the views in the current group.
class ViewTabs : public QFrame {
    Q_OBJECT

public:
    explicit ViewTabs(const QList<ViewKind>& kinds);

    /// `view` is an index into the kinds.
    void setCurrentIndex(int view);
    /// Hides the views that are false in the list, except the current one.
    void setSuitedViews(const QList<bool>& suited);
    /// Shown after the title of the view's tab, unless it is 0.
    void setCount(const QString& view, std::optional<qint64> count);
    /// Switches to the tab's most recently shown view, or to its next view if the tab is already current.
    void stepToTab(int tab);

    [[nodiscard]] int currentIndex() const { return m_current; }

signals:
    void currentChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Group {
        QList<int> views;
        int lastShown = 0;
        bool hasTab = true;
    };

    void showTab(int tab);
    void showViewsOfGroup();
    void hideUnsuited();
    [[nodiscard]] bool isOffered(int view) const { return view == m_current || m_suited.value(view, true); }
    void fitToWidth();

    QList<ViewKind> m_kinds;
    QList<Group> m_groups;
    QList<bool> m_suited;
    int m_current = 0;
    int m_shownTab = 0;
    QTabBar* m_tabs;
    QTabBar* m_subTabs;
    /// Replaces `m_subTabs`, and then the last tabs, when they do not fit.
    Chip* m_menu;
    QList<int> m_tabsInMenu;
};

} // namespace scoreline::shell
