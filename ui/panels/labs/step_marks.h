#pragma once

#include <QWidget>

namespace scoreline::panels {

/// A segment for each step of a lab. The current one is thicker.
class StepMarks : public QWidget {
public:
    StepMarks() { setFixedHeight(8); }

    void setSteps(const QList<bool>& arePassed, qsizetype current);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QList<bool> m_arePassed;
    qsizetype m_current = 0;
};

} // namespace scoreline::panels
