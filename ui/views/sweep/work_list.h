#pragma once

#include "ui/views/sweep/retention_work.h"

namespace scoreline::views {

/// One row for each sweep or restore in progress, whichever key is open. Hidden while it is empty.
class WorkList : public QWidget {
    Q_OBJECT

public:
    WorkList();

    /// Starts the work, and keeps it until it is over.
    void start(RetentionWork* work);
    void stopAll();

    /// The running or repeating work that writes to this index, or nullptr.
    [[nodiscard]] const RetentionWork* workOn(const QByteArray& index) const;
    /// One sentence per row.
    [[nodiscard]] QString stateText() const;

signals:
    void advanced();
    /// Emitted after runEnded() if the work is over and one of its controls had the keyboard focus.
    void focusLeft();
    /// Finished work has already been removed from the list.
    void runEnded(const scoreline::views::RetentionWork& work, const scoreline::views::RunResult& result);

private:
    QList<RetentionWork*> m_works;
};

} // namespace scoreline::views
