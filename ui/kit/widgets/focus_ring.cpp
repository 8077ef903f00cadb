#include "ui/kit/widgets/focus_ring.h"

#include "ui/kit/theme/theme.h"

#include <QAbstractButton>
#include <QFocusEvent>
#include <QPainter>
#include <QTabBar>

namespace scoreline::inline kit {
namespace {

class FocusRing : public QWidget {
public:
    explicit FocusRing(QWidget& target) : QWidget(&target)
    {
        setObjectName("focusRing");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        resize(target.size());
        target.installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() == QEvent::Resize) {
            resize(parentWidget()->size());
        } else if (event->type() == QEvent::FocusOut && window()->focusWidget() != parentWidget()) {
            // A menu or another window takes the focus only temporarily, and does not count.
            hide();
            deleteLater();
        }
        return false;
    }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(themeColour(Colour::Accent), 2));
        painter.drawRoundedRect(rect().adjusted(1, 1, -1, -1), 6, 6);
    }
};

} // namespace

void showFocusRing(QWidget& widget)
{
    const auto* shown = widget.findChild<QWidget*>("focusRing", Qt::FindDirectChildrenOnly);
    if (qobject_cast<QAbstractButton*>(&widget) == nullptr && qobject_cast<QTabBar*>(&widget) == nullptr &&
        (shown == nullptr || shown->isHidden())) {
        (new FocusRing(widget))->show();
    }
}

} // namespace scoreline::inline kit
