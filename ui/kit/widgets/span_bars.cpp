#include "ui/kit/widgets/span_bars.h"

#include "models/base/common.h"
#include "models/base/values/score.h"
#include "ui/kit/widgets/accessible_chart.h"
#include "ui/kit/widgets/controls.h"

#include <QPainter>

namespace scoreline::inline kit {
namespace {

constexpr int spanRowHeight = 30;
constexpr double spanHeight = 9;
constexpr double minSpanWidth = 3;

} // namespace

SpanBars::SpanBars()
{
    presentAsChart(*this, [this] { return mapped(m_rows, &SpanRow::text).join(u'\n'); });
    setNames(this, "attemptBars", base::tr("Times of waiting and running"));
}

void SpanBars::setRows(const QList<SpanRow>& rows)
{
    m_rows = rows;
    setFixedHeight(static_cast<int>(rows.size()) * spanRowHeight);
    setToolTip(plainToolTip(mapped(rows, &SpanRow::text).join(u'\n')));
    update();
}

void SpanBars::paintEvent(QPaintEvent* /*event*/)
{
    ScoreRange axis{infiniteScore, -infiniteScore};
    for (const SpanRow& entry : std::as_const(m_rows)) {
        for (const SpanRow::Span& span : entry.spans) {
            axis = {std::min(axis.from, span.from), std::max(axis.to, span.to)};
        }
    }
    const auto xOf = [&](double value) {
        return axis.width() > 0 ? (value - axis.from) / axis.width() * (width() - minSpanWidth) : 0;
    };
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(themeFont(Font::Small));
    double top = 2;
    for (const SpanRow& entry : std::as_const(m_rows)) {
        painter.setPen(Qt::NoPen);
        for (const SpanRow::Span& span : entry.spans) {
            painter.setBrush(themeColour(span.colour, span.colour == Colour::Faint ? 0.5 : 1));
            painter.drawRoundedRect(QRectF(xOf(span.from), top,
                                           std::max(xOf(span.to) - xOf(span.from), minSpanWidth), spanHeight),
                                    2, 2);
        }
        painter.setPen(themeColour(Colour::Muted));
        painter.drawText(QRectF(0, top + spanHeight, width(), spanRowHeight - spanHeight - 3),
                         Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(entry.text, Qt::ElideRight, width()));
        top += spanRowHeight;
    }
}

} // namespace scoreline::inline kit
