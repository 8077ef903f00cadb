#include "ui/kit/widgets/controls.h"

#include <QActionGroup>
#include <QMenu>
#include <QStyle>

#include <array>

namespace scoreline::inline kit {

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
    edit->setObjectName(name);
    edit->setAccessibleName(accessibleName);
    edit->setPlaceholderText(placeholder);
    return edit;
}

QFrame* surface(const char* kind)
{
    auto* frame = new QFrame;
    frame->setProperty("surface", kind);
    return frame;
}

QHBoxLayout* row(const QList<QWidget*>& widgets)
{
    auto* layout = new QHBoxLayout;
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    for (QWidget* widget : widgets) {
        if (widget != nullptr) {
            layout->addWidget(widget);
        } else {
            layout->addStretch(1);
        }
    }
    return layout;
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
