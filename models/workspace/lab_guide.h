#pragma once

#include "models/workspace/lab_stepper.h"

namespace scoreline::workspace {

class ConnectionManager;

/// Starts and ends one lab at a time. While a lab runs, the window's connection shows its keys.
class LabGuide : public QObject {
    Q_OBJECT

public:
    enum class Stage { Choosing, Starting, Stepping };

    explicit LabGuide(ConnectionManager& connections);

    /// Starts the lab once there is a connection, unless the student must first allow its writes.
    void choose(const training::Lab& lab);
    void chooseFile(const QString& path);
    /// Resumes at the saved step.
    void start(Force force);
    /// Removes the lab's keys, and restores the previous connection.
    void leave();
    /// Removes the keys that a crashed lab left on this server.
    void removeLeftovers(const training::LabKeyReservation& reservation);

    [[nodiscard]] training::LabCourse& course() { return m_course; }
    [[nodiscard]] LabStepper& stepper() { return m_stepper; }
    [[nodiscard]] Stage stage() const { return m_stage; }
    [[nodiscard]] const training::Lab& lab() const { return m_lab; }
    /// The current activity, for display. Empty when idle.
    [[nodiscard]] const QString& activity() const
    {
        return m_stepper.isActive() ? m_stepper.activity() : m_activity;
    }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    /// True if the student has just left the last step of lab().
    [[nodiscard]] bool hasReachedEnd() const { return m_hasReachedEnd; }
    /// The address of the student's server, if the chosen lab needs consent to write to it.
    [[nodiscard]] std::optional<QString> serverNeedingConsent() const;
    [[nodiscard]] std::optional<training::LabKeyReservation> leftoverReservation() const;
    /// True while closing the window would leave keys on the student's server.
    [[nodiscard]] bool hasKeyReservation() const { return m_run && m_run->hasKeyReservation(); }

signals:
    void changed();
    void left();
    void warned(const scoreline::Error& warning);

private:
    [[nodiscard]] std::optional<training::LabHost> host() const;
    void startIfReady();
    void showInWindow();
    void startTask(const QString& activity, Task<Done> task, const std::function<void()>& onDone);
    void endRun();

    ConnectionManager& m_connections;
    Stage m_stage = Stage::Choosing;
    training::Lab m_lab;
    std::unique_ptr<training::LabRun> m_run;
    QString m_activity;
    std::optional<Error> m_problem;
    bool m_awaitsConnection = false;
    bool m_isSwitching = false;
    bool m_hasReachedEnd = false;
    training::LabCourse m_course;
    LabStepper m_stepper;
    TaskSlot m_loading;
    TaskSlot m_working;
};

} // namespace scoreline::workspace
