#pragma once

#include "models/server/redis/command_log.h"

#include <QLabel>
#include <QTimer>

namespace scoreline::panels {

/// How many commands a second the session has sent lately. It gives way to the controls beside it.
class CommandRate : public QLabel {
    Q_OBJECT

public:
    explicit CommandRate(const CommandLog& log);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showRate();
    void showIfItFits();

    /// One count for each tick, the current one last.
    QList<qint64> m_counts{0};
    QString m_text;
    QTimer m_tick;
};

} // namespace scoreline::panels
