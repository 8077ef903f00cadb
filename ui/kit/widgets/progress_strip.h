#pragma once

#include "models/base/async/operation_runner.h"

#include <QWidget>

namespace scoreline::inline kit {

/// A Stop button, a progress bar and counts for a runner's operation. Hidden while none is running.
class ProgressStrip : public QWidget {
    Q_OBJECT

public:
    explicit ProgressStrip(OperationRunner& runner, QWidget* parent = nullptr);
};

} // namespace scoreline::inline kit
