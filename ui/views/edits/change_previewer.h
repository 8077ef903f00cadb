#pragma once

#include "models/keys/edits/change_runner.h"
#include "ui/kit/view/key_view.h"
#include "ui/views/edits/key_resets.h"
#include "ui/views/job_list/job_actions.h"

namespace scoreline::views {

/// Previews and runs a view's bulk changes, and shows each result in its notice, with Undo.
class ChangePreviewer : public QObject {
    Q_OBJECT

public:
    explicit ChangePreviewer(KeyView& view) : m_view(view), m_jobs(view), m_resets(view) {}

    /// `codec` is for showing the scores of a key other than the open one.
    void preview(Task<ChangePlan> planning, std::optional<ScoreCodec> codec = {});
    void preview(const ChangePlan& plan, const QStringList& notes = {}, std::optional<ScoreCodec> codec = {});
    /// nullopt undoes the latest change.
    void undo(std::optional<qint64> id, std::optional<ScoreCodec> codec = {});
    /// Also for a change that needed no preview.
    void showResult(const QString& summary, const ChangeReport& report);
    [[nodiscard]] KeyResets& resets() { return m_resets; }

signals:
    /// A previewed change has ended.
    void ended(const QByteArray& key, bool isComplete);

private:
    KeyView& m_view;
    JobActions m_jobs;
    KeyResets m_resets;
    TaskSlot m_finding;
    TaskSlot m_planning;
    TaskSlot m_forgettingBackfill;
};

} // namespace scoreline::views
