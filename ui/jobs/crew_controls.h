#pragma once

#include "models/workers/practice_crew.h"

class QMenu;
class QPushButton;

namespace scoreline {

class Chip;
class JobDesk;

/// The practice workers' menu and their "Crash one" button.
class CrewControls : public QObject {
    Q_OBJECT

public:
    explicit CrewControls(JobDesk& desk);

    /// For another open key.
    void showState();

    [[nodiscard]] PracticeCrew& crew() { return m_crew; }
    [[nodiscard]] const PracticeCrew& crew() const { return m_crew; }
    [[nodiscard]] QWidget* chip() const;
    [[nodiscard]] QWidget* crashButton() const;

private:
    void fillMenu(QMenu& menu);
    void askFor(qsizetype size);
    void start(qsizetype size);
    void editHabits();
    [[nodiscard]] qsizetype sizeHere() const;

    JobDesk& m_desk;
    PracticeCrew m_crew;
    Chip* m_chip;
    QPushButton* m_crash;
};

} // namespace scoreline
