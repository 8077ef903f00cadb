#include "ui/kit/widgets/chip.h"

#include "models/base/common.h"
#include "ui/kit/widgets/controls.h"

#include <QHelpEvent>
#include <QMenu>
#include <QPainter>
#include <QToolTip>

namespace scoreline::inline kit {
namespace {

constexpr int dotWidth = 16;
constexpr int arrowWidth = 14;
constexpr int partGap = 5;

int widthOf(const Chip::Part& part)
{
    return QFontMetrics(themeFont(part.font)).horizontalAdvance(part.text) + 1;
}

} // namespace

Chip::Chip(const QString& name, const char* look)
{
    setObjectName(name);
    setProperty("look", look);
    setAutoDefault(false);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void Chip::setParts(const QList<Part>& parts, std::optional<Colour> dot)
{
    if (parts == m_parts && dot == m_dot) {
        return;
    }
    const QSize before = sizeHint();
    m_parts = parts;
    m_dot = dot;
    const QStringList texts = mapped(parts, &Part::text);
    setAccessibleName(texts.join(u' '));
    // The clock's text changes every second, and must not trigger a layout of the whole window each time.
    if (sizeHint() != before) {
        updateGeometry();
    }
    update();
}

void Chip::setMenuBuilder(const std::function<void(QMenu&)>& fill)
{
    auto* popup = new QMenu(this);
    connect(popup, &QMenu::aboutToShow, this, [popup, fill] {
        popup->clear();
        fill(*popup);
    });
    setMenu(popup);
    setCursor(Qt::PointingHandCursor);
}

QSize Chip::sizeHint() const
{
    int wanted = 2 * padding() + (m_dot ? dotWidth : 0) + (menu() != nullptr ? arrowWidth : 0) - partGap;
    for (const Part& part : m_parts) {
        wanted += widthOf(part) + partGap;
    }
    return {wanted,
            std::max(QPushButton::sizeHint().height(), QFontMetrics(themeFont(Font::Title)).height() + 4)};
}

QSize Chip::minimumSizeHint() const
{
    return {std::min(sizeHint().width(), 90), sizeHint().height()};
}

int Chip::padding() const
{
    return property("look") == "quiet" ? 3 : 11;
}

bool Chip::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip && width() < sizeHint().width()) {
        QToolTip::showText(
            dynamic_cast<QHelpEvent*>(event)->globalPos(),
            plainToolTip(accessibleName()) + (toolTip().isEmpty() ? QString() : "<br>" + toolTip()), this);
        return true;
    }
    return QPushButton::event(event);
}

void Chip::paintEvent(QPaintEvent* event)
{
    QPushButton::paintEvent(event);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto shown = [this](Colour colour) { return isEnabled() ? colour : Colour::Faint; };
    QRect free = rect().adjusted(padding(), 0, -padding(), 0);
    if (menu() != nullptr) {
        free.setRight(free.right() - arrowWidth);
        painter.drawPixmap(free.right() + 3, (height() - 14) / 2,
                           iconPixmap("chevron-down", shown(Colour::Muted), 14));
    }
    if (m_dot) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(themeColour(shown(*m_dot)));
        painter.drawEllipse(QPointF(free.left() + 5, height() / 2.0), 4.5, 4.5);
        free.setLeft(free.left() + dotWidth);
    }
    for (const Part& part : std::as_const(m_parts)) {
        painter.setFont(themeFont(part.font));
        painter.setPen(themeColour(shown(part.colour)));
        painter.drawText(free, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(part.text, Qt::ElideMiddle, free.width()));
        free.setLeft(free.left() + widthOf(part) + partGap);
    }
}

} // namespace scoreline::inline kit
