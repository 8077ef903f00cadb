#pragma once

#include "ui/views/view_registry.h"

#include <QFrame>

class QTabBar;

namespace scoreline::inline kit {
class Chip;
} // namespace scoreline::inline kit

namespace scoreline::shell {

/// The row that chooses the view: a tab for each group, and at its right the views within that group.
class ViewTabs : public QFrame {
    Q_OBJECT

public:
    explicit ViewTabs(const QList<ViewKind>& kinds);

    /// By its place among the kinds.
    void setCurrentIndex(int view);
    /// Turns to that tab's view that was shown last, or to its next view if the tab is shown already.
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
    };

    void showTab(int tab);
    void showGroupsViews();
    void fitIn();

    QList<ViewKind> m_kinds;
    QList<Group> m_groups;
    int m_current = 0;
    int m_shownTab = 0;
    QTabBar* m_tabs;
    QTabBar* m_within;
    /// Stands in for `m_within` where there is no room for it.
    Chip* m_menu;
};

} // namespace scoreline::shell
