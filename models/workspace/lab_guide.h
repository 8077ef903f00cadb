#pragma once

#include "models/base/async/task_slot.h"
#include "models/training/labs/lab_progress_store.h"
#include "models/training/labs/lab_verdict.h"

namespace scoreline::workspace {

class ConnectionManager;

/// Leads a student through one lab at a time. While a lab runs, the window's connection shows its keys.
class LabGuide : public QObject {
    Q_OBJECT

public:
    enum class Stage { Choosing, Starting, Stepping };

    explicit LabGuide(ConnectionManager& connections);

    void loadProgress();
    /// Starts the lab once there is a connection, unless the student must first allow its writes.
    void choose(const training::Lab& lab);
    void chooseFile(const QString& path);
    /// Resumes at the saved step.
    void start(Force force);
    /// Removes the lab's keys, and restores the previous connection.
    void leave();
    /// Removes the keys that a crashed lab left on this server.
    void removeLeftovers(const training::LabKeyReservation& reservation);

    /// These need a running lab. Running a step again first resets the keys to the start of that step.
    void run(const QString& answer);
    void check(const QString& answer);
    void next();
    void goTo(qsizetype step);
    void setScript(const QString& script);

    [[nodiscard]] Stage stage() const { return m_stage; }
    [[nodiscard]] const training::Lab& lab() const { return m_lab; }
    [[nodiscard]] qsizetype stepIndex() const { return m_step; }
    [[nodiscard]] const training::LabStep& step() const { return m_lab.steps.at(m_step); }
    /// The current activity, for display. Empty when idle.
    [[nodiscard]] const QString& activity() const { return m_activity; }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] const std::optional<training::LabVerdict>& verdict() const { return m_verdict; }
    [[nodiscard]] const QStringList& transcript() const { return m_transcript; }
    [[nodiscard]] bool hasRun() const { return m_hasRun; }
    [[nodiscard]] bool canAdvance() const;
    [[nodiscard]] QString script() const;
    /// The step's commands, ready for the console. Empty if the step has other kinds of action.
    [[nodiscard]] QString consoleCommands() const;
    [[nodiscard]] const training::LabProgress& progress() const { return m_progressStore.progress(); }
    /// The title of the lab that was just finished.
    [[nodiscard]] const QString& finishedTitle() const { return m_finishedTitle; }
    /// The address of the student's server, if the chosen lab needs consent to write to it.
    [[nodiscard]] std::optional<QString> serverNeedingConsent() const;
    [[nodiscard]] std::optional<training::LabKeyReservation> leftoverReservation() const;
    /// True while closing the window would leave keys on the student's server.
    [[nodiscard]] bool hasKeyReservation() const { return m_run && m_run->hasKeyReservation(); }

signals:
    void changed();
    /// A step was entered or restarted.
    void stepEntered();
    /// The step's actions have finished.
    void performed();
    void left();
    void warned(const scoreline::Error& warning);

private:
    [[nodiscard]] std::optional<training::LabHost> host() const;
    void startIfReady();
    void showInWindow();
    void startTask(const QString& activity, Task<Done> task, const std::function<void()>& onDone = {});
    void endRun();
    void enter(qsizetype step);
    Task<Done> rewind(qsizetype step);
    Task<Done> perform(QString answer);
    Task<Done> performStep();
    Task<Done> evaluateStep(QString answer);
    void copyClockFromWindow();
    void saveLabState();

    ConnectionManager& m_connections;
    Stage m_stage = Stage::Choosing;
    training::Lab m_lab;
    std::unique_ptr<training::LabRun> m_run;
    qsizetype m_step = 0;
    QString m_activity;
    std::optional<Error> m_problem;
    std::optional<training::LabVerdict> m_verdict;
    QStringList m_transcript;
    bool m_hasRun = false;
    /// The keys may not be in the state that this step starts from.
    bool m_needsRewind = false;
    bool m_awaitsConnection = false;
    bool m_isSwitching = false;
    training::LabProgressStore m_progressStore;
    QString m_finishedTitle;
    TaskSlot m_loading;
    TaskSlot m_working;
};

} // namespace scoreline::workspace
