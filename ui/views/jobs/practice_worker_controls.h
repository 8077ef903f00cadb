#pragma once

#include "models/queues/workers/practice_workers.h"
#include "ui/kit/widgets/chip.h"

class QMenu;

namespace scoreline::views {

class JobsViewBase;

/// The practice workers' menu and their "Crash one" button.
class PracticeWorkerControls : public QObject {
    Q_OBJECT

public:
    explicit PracticeWorkerControls(JobsViewBase& view);

    /// Call it when another key is opened.
    void showState();

    [[nodiscard]] queues::PracticeWorkers& practiceWorkers() { return m_practiceWorkers; }
    [[nodiscard]] const queues::PracticeWorkers& practiceWorkers() const { return m_practiceWorkers; }
    [[nodiscard]] QWidget* chip() const { return m_chip; }
    [[nodiscard]] QWidget* crashButton() const { return m_crash; }

private:
    void fillMenu(QMenu& menu);
    void askFor(qsizetype size);
    void start(qsizetype size);
    void editOptions();
    [[nodiscard]] qsizetype sizeHere() const;

    JobsViewBase& m_view;
    queues::PracticeWorkers m_practiceWorkers;
    Chip* m_chip;
    QPushButton* m_crash;
};

} // namespace scoreline::views
