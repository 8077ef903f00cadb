#pragma once

#include "models/base/async/task_slot.h"
#include "models/health/capacity/plan.h"

#include <QObject>

namespace scoreline::inline keys {
class PatternBook;
} // namespace scoreline::inline keys

namespace scoreline::health {

/// The plans that the window remembers. A change holds at once, and reaches the file in the background.
/// A file that cannot be read is never written to.
class PlanBook : public QObject {
    Q_OBJECT

public:
    explicit PlanBook(QString path);

    static QString defaultPath();
    /// What the file at that path holds now.
    static Task<QList<GlobPlan>> readRemembered();

    /// Reads the file again, which another window may have changed.
    void load() { synchronize(); }
    void set(const QByteArray& glob, Figure figure, std::optional<double> value);
    /// Takes over a team's plans, in place of those for the same globs. Gives their number.
    Task<qsizetype> adopt(QString path);
    /// Adds the maximums that the user chose in `patterns`, so that the file is the whole plan.
    [[nodiscard]] Task<Done> saveAs(QString path, const PatternBook& patterns) const;

    [[nodiscard]] const QList<GlobPlan>& plans() const { return m_plans; }
    [[nodiscard]] bool isBusy() const { return m_work.isBusy(); }

signals:
    void changed();
    /// Changes last until the program ends.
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
