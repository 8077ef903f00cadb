#include "ui/kit/widgets/progress_row.h"

#include "ui/kit/widgets/controls.h"
#include "ui/kit/widgets/stable_label.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include <memory>

namespace scoreline::inline kit {
namespace {

constexpr int barSteps = 1000;
/// Updating the counts takes longer than a fast batch. At the command log's interval, both would delay the
/// same frame.
constexpr std::chrono::milliseconds updateInterval{250};

} // namespace

ProgressRow::ProgressRow(const QString& accessibleName)
    : m_bar(new QProgressBar), m_counts(plainLabel({}, "muted"))
{
    QPushButton* stopButton = button("stop", tr("Stop"));
    m_bar->setObjectName("progress");
    m_bar->setAccessibleName(accessibleName);
    m_bar->setTextVisible(false);
    m_counts->setObjectName("progressFigures");
    QHBoxLayout* layout = row({stopButton, m_bar, m_counts});
    layout->setStretchFactor(m_bar, 1);
    setLayout(layout);
    setFocusProxy(stopButton);
    connect(stopButton, &QPushButton::clicked, this, &ProgressRow::stop);
    hide();
}

ProgressControl ProgressRow::begin()
{
    m_stop = std::stop_source();
    showCounter(*m_counts, {});
    showProgress({});
    show();
    const auto announce = [this] {
        if (!isHidden()) {
            showProgress(m_progress);
            emit advanced();
        }
    };
    const auto due = std::make_shared<QTimer>();
    due->setSingleShot(true);
    due->callOnTimeout(this, announce);
    return {.stop = m_stop.get_token(), .onProgress = [this, announce, due](const Progress& progress) {
                if (std::exchange(m_progress, progress).done == 0) {
                    announce();
                } else if (!due->isActive()) {
                    due->start(updateInterval);
                }
            }};
}

void ProgressRow::end()
{
    hide();
}

void ProgressRow::stop()
{
    m_stop.request_stop();
}

void ProgressRow::showProgress(const Progress& progress)
{
    m_progress = progress;
    const qint64 total = progress.total.value_or(0);
    // An empty range makes the bar a busy indicator.
    m_bar->setRange(0, total > 0 ? barSteps : 0);
    m_bar->setValue(total > 0 ? static_cast<int>(std::min(progress.done, total) * barSteps / total) : 0);
    showCounter(*m_counts, progress.done > 0 || progress.total ? progress.text() : tr("Starting…"));
}

} // namespace scoreline::inline kit
