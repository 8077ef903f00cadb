#include "ui/shell/workspace/bottom_panel.h"

#include "ui/kit/widgets/controls.h"

#include <QTabBar>

namespace scoreline::shell {

BottomPanel::BottomPanel(QWidget* status)
    : m_tabs(new QTabBar), m_fold(button("foldBottom", {}, "quiet")),
      m_heading(row({m_tabs, {status, 1}, m_fold}, 8, {6, 0, 6, 0})),
      m_layout(column({m_heading}, 2, {6, 0, 6, 1}))
{
    setProperty("surface", "panel");
    setNames(m_tabs, "bottomTabs", tr("Panels"));
    m_fold->setIcon(iconPixmap("chevron-down", Colour::Muted));
    m_fold->setAccessibleName(tr("Fold the panel"));
    m_fold->setToolTip(m_fold->accessibleName());
    setLayout(m_layout);
    connect(m_tabs, &QTabBar::currentChanged, this, &BottomPanel::showPage);
    connect(m_tabs, &QTabBar::tabBarClicked, this, [this](int tab) {
        if (QWidget* page = m_pages.value(tab).first) {
            switchToPage(page);
            // Focus the page's input field, if it has one.
            if (page->focusProxy() != nullptr) {
                page->setFocus();
            }
        }
    });
    connect(m_fold, &QPushButton::clicked, this, [this] { setFolded(true); });
}

void BottomPanel::addPage(const QString& title, QWidget* page, QWidget* controls)
{
    m_pages.emplaceBack(page, controls);
    m_heading->insertWidget(m_heading->count() - 1, controls);
    m_layout->addWidget(page, 1);
    m_tabs->addTab(title);
    showPage(m_tabs->currentIndex());
}

void BottomPanel::switchToPage(const QWidget* page)
{
    for (int tab = 0; tab < m_pages.size(); ++tab) {
        if (m_pages[tab].first == page) {
            m_tabs->setCurrentIndex(tab);
        }
    }
    setFolded(false);
}

void BottomPanel::setFolded(bool folded)
{
    if (std::exchange(m_isFolded, folded) != folded) {
        showPage(currentPage());
    }
}

void BottomPanel::setCurrentPage(int page)
{
    m_tabs->setCurrentIndex(page);
}

int BottomPanel::preferredHeight()
{
    m_pages[currentPage()].first->updateGeometry();
    return sizeHint().height();
}

int BottomPanel::currentPage() const
{
    return m_tabs->currentIndex();
}

void BottomPanel::showPage(int shown)
{
    // Hide first, so that the layout never has to fit two pages.
    for (const auto& [page, controls] : std::as_const(m_pages)) {
        page->hide();
        controls->hide();
    }
    m_pages[shown].first->setVisible(!m_isFolded);
    m_pages[shown].second->setVisible(!m_isFolded);
    m_fold->setVisible(!m_isFolded);
    m_tabs->setProperty("folded", m_isFolded);
    m_tabs->style()->unpolish(m_tabs);
    m_tabs->style()->polish(m_tabs);
    m_layout->activate();
    emit pageChanged();
}

} // namespace scoreline::shell
