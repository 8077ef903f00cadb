#include "ui/shell/workspace/view_tabs.h"

#include "models/base/values/number_text.h"

#include <QMenu>
#include <QTabBar>

namespace scoreline::shell {
namespace {

/// In Qt 6.4, only the last call of setTabVisible() decides whether the bar is laid out again.
void layOutAgain(QTabBar& bar)
{
    bar.setElideMode(bar.elideMode());
}

} // namespace

ViewTabs::ViewTabs(const QList<ViewKind>& kinds)
    : m_kinds(kinds), m_tabs(new QTabBar), m_subTabs(new QTabBar), m_menu(new Chip("viewMenu"))
{
    setObjectName("tabRow");
    setFrameShape(QFrame::StyledPanel);
    setNames(m_tabs, "views", tr("Views"));
    setNames(m_subTabs, "viewsWithin", tr("Views in this tab"));
    m_subTabs->setUsesScrollButtons(false);
    for (int view = 0; view < kinds.size(); ++view) {
        if (m_tabs->tabText(m_tabs->count() - 1) != kinds[view].tabTitle()) {
            m_groups.append(Group{.lastShown = view});
            m_tabs->setTabToolTip(m_tabs->addTab(kinds[view].tabTitle()),
                                  m_groups.size() <= tabsWithShortcut ? tr("Ctrl+%1").arg(m_groups.size())
                                                                      : QString());
        }
        m_groups.last().views.append(view);
        const int tab = m_tabs->count() - 1;
        m_tabs->setTabToolTip(tab, (m_tabs->tabToolTip(tab) + u'\n' + kinds[view].question).trimmed());
    }
    QHBoxLayout* layout = row({m_tabs, nullptr, m_subTabs, m_menu});
    // The row must be able to shrink far enough for the menu to take over.
    layout->setSizeConstraint(QLayout::SetNoConstraint);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    m_menu->setMenuBuilder([this](QMenu& menu) {
        for (const int view : std::as_const(m_groups[m_tabs->currentIndex()].views)) {
            if (isOffered(view)) {
                addChoiceAction(menu, m_kinds[view].title, view == m_current,
                                [this, view] { setCurrentIndex(view); });
            }
        }
        menu.addSeparator();
        for (const int tab : std::as_const(m_tabsInMenu)) {
            menu.addAction(m_tabs->tabText(tab), this, [this, tab] { showTab(tab); });
        }
    });
    connect(m_tabs, &QTabBar::currentChanged, this, &ViewTabs::showTab);
    connect(m_subTabs, &QTabBar::currentChanged, this,
            [this](int place) { setCurrentIndex(m_groups[m_tabs->currentIndex()].views[place]); });
    showViewsOfGroup();
    hideUnsuited();
}

void ViewTabs::setCurrentIndex(int view)
{
    if (std::exchange(m_current, view) == view) {
        return;
    }
    const auto group =
        std::ranges::find_if(m_groups, [view](const Group& each) { return each.views.contains(view); });
    const bool isSameGroup = group->views.contains(m_groups[m_shownTab].lastShown);
    group->lastShown = view;
    m_shownTab = static_cast<int>(group - m_groups.begin());
    if (!isSameGroup) {
        showViewsOfGroup();
    }
    hideUnsuited();
    emit currentChanged();
}

void ViewTabs::setSuitedViews(const QList<bool>& suited)
{
    if (std::exchange(m_suited, suited) != suited) {
        hideUnsuited();
    }
}

void ViewTabs::setCount(const QString& view, std::optional<qint64> count)
{
    for (int tab = 0; tab < m_groups.size(); ++tab) {
        const ViewKind& kind = m_kinds[m_groups[tab].views.first()];
        const QString text = kind.tabTitle() + (count > 0 ? u' ' + countText(*count) : QString());
        if (kind.name == view && m_tabs->tabText(tab) != text) {
            m_tabs->setTabText(tab, text);
            fitToWidth();
        }
    }
}

void ViewTabs::hideUnsuited()
{
    const QSignalBlocker quiet(m_subTabs);
    for (Group& group : m_groups) {
        const auto offered = std::ranges::find_if(group.views, [this](int view) { return isOffered(view); });
        group.hasTab = offered != group.views.end() && m_kinds[*offered].hasTab();
        if (offered != group.views.end() && !isOffered(group.lastShown)) {
            group.lastShown = *offered;
        }
    }
    const QList<int>& views = m_groups[m_shownTab].views;
    for (int place = 0; place < views.size(); ++place) {
        m_subTabs->setTabVisible(place, isOffered(views[place]));
    }
    m_subTabs->setCurrentIndex(static_cast<int>(views.indexOf(m_current)));
    layOutAgain(*m_subTabs);
    fitToWidth();
}

void ViewTabs::stepToTab(int tab)
{
    QList<int> views = m_groups[tab].views;
    views.removeIf([this](int view) { return !isOffered(view); });
    setCurrentIndex(tab == m_shownTab ? views[(views.indexOf(m_current) + 1) % views.size()]
                                      : m_groups[tab].lastShown);
}

void ViewTabs::showTab(int tab)
{
    setCurrentIndex(m_groups[tab].lastShown);
}

void ViewTabs::resizeEvent(QResizeEvent* /*event*/)
{
    fitToWidth();
}

void ViewTabs::showViewsOfGroup()
{
    const QSignalBlocker quiet(m_subTabs);
    while (m_subTabs->count() > 0) {
        m_subTabs->removeTab(0);
    }
    for (const int view : std::as_const(m_groups[m_shownTab].views)) {
        m_subTabs->setTabToolTip(m_subTabs->addTab(m_kinds[view].title), m_kinds[view].question);
    }
    fitToWidth();
}

void ViewTabs::fitToWidth()
{
    const QSignalBlocker quiet(m_tabs);
    for (int tab = 0; tab < m_groups.size(); ++tab) {
        m_tabs->setTabVisible(tab, m_groups[tab].hasTab);
    }
    layOutAgain(*m_tabs);
    const bool hasSeveral =
        std::ranges::count_if(m_groups[m_shownTab].views, [this](int view) { return isOffered(view); }) > 1;
    const auto fitsWith = [this](const QWidget* other) {
        return m_tabs->sizeHint().width() +
                   (other != nullptr ? other->sizeHint().width() + 2 * layout()->spacing() : 0) <=
               width();
    };
    const bool fits = fitsWith(hasSeveral ? m_subTabs : nullptr);
    m_menu->setParts({{hasSeveral ? m_kinds[m_current].title : tr("More")}});
    m_tabsInMenu.clear();
    for (int tab = m_tabs->count() - 1; tab >= 0 && !fits && !fitsWith(m_menu); --tab) {
        if (tab != m_shownTab && m_groups[tab].hasTab) {
            m_tabsInMenu.prepend(tab);
            m_tabs->setTabVisible(tab, false);
            layOutAgain(*m_tabs);
        }
    }
    m_tabs->setCurrentIndex(m_shownTab);
    m_subTabs->setVisible(hasSeveral && fits);
    m_menu->setVisible(!fits);
}

} // namespace scoreline::shell
