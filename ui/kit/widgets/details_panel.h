#pragma once

#include "ui/kit/widgets/banner.h"
#include "ui/kit/widgets/code_box.h"
#include "ui/kit/widgets/span_bars.h"

namespace scoreline::inline kit {

/// What an inspector shows, from top to bottom.
class Details {
public:
    enum class Kind { Title, Heading, Paragraph, Fact, Code, Bars, Button, Link };

    struct Item {
        Kind kind = Kind::Paragraph;
        QString label;
        QString text;
        Tone tone = Tone::Neutral;
        std::function<void()> run;
        OtherForm other;
        QList<SpanRow> rows;
    };

    explicit Details(const QString& title) : m_items{{.kind = Kind::Title, .text = title}} {}

    Details& heading(const QString& text) { return add({.kind = Kind::Heading, .text = text}); }
    Details& paragraph(const QString& text, Tone tone = Tone::Neutral)
    {
        return add({.text = text, .tone = tone});
    }
    Details& fact(const QString& label, const QString& text, Tone tone = Tone::Neutral);
    Details& code(const QString& text, const OtherForm& other = {})
    {
        return add({.kind = Kind::Code, .text = text, .other = other});
    }
    Details& bars(const QList<SpanRow>& rows);
    /// Adds a heading that names the format, then the decoded content, truncated if it is long.
    Details& content(const QString& title, const QByteArray& bytes);
    /// `name` is the button's object name.
    Details& button(const QString& name, const Action& action);
    Details& link(const QString& name, const Action& action);

    [[nodiscard]] const QList<Item>& items() const { return m_items; }

private:
    Details& add(Item item);

    QList<Item> m_items;
};

/// The inspector. It reuses widgets where it can, so that a live update does not remove a text selection or a
/// button under the pointer.
class DetailsPanel : public QScrollArea {
    Q_OBJECT

public:
    DetailsPanel();

    void present(const Details& details);
    /// All the text shown, one line for each item.
    [[nodiscard]] QString text() const;
    /// The buttons and links shown.
    [[nodiscard]] QList<QPushButton*> buttons() const { return m_buttons.values(); }

private:
    QWidget* makeWidget(Details::Kind kind, qsizetype index);

    QVBoxLayout* m_layout;
    QList<Details::Item> m_items;
    QList<QWidget*> m_widgets;
    /// By the index of their item.
    QMap<qsizetype, QPushButton*> m_buttons;
};

} // namespace scoreline::inline kit
