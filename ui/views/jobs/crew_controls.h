#pragma once

#include "models/queues/workers/practice_crew.h"

class QMenu;
class QPushButton;

namespace scoreline::inline kit {
class Chip;
} // namespace scoreline::inline kit

namespace scoreline::views {

class JobDesk;

/// The practice workers' menu and their "Crash one" button.
class CrewControls : public QObject {
    Q_OBJECT

public:
    explicit CrewControls(JobDesk& desk);

    /// For another open key.
    void showState();

    [[nodiscard]] queues::PracticeCrew& crew() { return m_crew; }
    [[nodiscard]] const queues::PracticeCrew& crew() const { return m_crew; }
    [[nodiscard]] QWidget* chip() const;
    [[nodiscard]] QWidget* crashButton() const;

private:
    void fillMenu(QMenu& menu);
    void askFor(qsizetype size);
    void start(qsizetype size);
    void editHabits();
    [[nodiscard]] qsizetype sizeHere() const;

    JobDesk& m_desk;
    queues::PracticeCrew m_crew;
    Chip* m_chip;
    QPushButton* m_crash;
};

} // namespace scoreline::views
