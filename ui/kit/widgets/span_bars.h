#pragma once

#include "ui/kit/theme/theme.h"

#include <QWidget>

namespace scoreline::inline kit {

/// Spans on one row of an axis, with a line of text under them.
struct SpanRow {
    struct Span {
        double from = 0;
        double to = 0;
        Colour colour = Colour::Faint;
    };

    QList<Span> spans;
    QString text;
};

/// Rows of bars on one axis, which fits them all.
class SpanBars : public QWidget {
public:
    SpanBars();

    void setRows(const QList<SpanRow>& rows);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QList<SpanRow> m_rows;
};

} // namespace scoreline::inline kit
