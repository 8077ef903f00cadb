#pragma once

#include "models/jobs/job_series.h"
#include "ui/widgets/form_dialog.h"

class QPlainTextEdit;

namespace scoreline {

class JobDesk;

/// Enqueues one job, or previews and enqueues many.
class EnqueueDialog : public FormDialog {
    Q_OBJECT

public:
    explicit EnqueueDialog(JobDesk& desk);

private:
    [[nodiscard]] Result<JobSeries> series() const;
    [[nodiscard]] Result<SeriesPlan> plan(const JobSeries& series) const;
    void showPreview();
    void submit();
    void enqueueOne(const NewJob& job);
    void enqueueMany(const SeriesPlan& plan);

    JobDesk& m_desk;
    QLineEdit* m_id;
    QLineEdit* m_delay;
    QPlainTextEdit* m_payload;
    QLineEdit* m_attempts;
    QLineEdit* m_idempotencyKey;
    QLineEdit* m_count;
    QLineEdit* m_spread;
    QLabel* m_preview;
};

} // namespace scoreline
