#pragma once

#include "models/base/async/operation_runner.h"
#include "models/history/key_history.h"
#include "models/indexes/retention/restore.h"
#include "models/indexes/retention/sweep_repeat.h"
#include "ui/kit/widgets/controls.h"

class QComboBox;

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
    /// The index, if its sweep ended early. The rest should go to the same archive.
    std::optional<QByteArray> unfinishedIndex;
    /// Set instead of the other fields if the run failed without changing anything.
    std::optional<Error> error;
};

/// A sweep or a restore, shown as a row with Stop, progress and throttle. Destroying the widget cancels it.
class RetentionWork : public QWidget {
    Q_OBJECT

public:
    virtual void start() = 0;
    void stop() { m_runner.stop(); }
    /// "The sweep of shop:expiry is at 500 of 3,000."
    [[nodiscard]] virtual QString stateText() const { return m_runner.stateText(); }
    [[nodiscard]] bool writesTo(const QByteArray& index) const { return m_indexes.contains(index); }
    /// False between the runs of a repeating sweep.
    [[nodiscard]] bool isRunning() const { return !m_progress->isHidden(); }
    /// True once it has ended and will not repeat.
    [[nodiscard]] bool isOver() const { return !m_runner.isRunning(); }

signals:
    void advanced();
    void runEnded(const scoreline::views::RunResult& result);

protected:
    RetentionWork(Session& session, history::KeyHistory& history, QString name, QList<QByteArray> indexes,
                  qint64 maxPerSecond);

    Session& m_session;
    history::KeyHistory& m_history;
    QString m_name;
    OperationRunner m_runner;
    QWidget* m_progress;
    QHBoxLayout* m_row;

private:
    QList<QByteArray> m_indexes;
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
    [[nodiscard]] QString stateText() const override;

private:
    Task<indexes::ScheduledRun> sweep(ProgressControl control);
    Task<Done> afterRun(indexes::ScheduledRun run);
    void tick();
    [[nodiscard]] RunResult resultOf(const indexes::ScheduledRun& run) const;

    SweepRunRequest m_request;
    QString m_keyName;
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

private:
    void onRunFinished(const Result<indexes::RestoreReport>& report);

    indexes::RestorePlan m_plan;
};

} // namespace scoreline::views
