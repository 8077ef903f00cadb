#include "ui/kit/widgets/growing_dialog.h"

#include "ui/kit/widgets/reading_order.h"

#include <QKeyEvent>
#include <QLayout>
#include <QPushButton>

namespace scoreline::inline kit {

GrowingDialog::GrowingDialog(QWidget* parent, const QString& title) : QDialog(parent)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
}

bool GrowingDialog::event(QEvent* event)
{
    // Qt leaves wrapped text out of a window's minimum size.
    if ((event->type() == QEvent::LayoutRequest || event->type() == QEvent::Show) && layout() != nullptr) {
        resize(width(), std::max(height(), layout()->totalHeightForWidth(width())));
    }
    return QDialog::event(event);
}

bool GrowingDialog::focusNextPrevChild(bool next)
{
    return stepInReadingOrder(*this, next);
}

void GrowingDialog::keyPressEvent(QKeyEvent* event)
{
    auto* focused = qobject_cast<QPushButton*>(focusWidget());
    if (focused != nullptr && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        focused->click();
    } else {
        QDialog::keyPressEvent(event);
    }
}

} // namespace scoreline::inline kit
