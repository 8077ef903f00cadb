#pragma once

#include "models/base/async/batch_work.h"

#include <QWidget>

class QLabel;
class QProgressBar;

namespace scoreline::inline kit {

/// A Stop button, a progress bar and counts for a long operation. Hidden while none is running.
class ProgressRow : public QWidget {
    Q_OBJECT

public:
    explicit ProgressRow(const QString& accessibleName);

    /// Shows the row. Pass the result to the operation, which must not outlive the row.
    [[nodiscard]] ProgressControl begin();
    void end();
    void stop();

    [[nodiscard]] const Progress& progress() const { return m_progress; }

signals:
    void advanced();

private:
    void showProgress(const Progress& progress);

    QProgressBar* m_bar;
    QLabel* m_counts;
    std::stop_source m_stop;
    Progress m_progress;
};

} // namespace scoreline::inline kit
