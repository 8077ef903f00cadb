#pragma once

#include <QFrame>

class QHBoxLayout;
class QTabBar;
class QVBoxLayout;

namespace scoreline::shell {

/// The tabs below the views. Each has a page, and controls that stand beside the tabs while it is shown.
class BottomPanel : public QFrame {
    Q_OBJECT

public:
    BottomPanel();

    void addPage(const QString& title, QWidget* page, QWidget* controls);
    void turnTo(const QWidget* page);
    /// A number that no page has changes nothing.
    void setCurrentPage(int page);

    /// Asks the page anew, because what it wants depends on the window's height.
    int wantedHeight();

    [[nodiscard]] int currentPage() const;
    [[nodiscard]] qsizetype pageCount() const { return m_pages.size(); }

signals:
    /// The pages want different heights.
    void pageChanged();

private:
    void showPage(int shown);

    QTabBar* m_tabs;
    QHBoxLayout* m_heading;
    QVBoxLayout* m_layout;
    QList<std::pair<QWidget*, QWidget*>> m_pages;
};

} // namespace scoreline::shell
