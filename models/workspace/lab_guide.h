#pragma once

#include "models/base/async/task_slot.h"
#include "models/training/labs/lab_notebook.h"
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
    /// Starts it as soon as there is a connection, unless the student has to agree to its writes first.
    void choose(const training::Lab& lab);
    void chooseFile(const QString& path);
    /// Goes on from the saved step.
    void start(Force force);
    /// Removes the lab's keys, and gives the connection back.
    void leave();
    /// Removes what a lab that crashed has left on this server.
    void settle(const training::LabLoan& loan);

    /// Each needs a running lab. A step that has run before is put back to its start first.
    void run(const QString& answer);
    void check(const QString& answer);
    void next();
    void goTo(qsizetype step);
    void setScript(const QString& script);

    [[nodiscard]] Stage stage() const { return m_stage; }
    [[nodiscard]] const training::Lab& lab() const { return m_lab; }
    [[nodiscard]] qsizetype stepIndex() const { return m_step; }
    [[nodiscard]] const training::LabStep& step() const { return m_lab.steps.at(m_step); }
    /// What it is busy with. Empty if nothing.
    [[nodiscard]] const QString& activity() const { return m_activity; }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    [[nodiscard]] const std::optional<training::LabVerdict>& verdict() const { return m_verdict; }
    [[nodiscard]] const QStringList& transcript() const { return m_transcript; }
    [[nodiscard]] bool hasRun() const { return m_hasRun; }
    [[nodiscard]] bool mayGoOn() const;
    [[nodiscard]] QString script() const;
    /// The step's commands, ready for a console. Empty if it has more than commands.
    [[nodiscard]] QString typableLines() const;
    [[nodiscard]] const training::LabProgress& progress() const { return m_notebook.progress(); }
    /// The title of the lab that was just finished.
    [[nodiscard]] const QString& finishedTitle() const { return m_finishedTitle; }
    /// The address of the student's server, if the chosen lab would write to it and has to ask.
    [[nodiscard]] std::optional<QString> serverToAskAbout() const;
    [[nodiscard]] std::optional<training::LabLoan> leftOverLoan() const;
    /// True while closing the window would leave keys on the student's server.
    [[nodiscard]] bool hasLoan() const { return m_run && m_run->hasLoan(); }

signals:
    void changed();
    /// Another step, or the same one afresh.
    void stepEntered();
    /// The step's actions have ended.
    void performed();
    void left();
    void warned(const scoreline::Error& warning);

private:
    [[nodiscard]] std::optional<training::LabHost> host() const;
    void startIfReady();
    void showInWindow();
    void work(const QString& activity, Task<Done> task, const std::function<void()>& onDone = {});
    void endRun();
    void enter(qsizetype step);
    Task<Done> rewind(qsizetype step);
    Task<Done> perform(QString answer);
    Task<Done> judge(QString answer);
    void takeWindowsClock();
    void saveMark();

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
    /// The server may not be as this step needs it.
    bool m_needsRewind = false;
    bool m_awaitsConnection = false;
    bool m_isSwitching = false;
    training::LabNotebook m_notebook;
    QString m_finishedTitle;
    TaskSlot m_loading;
    TaskSlot m_working;
};

} // namespace scoreline::workspace
