#pragma once

#include "models/base/async/batch_work.h"

#include <QObject>

#include <stop_token>

namespace scoreline::app {

/// A progress bar on standard error, if that is a terminal. While it exists, Ctrl+C asks the work to stop.
class ProgressLine {
public:
    ProgressLine();
    Q_DISABLE_COPY_MOVE(ProgressLine)
    ~ProgressLine();

    void show(const Progress& progress);
    /// The result must not outlive this object.
    [[nodiscard]] ProgressControl control();
    [[nodiscard]] std::stop_token stopToken() const { return m_stop.get_token(); }

private:
    std::stop_source m_stop;
    QObject m_interruptContext;
    bool m_drawn = false;
};

} // namespace scoreline::app
