#pragma once

#include <QWidget>

namespace scoreline::inline kit {

/// Moves the focus to the next or the previous control under `root`, in the order in which the layouts place
/// them. Qt's own chain follows the order in which they were made. False if nothing takes the focus.
bool stepInReadingOrder(QWidget& root, bool forwards);

/// From a control on this page, Tab goes on through the whole window in reading order.
class ReadingOrderPage : public QWidget {
protected:
    bool focusNextPrevChild(bool next) override { return stepInReadingOrder(*window(), next); }
};

} // namespace scoreline::inline kit
