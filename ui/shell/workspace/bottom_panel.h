#pragma once

#include <QFrame>

class QHBoxLayout;
class QPushButton;
class QTabBar;
class QVBoxLayout;

namespace scoreline::shell {

/// The tabs below the views. Each has a page, and controls that appear beside the tabs while it is shown.
class BottomPanel : public QFrame {
    Q_OBJECT

public:
    /// `status` stays visible while the panel is folded.
    explicit BottomPanel(QWidget* status);

    void addPage(const QString& title, QWidget* page, QWidget* controls);
    /// Also unfolds the panel.
    void switchToPage(const QWidget* page);
    /// Ignores an index that is out of range.
    void setCurrentPage(int page);

    /// A folded panel shows only its tabs.
    void setFolded(bool folded);

    /// Recomputed on each call, because the page's size hint depends on the window's height.
    int preferredHeight();

    [[nodiscard]] bool isFolded() const { return m_isFolded; }
    [[nodiscard]] int currentPage() const;
    [[nodiscard]] qsizetype pageCount() const { return m_pages.size(); }

signals:
    /// The preferred height differs from page to page.
    void pageChanged();

private:
    void showPage(int shown);

    bool m_isFolded = true;
    QTabBar* m_tabs;
    QPushButton* m_fold;
    QHBoxLayout* m_heading;
    QVBoxLayout* m_layout;
    QList<std::pair<QWidget*, QWidget*>> m_pages;
};

} // namespace scoreline::shell
