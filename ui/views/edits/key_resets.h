#pragma once

#include "models/limiters/subjects/key_reset.h"
#include "ui/kit/view/view.h"

namespace scoreline::views {

/// Previews and runs the resets that delete a limiter's keys, and shows each result in the view's notice,
/// with Undo.
class KeyResets : public QObject {
    Q_OBJECT

public:
    explicit KeyResets(View& view) : m_view(view) {}

    /// `remarks` are added to the preview.
    void preview(Task<limiters::KeyResetPlan> planning, const QString& remarks = {});
    void unblock(const limiters::UserLimits& user);
    void undo(qint64 id);

signals:
    void ended();

private:
    void run(const limiters::KeyResetPlan& plan, Force force);
    void showOutcome(const QString& summary, const limiters::KeyResetReport& report);

    View& m_view;
    TaskSlot m_planning;
};

} // namespace scoreline::views
