#pragma once

#include "models/queues/actions/queue_actions.h"
#include "ui/kit/view/view.h"
#include "ui/kit/widgets/form_dialog.h"

class QPlainTextEdit;

namespace scoreline::views {

/// Adds one job the way its library does: a new one, or an edited copy.
class AddJobDialog : public FormDialog {
    Q_OBJECT

public:
    AddJobDialog(View& view, std::shared_ptr<queues::JobSource> source,
                 std::optional<queues::JobDraft> original = {});

private:
    [[nodiscard]] Result<queues::JobDraft> draft() const;
    void submit(Force force);

    View& m_view;
    std::shared_ptr<queues::JobSource> m_source;
    queues::JobDraft m_original;
    QLineEdit* m_name;
    QPlainTextEdit* m_payload;
    QLineEdit* m_id;
    QLineEdit* m_delay;
    QLineEdit* m_attempts;
    bool m_isAdding = false;
};

} // namespace scoreline::views
