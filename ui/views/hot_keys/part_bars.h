#pragma once

#include "models/health/hot_keys/partition.h"

#include <QWidget>

namespace scoreline::views {

/// A bar for each part, with its key's name, slot and size, and a line at the average.
class PartBars : public QWidget {
    Q_OBJECT

public:
    PartBars();

    void plot(const health::Partition& partition);
    [[nodiscard]] const QList<health::Part>& parts() const { return m_partition.parts; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    health::Partition m_partition;
    int m_longestName = 0;
};

} // namespace scoreline::views
