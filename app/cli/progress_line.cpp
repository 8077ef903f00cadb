#include "app/cli/progress_line.h"

#include "models/base/platform/platform.h"

#include <cstdio>

namespace scoreline::app {
namespace {
constexpr qint64 barWidth = 30;
} // namespace

ProgressLine::ProgressLine()
{
    onInterrupt(&m_interruptContext, [this] { m_stop.request_stop(); });
}

ProgressLine::~ProgressLine()
{
    if (m_drawn) {
        std::fputs("\r\x1b[K", stderr);
    }
}

void ProgressLine::show(const Progress& progress)
{
    if (!isTerminal(stderr)) {
        return;
    }
    QString line = progress.text();
    if (const qint64 total = progress.total.value_or(0); total > 0) {
        const QString filled(std::min(progress.done, total) * barWidth / total, u'#');
        line.prepend(u'[' + filled.leftJustified(barWidth, u'.') + "] ");
    }
    std::fputs(qPrintable(u'\r' + line + "\x1b[K"), stderr);
    m_drawn = true;
}

ProgressControl ProgressLine::control()
{
    return {.stop = stopToken(), .onProgress = [this](const Progress& progress) { show(progress); }};
}

} // namespace scoreline::app
