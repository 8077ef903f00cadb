#include "ui/kit/widgets/controls.h"

#include <QActionGroup>
#include <QMenu>
#include <QStyle>

#include <QPainter>
#include <array>

namespace scoreline::inline kit {
namespace {

template <typename Box>
Box* boxOf(const QList<BoxItem>& items, int spacing, QMargins margins)
{
    auto* box = new Box;
    box->setContentsMargins(margins);
    box->setSpacing(spacing);
    addItems(*box, items);
    return box;
}

} // namespace

Colour toneColour(Tone tone)
{
    constexpr std::array<Colour, 4> inks = {Colour::Text, Colour::Good, Colour::Warning, Colour::Danger};
    return inks.at(static_cast<std::size_t>(tone));
}

void setTone(QWidget* widget, Tone tone)
{
    constexpr std::array<const char*, 4> names = {"calm", "good", "warning", "danger"};
    const QString name = names.at(static_cast<std::size_t>(tone));
    if (widget->property("tone") != name) {
        widget->setProperty("tone", name);
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

QLabel* plainLabel(const QString& text, const char* look)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("look", look);
    label->setIndent(0);
    return label;
}

QLabel* paragraphLabel(const QString& text, const char* look)
{
    QLabel* label = plainLabel(text, look);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    // A long key has no place to break, and must not widen the window.
    label->setMinimumWidth(1);
    return label;
}

QLabel* statusLabel(const QString& name, const char* look)
{
    QLabel* label = paragraphLabel({}, look);
    label->setObjectName(name);
    return label;
}

QPushButton* button(const QString& name, const QString& text, const char* look)
{
    auto* control = new QPushButton(text);
    control->setObjectName(name);
    control->setProperty("look", look);
    control->setAutoDefault(false);
    control->setFocusPolicy(Qt::TabFocus);
    control->setCursor(Qt::PointingHandCursor);
    return control;
}

QLineEdit* lineEdit(const QString& name, const QString& accessibleName, const QString& placeholder)
{
    auto* edit = new QLineEdit;
    setNames(edit, name, accessibleName);
    edit->setPlaceholderText(placeholder);
    return edit;
}

QFrame* surface(const char* kind)
{
    auto* frame = new QFrame;
    frame->setProperty("surface", kind);
    return frame;
}

QScrollArea* scrollArea(QWidget* content, const QString& accessibleName)
{
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setAccessibleName(accessibleName);
    area->setFocusPolicy(accessibleName.isEmpty() ? Qt::NoFocus : Qt::StrongFocus);
    area->setWidget(content);
    return area;
}

void setNames(QWidget* widget, const QString& name, const QString& accessibleName)
{
    widget->setObjectName(name);
    widget->setAccessibleName(accessibleName);
}

void addItems(QBoxLayout& box, const QList<BoxItem>& items)
{
    for (const BoxItem& item : items) {
        if (item.widget != nullptr) {
            box.addWidget(item.widget, item.stretch);
        } else if (item.layout != nullptr) {
            box.addLayout(item.layout, item.stretch);
        } else {
            box.addStretch(item.stretch);
        }
    }
}

QHBoxLayout* row(const QList<BoxItem>& items, int spacing, QMargins margins)
{
    return boxOf<QHBoxLayout>(items, spacing, margins);
}

QVBoxLayout* column(const QList<BoxItem>& items, int spacing, QMargins margins)
{
    return boxOf<QVBoxLayout>(items, spacing, margins);
}

void paintRowBackground(QPainter& painter, const QStyleOptionViewItem& option)
{
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter.fillRect(option.rect, themeColour(Colour::Selection));
    }
    painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), themeColour(Colour::Line, 0.7));
}

void addCheckedAction(QMenu& menu, const QString& label, bool checked, const std::function<void()>& run)
{
    QAction* action = menu.addAction(withoutMnemonic(label), run);
    action->setCheckable(true);
    action->setChecked(checked);
}

void addChoiceAction(QMenu& menu, const QString& label, bool chosen, const std::function<void()>& run)
{
    addCheckedAction(menu, label, chosen, run);
    QAction* action = menu.actions().constLast();
    action->setActionGroup(new QActionGroup(action));
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped() + "</qt>";
}

QString withoutMnemonic(QString text)
{
    return text.replace(u'&', "&&");
}

} // namespace scoreline::inline kit
