#include "ui/shell/view_tabs.h"

#include "ui/widgets/chip.h"

#include <QMenu>
#include <QTabBar>

namespace scoreline {

ViewTabs::ViewTabs(const QList<ViewKind>& kinds)
    : m_tabs(new QTabBar), m_within(new QTabBar), m_menu(new Chip("viewMenu"))
{
    setObjectName("tabRow");
    setFrameShape(QFrame::StyledPanel);
    m_tabs->setObjectName("views");
    m_tabs->setAccessibleName(tr("Views"));
    m_within->setObjectName("viewsWithin");
    m_within->setAccessibleName(tr("Views of this tab"));
    m_within->setUsesScrollButtons(false);
    for (const ViewKind& kind : kinds) {
        const QString title = kind.group.isEmpty() ? kind.title : kind.group;
        const auto view = static_cast<int>(m_titles.size());
        if (m_tabs->tabText(m_tabs->count() - 1) != title) {
            m_groups.append(Group{.lastShown = view});
            m_tabs->setTabToolTip(m_tabs->addTab(title), tr("Ctrl+%1").arg(m_groups.size()));
        }
        m_groups.last().views.append(view);
        m_titles.append(kind.title);
    }
    QHBoxLayout* layout = row({m_tabs, nullptr, m_within, m_menu});
    // The row must be able to shrink to where the menu takes over.
    layout->setSizeConstraint(QLayout::SetNoConstraint);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    m_menu->setMenuBuilder([this](QMenu& menu) {
        for (const int view : std::as_const(m_groups[m_tabs->currentIndex()].views)) {
            addCheckedAction(menu, m_titles[view], view == m_current,
                             [this, view] { setCurrentIndex(view); });
        }
    });
    connect(m_tabs, &QTabBar::currentChanged, this, &ViewTabs::showTab);
    connect(m_within, &QTabBar::currentChanged, this,
            [this](int place) { setCurrentIndex(m_groups[m_tabs->currentIndex()].views[place]); });
    showGroupsViews();
}

void ViewTabs::setCurrentIndex(int view)
{
    if (std::exchange(m_current, view) == view) {
        return;
    }
    const auto group = std::find_if(m_groups.begin(), m_groups.end(),
                                    [view](const Group& each) { return each.views.contains(view); });
    const bool isSameGroup = group->views.contains(m_groups[m_shownTab].lastShown);
    group->lastShown = view;
    m_shownTab = static_cast<int>(group - m_groups.begin());
    {
        const QSignalBlocker quietTabs(m_tabs);
        const QSignalBlocker quietWithin(m_within);
        m_tabs->setCurrentIndex(m_shownTab);
        if (!isSameGroup) {
            showGroupsViews();
        }
        m_within->setCurrentIndex(static_cast<int>(group->views.indexOf(view)));
    }
    m_menu->setParts({{m_titles[view]}});
    emit currentChanged();
}

void ViewTabs::showTab(int tab)
{
    if (tab < m_groups.size()) {
        setCurrentIndex(m_groups[tab].lastShown);
    }
}

void ViewTabs::resizeEvent(QResizeEvent* /*event*/)
{
    fitIn();
}

void ViewTabs::showGroupsViews()
{
    const QSignalBlocker quiet(m_within);
    while (m_within->count() > 0) {
        m_within->removeTab(0);
    }
    for (const int view : std::as_const(m_groups[m_shownTab].views)) {
        m_within->addTab(m_titles[view]);
    }
    fitIn();
}

void ViewTabs::fitIn()
{
    const bool hasSeveral = m_within->count() > 1;
    const bool fits =
        m_tabs->sizeHint().width() + m_within->sizeHint().width() + 2 * layout()->spacing() <= width();
    m_within->setVisible(hasSeveral && fits);
    m_menu->setVisible(hasSeveral && !fits);
}

} // namespace scoreline
