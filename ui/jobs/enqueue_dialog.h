#pragma once

#include "models/jobs/job_operations.h"
#include "ui/widgets/form_dialog.h"

class QPlainTextEdit;

namespace scoreline {

class EnqueueDialog : public FormDialog {
    Q_OBJECT

public:
    EnqueueDialog(QWidget* parent, ScoreCodec codec);

    [[nodiscard]] Result<NewJob> job() const;

private:
    QLineEdit* m_id;
    QLineEdit* m_delay;
    QPlainTextEdit* m_payload;
    QLineEdit* m_attempts;
    QLineEdit* m_idempotencyKey;
};

} // namespace scoreline
