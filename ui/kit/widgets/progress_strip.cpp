#include "ui/kit/widgets/progress_strip.h"

#include "ui/kit/widgets/controls.h"
#include "ui/kit/widgets/stable_label.h"

#include <QProgressBar>

namespace scoreline::inline kit {

ProgressStrip::ProgressStrip(OperationRunner& runner, QWidget* parent) : QWidget(parent)
{
    QPushButton* stopButton = button("stop", tr("Stop"));
    auto* bar = new QProgressBar;
    QLabel* counts = plainLabel({}, "muted");
    setNames(bar, "progress", tr("Progress"));
    bar->setTextVisible(false);
    counts->setObjectName("progressFigures");
    setLayout(row({stopButton, {bar, 1}, counts}));
    setFocusProxy(stopButton);
    hide();

    const auto showProgress = [&runner, bar, counts] {
        constexpr int barSteps = 1000;
        const Progress& progress = runner.progress();
        const qint64 total = progress.total.value_or(0);
        // An empty range makes the bar a busy indicator.
        bar->setRange(0, total > 0 ? barSteps : 0);
        bar->setValue(total > 0 ? static_cast<int>(std::min(progress.done, total) * barSteps / total) : 0);
        showCounter(*counts, progress.done > 0 || progress.total ? progress.text() : tr("Starting…"));
    };
    connect(stopButton, &QPushButton::clicked, &runner, &OperationRunner::stop);
    connect(&runner, &OperationRunner::advanced, this, showProgress);
    connect(&runner, &OperationRunner::runningChanged, this, [this, counts, showProgress](bool isRunning) {
        if (isRunning) {
            showCounter(*counts, {});
            showProgress();
        }
        setVisible(isRunning);
    });
}

} // namespace scoreline::inline kit
