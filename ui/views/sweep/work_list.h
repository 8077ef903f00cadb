#pragma once

#include "ui/views/sweep/retention_work.h"

namespace scoreline::views {

/// The sweeps and restores under way, a row for each, whichever key is open. It is hidden while there is
/// none.
class WorkList : public QWidget {
    Q_OBJECT

public:
    WorkList();

    /// Starts the work, and keeps it until it is over.
    void start(RetentionWork* work);
    void stopAll();

    /// The work that writes to this index, now or on a cadence. Null if there is none.
    [[nodiscard]] const RetentionWork* workOn(const QByteArray& index) const;
    /// A sentence for each.
    [[nodiscard]] QString stateText() const;

signals:
    void advanced();
    /// Work that is over has left the list by then.
    void runEnded(const scoreline::views::RetentionWork& work, const scoreline::views::WorkNews& news);

private:
    QList<RetentionWork*> m_works;
};

} // namespace scoreline::views
