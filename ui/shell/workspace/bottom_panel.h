#pragma once

#include <QFrame>

class QHBoxLayout;
class QTabBar;
class QVBoxLayout;

namespace scoreline::shell {

/// The tabs below the views. Each has a page, and controls that appear beside the tabs while it is shown.
class BottomPanel : public QFrame {
    Q_OBJECT

public:
    BottomPanel();

    void addPage(const QString& title, QWidget* page, QWidget* controls);
    void switchToPage(const QWidget* page);
    /// Ignores an index that is out of range.
    void setCurrentPage(int page);

    /// Recomputed on each call, because the page's size hint depends on the window's height.
    int preferredHeight();

    [[nodiscard]] int currentPage() const;
    [[nodiscard]] qsizetype pageCount() const { return m_pages.size(); }

signals:
    /// The preferred height differs from page to page.
    void pageChanged();

private:
    void showPage(int shown);

    QTabBar* m_tabs;
    QHBoxLayout* m_heading;
    QVBoxLayout* m_layout;
    QList<std::pair<QWidget*, QWidget*>> m_pages;
};

} // namespace scoreline::shell
