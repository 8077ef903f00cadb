#pragma once

#include "models/workspace/lab_guide.h"
#include "ui/kit/widgets/chip.h"

#include <QFrame>

class QStackedWidget;

namespace scoreline::panels {

class ClassMenu;

/// The list of labs, and the steps of the one that is running.
class LabPanel : public QFrame {
    Q_OBJECT

public:
    LabPanel(workspace::ConnectionManager& connections, QWidget* parent);

    /// Shows the panel, or leaves the lab and hides it.
    void setOpen(bool open);
    /// Focuses the first button of the visible page, if there is one.
    void takeFocus();
    [[nodiscard]] workspace::LabGuide& guide() { return m_guide; }

signals:
    /// As in StepPage.
    void consoleWanted(const QString& lines);
    /// The student's progress has been deleted.
    void classWasReset();
    /// Also when it is shown or hidden.
    void widthChanged();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void buildPages();
    void showState();
    void updateWidths();

    workspace::LabGuide m_guide;
    Chip* m_title;
    QPushButton* m_leave;
    ClassMenu* m_class;
    QStackedWidget* m_pages;
};

} // namespace scoreline::panels
