#pragma once

#include "models/queues/jobs/job_series.h"
#include "ui/kit/widgets/form_dialog.h"

class QPlainTextEdit;

namespace scoreline::views {

class JobsViewBase;

/// Enqueues one job, or previews and enqueues many.
class EnqueueDialog : public FormDialog {
    Q_OBJECT

public:
    explicit EnqueueDialog(JobsViewBase& view);

private:
    [[nodiscard]] Result<queues::JobSeries> series() const;
    [[nodiscard]] Result<queues::SeriesPlan> plan(const queues::JobSeries& series) const;
    void showPreview();
    void submit();
    void enqueueOne(const queues::NewJob& job);
    void enqueueMany(const queues::SeriesPlan& plan);

    JobsViewBase& m_view;
    QLineEdit* m_id;
    QLineEdit* m_delay;
    QPlainTextEdit* m_payload;
    QLineEdit* m_attempts;
    QLineEdit* m_idempotencyKey;
    QLineEdit* m_count;
    QLineEdit* m_spread;
    QLabel* m_preview;
};

} // namespace scoreline::views
