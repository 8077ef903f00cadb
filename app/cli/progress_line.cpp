#include "app/cli/progress_line.h"

#include "models/core/number_text.h"
#include "models/core/platform.h"

#include <cstdio>

namespace scoreline {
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

void ProgressLine::show(qint64 done, qint64 total)
{
    if (total > 0 && isTerminal(stderr)) {
        const QString bar = QString(done * barWidth / total, u'#').leftJustified(barWidth, u'.');
        std::fputs(qPrintable(QStringLiteral("\r[%1] %2 / %3").arg(bar, countText(done), countText(total))),
                   stderr);
        m_drawn = true;
    }
}

} // namespace scoreline
