#pragma once

#include "models/base/async/task_slot.h"
#include "models/health/capacity/plan.h"
#include "models/keys/patterns/pattern_store.h"

namespace scoreline::health {

/// The GUI's saved capacity plans. A change applies at once and is saved in the background.
/// A file that cannot be read is never overwritten.
class PlanStore : public QObject {
    Q_OBJECT

public:
    explicit PlanStore(QString path);

    static QString defaultPath();
    /// Reads the plans from defaultPath().
    static Task<QList<GlobPlan>> readSaved();

    /// Reads the file again, which another window may have changed.
    void load() { synchronize(); }
    void set(const QByteArray& glob, Figure figure, std::optional<double> value);
    /// Imports a team's plans, replacing those with the same glob. Returns how many were imported.
    Task<qsizetype> importFile(QString path);
    /// Includes the maximums that the user set in `patterns`, so that the file is the complete plan.
    [[nodiscard]] Task<Done> saveAs(QString path, const PatternStore& patterns) const;

    [[nodiscard]] const QList<GlobPlan>& plans() const { return m_plans; }
    [[nodiscard]] bool isBusy() const { return m_work.isBusy(); }

signals:
    void changed();
    /// Changes then last only until the program exits.
    void fileFailed(const QString& message);

private:
    using Edit = std::function<void(QList<GlobPlan>&)>;

    void apply(const Edit& edit);
    void synchronize();

    QString m_path;
    QList<GlobPlan> m_plans;
    QList<Edit> m_unsaved;
    TaskSlot m_work;
};

} // namespace scoreline::health
