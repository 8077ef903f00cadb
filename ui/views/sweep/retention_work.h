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

/// The choice of a throttle. Its current data is the most members a second, or 0.
QComboBox* throttleBox();

/// What a run has to tell when it ends.
struct WorkNews {
    Tone tone = Tone::Good;
    QString headline;
    QString detail;
    /// The archive from which the run can be taken back. Empty if there is none.
    QString archivePath;
    /// Set, in place of the rest, if nothing was changed.
    std::optional<Error> refusal;
};

/// A sweep or a restore, as a row with Stop, its progress and the throttle. It ends with this widget.
class RetentionWork : public QWidget {
    Q_OBJECT

public:
    virtual void start() = 0;
    virtual void stop();
    /// "The sweep of shop:expiry is at 500 of 3,000."
    [[nodiscard]] virtual QString stateText() const = 0;
    [[nodiscard]] virtual bool writesTo(const QByteArray& index) const = 0;
    /// False between the runs of a cadence.
    [[nodiscard]] bool isRunning() const { return m_task.isBusy(); }
    /// True once nothing more will come of it.
    [[nodiscard]] bool isOver() const { return m_isOver; }

signals:
    void advanced();
    void runEnded(const scoreline::views::WorkNews& news);
    /// The work is over, and one of its controls had the keyboard's focus. It follows runEnded().
    void focusLeft();

protected:
    RetentionWork(Session& session, history::KeyHistory& history, const QString& name, qint64 mostPerSecond);

    /// Shows the progress row.
    [[nodiscard]] Steering begin();
    /// Hides it again, and tells the news.
    void endRun(const WorkNews& news, bool isOver);
    [[nodiscard]] QString progressText() const;
    /// True also if Stop came during the last batch, so that the run is complete.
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

/// What the user has agreed to.
struct SweepOrder {
    indexes::SweepPlan plan;
    qint64 mostPerSecond = 0;
    std::optional<Duration> every;
};

class SweepWork : public RetentionWork {
    Q_OBJECT

public:
    SweepWork(Session& session, history::KeyHistory& history, const SweepOrder& order);

    void start() override;
    void stop() override;
    [[nodiscard]] QString stateText() const override;
    [[nodiscard]] bool writesTo(const QByteArray& index) const override;

private:
    void tick();
    void conclude(const Result<indexes::SweepReport>& report);
    [[nodiscard]] WorkNews newsOf(const indexes::SweepReport& report) const;

    SweepOrder m_order;
    /// Of all the runs so far.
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
    void conclude(const Result<indexes::RestoreReport>& report);

    indexes::RestorePlan m_plan;
};

} // namespace scoreline::views
