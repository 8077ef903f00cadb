#pragma once

#include "models/base/async/batch_work.h"

#include <QWidget>

class QLabel;
class QProgressBar;

namespace scoreline::inline kit {

/// Stop, a bar and the figures of long work. It is hidden while no work runs.
class ProgressRow : public QWidget {
    Q_OBJECT

public:
    explicit ProgressRow(const QString& accessibleName);

    /// Shows the row. Hand the result to the work, which must not outlive the row.
    [[nodiscard]] Steering begin();
    void end();
    void stop();

    [[nodiscard]] const Progress& progress() const { return m_progress; }

signals:
    void advanced();

private:
    void showProgress(const Progress& progress);

    QProgressBar* m_bar;
    QLabel* m_figures;
    std::stop_source m_stop;
    Progress m_progress;
};

} // namespace scoreline::inline kit
