#pragma once

#include <QWidget>

namespace scoreline::inline kit {

/// Moves the focus to the next or previous control under `root` in layout order; Qt's own focus chain follows
/// creation order. Returns false if no control takes the focus.
bool stepInReadingOrder(QWidget& root, bool forwards);

/// From a control on this page, Tab moves through the whole window in reading order.
class ReadingOrderPage : public QWidget {
protected:
    bool focusNextPrevChild(bool next) override { return stepInReadingOrder(*window(), next); }
};

} // namespace scoreline::inline kit
