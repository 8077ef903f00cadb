#pragma once

#include "models/base/async/task_slot.h"
#include "models/history/key_history.h"
#include "models/indexes/retention/restore.h"
#include "models/indexes/retention/sweep.h"
#include "ui/kit/widgets/controls.h"

#include <QTimer>

class QComboBox;

namespace scoreline::inline kit {
class ProgressRow;
} // namespace scoreline::inline kit

namespace scoreline::views {

/// A combo box for the throttle. Its current data is the maximum members per second, or 0 for no limit.
QComboBox* throttleBox();

/// What to show when a run ends.
struct RunResult {
    Tone tone = Tone::Good;
    QString headline;
    QString detail;
    /// The archive from which the run can be undone. Empty if there is none.
    QString archivePath;
    /// Set instead of the other fields if the run failed without changing anything.
    std::optional<Error> error;
};

/// A sweep or a restore, shown as a row with Stop, progress and throttle. Destroying the widget cancels it.
class RetentionWork : public QWidget {
    Q_OBJECT

public:
    virtual void start() = 0;
    virtual void stop();
    /// "The sweep of shop:expiry is at 500 of 3,000."
    [[nodiscard]] virtual QString stateText() const = 0;
    [[nodiscard]] virtual bool writesTo(const QByteArray& index) const = 0;
    /// False between the runs of a repeating sweep.
    [[nodiscard]] bool isRunning() const { return m_task.isBusy(); }
    /// True once it has ended and will not repeat.
    [[nodiscard]] bool isOver() const { return m_isOver; }

signals:
    void advanced();
    void runEnded(const scoreline::views::RunResult& result);
    /// Emitted after runEnded() if the work is over and one of its controls had keyboard focus.
    void focusLeft();

protected:
    RetentionWork(Session& session, history::KeyHistory& history, const QString& name, qint64 maxPerSecond);

    /// Shows the progress row.
    [[nodiscard]] ProgressControl begin();
    /// Hides the progress row, and emits runEnded().
    void endRun(const RunResult& result, bool isOver);
    [[nodiscard]] QString progressText() const;
    /// Also true if Stop was pressed during the last batch and the run completed.
    [[nodiscard]] bool wasStopped() const { return m_stop.stop_requested(); }

    Session& m_session;
    history::KeyHistory& m_history;
    QHBoxLayout* m_row;
    TaskSlot m_task;

private:
    ProgressRow* m_progress;
    QComboBox* m_throttle;
    std::stop_token m_stop;
    bool m_isOver = false;
};

/// The sweep that the user confirmed.
struct SweepRunRequest {
    indexes::SweepPlan plan;
    qint64 maxPerSecond = 0;
    std::optional<Duration> every;
};

class SweepWork : public RetentionWork {
    Q_OBJECT

public:
    SweepWork(Session& session, history::KeyHistory& history, const SweepRunRequest& request);

    void start() override;
    void stop() override;
    [[nodiscard]] QString stateText() const override;
    [[nodiscard]] bool writesTo(const QByteArray& index) const override;

private:
    void tick();
    void onRunFinished(const Result<indexes::SweepReport>& report);
    [[nodiscard]] RunResult resultOf(const indexes::SweepReport& report) const;

    SweepRunRequest m_request;
    /// Totals of all runs so far.
    indexes::SweepReport m_total;
    QString m_name;
    QWidget* m_waitingRow;
    QLabel* m_waitingText;
    QTimer m_ticker;
    QDeadlineTimer m_nextRun;
};

class RestoreWork : public RetentionWork {
    Q_OBJECT

public:
    RestoreWork(Session& session, history::KeyHistory& history, const indexes::RestorePlan& plan);

    void start() override;
    [[nodiscard]] QString stateText() const override;
    [[nodiscard]] bool writesTo(const QByteArray& index) const override;

private:
    void onRunFinished(const Result<indexes::RestoreReport>& report);

    indexes::RestorePlan m_plan;
};

} // namespace scoreline::views
