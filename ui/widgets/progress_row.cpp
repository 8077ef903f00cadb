#include "ui/widgets/progress_row.h"

#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace scoreline {
namespace {

constexpr int barSteps = 1000;

} // namespace

ProgressRow::ProgressRow(const QString& accessibleName)
    : m_bar(new QProgressBar), m_figures(plainLabel({}, "muted"))
{
    QPushButton* stopButton = button("stop", tr("Stop"));
    m_bar->setObjectName("progress");
    m_bar->setAccessibleName(accessibleName);
    m_bar->setTextVisible(false);
    m_figures->setObjectName("progressFigures");
    QHBoxLayout* layout = row({stopButton, m_bar, m_figures});
    layout->setStretchFactor(m_bar, 1);
    setLayout(layout);
    setFocusProxy(stopButton);
    connect(stopButton, &QPushButton::clicked, this, &ProgressRow::stop);
    hide();
}

Steering ProgressRow::begin()
{
    m_stop = std::stop_source();
    showProgress({});
    show();
    return {.stop = m_stop.get_token(), .onProgress = [this](const Progress& progress) {
                showProgress(progress);
                emit advanced();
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
    // A range of nothing makes the bar show only that work is going on.
    m_bar->setRange(0, total > 0 ? barSteps : 0);
    m_bar->setValue(total > 0 ? static_cast<int>(std::min(progress.done, total) * barSteps / total) : 0);
    m_figures->setText(progress.done > 0 || progress.total ? progress.text() : tr("Starting…"));
}

} // namespace scoreline
