#pragma once

#include "models/training/labs/lab_course.h"
#include "models/training/labs/lab_verdict.h"
#include "models/training/labs/lua_error.h"

#include <QTimer>

namespace scoreline::workspace {

class ConnectionManager;

/// Takes a student through the steps of a running lab. It judges a step whenever its keys change, whoever
/// has changed them.
class LabStepper : public QObject {
    Q_OBJECT

public:
    LabStepper(ConnectionManager& connections, training::LabCourse& course);

    /// Resumes at the saved step. Everything else needs a run, which must last until end().
    void begin(training::LabRun& run);
    void end();

    /// Puts the keys as they are at the start of that step.
    void goTo(qsizetype step);
    void next();
    /// A prediction starts a step that the lab performs.
    void answer(const QString& text);
    /// Performs the step's actions, from the keys that it started with. Ignored while the lab is busy.
    void run();
    /// For each of the console's commands, and then once for all of them.
    void noteReply(const Command& command, const Reply& reply);
    void noteKeyOutOfScope();
    void judgeCommands();
    void showHint();
    void showSolution();
    void setScript(const QString& script);
    void setProgram(const QString& line);

    [[nodiscard]] bool isActive() const { return m_run != nullptr; }
    [[nodiscard]] const training::Lab& lab() const { return m_run->lab(); }
    [[nodiscard]] qsizetype index() const { return m_index; }
    [[nodiscard]] const training::LabStep& step() const { return lab().steps.at(m_index); }
    [[nodiscard]] training::LabState state() const { return m_course.progress().labStates.value(lab().id()); }
    /// What the lab is doing, for display. Empty when idle.
    [[nodiscard]] const QString& activity() const { return m_activity; }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] const std::optional<training::LabVerdict>& verdict() const { return m_visit.verdict; }
    [[nodiscard]] bool isPassed() const { return verdict() && verdict()->isPassed(); }
    [[nodiscard]] bool hasRun() const { return m_visit.hasRun; }

    [[nodiscard]] qsizetype hintsShown() const { return m_visit.hintsShown; }
    [[nodiscard]] bool showsSolution() const { return m_visit.showsSolution; }
    [[nodiscard]] bool canAdvance() const;
    [[nodiscard]] QString script() const;
    /// The problem, if it is an error at a line of the script.
    [[nodiscard]] std::optional<training::LuaError> scriptError() const;
    /// The step's commands, ready for the console. Empty if the step has other kinds of action.
    [[nodiscard]] QString consoleCommands() const;

signals:
    void changed();
    void stepEntered();
    /// The lab has run a step's setup or actions.
    void performed();
    /// Something else has changed what the step's checks read.
    void keysChanged();
    void outputAdded(const QString& text);
    void limiterTested(const scoreline::limiters::TestReport& report, bool hasEnded);
    /// The student has left the last step.
    void finished();

private:
    enum class Trigger { Timer, Commands, Answer, Run };

    /// What is forgotten on entering a step.
    struct Visit {
        training::LabAttempt student;
        std::optional<training::LabVerdict> verdict;
        /// What the checks found last, shown or not.
        QStringList differences;
        /// A mistake that fits the keys that the step starts with must not restart it for ever.
        QString mistakeAtStart;
        qsizetype hintsShown = 0;
        bool showsSolution = false;
        bool hasRun = false;
        /// The keys may no longer be those that the step started with.
        bool hasChangedKeys = false;
    };

    void enter(qsizetype step);
    void startTask(const QString& activity, Task<Done> task);
    Task<Done> advance();
    Task<Done> rewind();
    Task<Done> prepare();
    Task<Done> perform();
    Task<Done> performAndTrace(training::StudentWork work);
    void judge(Trigger trigger);
    void take(const training::LabVerdict& verdict, Trigger trigger);
    void recordTry(bool hasPassed, bool wasWrong);
    [[nodiscard]] bool isWorthShowing(const training::LabVerdict& verdict, Trigger trigger,
                                      bool keysHaveChanged) const;
    training::StepRecord& record() { return m_course.stateOf(lab()).steps[m_index]; }
    void copyClockFromWindow();
    void save();

    ConnectionManager& m_connections;
    training::LabCourse& m_course;
    training::LabRun* m_run = nullptr;
    qsizetype m_index = 0;
    Visit m_visit;
    QString m_activity;
    std::optional<Error> m_problem;
    /// Earlier steps are being replayed, or that has failed.
    bool m_needsRewind = false;
    QTimer m_watch;
    QTimer m_saveSoon;
    TaskSlot m_working;
    TaskSlot m_judging;
};

} // namespace scoreline::workspace
