#pragma once

#include "models/labs/lab_guide.h"

#include <QFrame>
#include <QPointer>

class QPushButton;
class QStackedWidget;

namespace scoreline {

class Chip;
class Workspace;

/// The labs, beside whichever workspace the window has. It turns that workspace to what each step shows.
class LabPanel : public QFrame {
    Q_OBJECT

public:
    LabPanel(ConnectionManager& connections, QWidget* parent);

    void standBeside(Workspace* workspace);
    /// Shows the panel, or leaves the lab and hides it.
    void setOpen(bool open);
    /// Focuses the first button of the page in sight, if there is one.
    void takeFocus();
    [[nodiscard]] LabGuide& guide() { return m_guide; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void buildPages();
    void showState();
    void showScene();
    void frameScene();
    void shareWidth();

    LabGuide m_guide;
    QPointer<Workspace> m_workspace;
    Chip* m_title;
    QPushButton* m_leave;
    QPushButton* m_presenter;
    QStackedWidget* m_pages;
    bool m_wantsFraming = false;
};

} // namespace scoreline
