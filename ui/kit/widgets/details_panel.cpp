#include "ui/kit/widgets/details_panel.h"

#include "models/base/decoding/content_text.h"
#include "ui/kit/widgets/breakable_text.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/kit/widgets/stable_label.h"

#include <QCache>
#include <QRegularExpression>

#include <algorithm>

namespace scoreline::inline kit {
namespace {

constexpr int labelWidth = 82;
constexpr int labelGap = 8;
constexpr int maxUnbrokenLength = 18;

/// A name and its value. A value with a word too wide for its column moves below the name, because a label
/// would cut it off, and an inserted break character would be copied with the text.
class FactRow : public QWidget {
public:
    FactRow(QLabel* name, QLabel* value)
        : m_name(name), m_value(value), m_layout(row({name, withStableLayout(value)}))
    {
        setLayout(m_layout);
        name->setFixedWidth(labelWidth);
        name->setAlignment(Qt::AlignTop);
        value->setAlignment(Qt::AlignTop);
    }

    void setTexts(const QString& name, const QString& value, Tone tone)
    {
        m_name->setText(name);
        m_value->setText(value);
        setTone(m_value, tone);
        arrange();
    }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }

private:
    void arrange()
    {
        static const QRegularExpression between(R"([\s\x{200B}]+)");
        const QFontMetrics metrics = m_value->fontMetrics();
        const QStringList words = m_value->text().split(between);
        const bool fitsBeside = std::ranges::all_of(words, [&](const QString& word) {
            return metrics.horizontalAdvance(word) <= width() - labelWidth - labelGap;
        });
        if (const auto direction = fitsBeside ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom;
            direction != m_layout->direction()) {
            m_layout->setDirection(direction);
            m_layout->setSpacing(fitsBeside ? labelGap : 0);
            m_name->setMaximumWidth(fitsBeside ? labelWidth : QWIDGETSIZE_MAX);
        }
    }

    QLabel* m_name;
    QLabel* m_value;
    QBoxLayout* m_layout;
};

void fill(QWidget* widget, const Details::Item& item)
{
    if (auto* box = dynamic_cast<CodeBox*>(widget)) {
        box->setText(item.text, item.other);
    } else if (auto* bars = dynamic_cast<SpanBars*>(widget)) {
        bars->setRows(item.rows);
    } else if (auto* control = qobject_cast<QPushButton*>(widget)) {
        control->setObjectName(item.label);
        control->setText(withoutMnemonic(item.text));
    } else if (auto* fact = dynamic_cast<FactRow*>(widget)) {
        fact->setTexts(breakable(item.label, maxUnbrokenLength), breakable(item.text, maxUnbrokenLength),
                       item.tone);
    } else if (auto* label = qobject_cast<QLabel*>(widget)) {
        label->setText(breakable(item.text, maxUnbrokenLength));
        setTone(label, item.tone);
    }
}

QWidget* widgetWithLayout(QLayout* layout)
{
    auto* holder = new QWidget;
    holder->setLayout(layout);
    return holder;
}

QWidget* asLink(QPushButton* control)
{
    control->setProperty("look", "link");
    control->setStyleSheet("padding-left: 0;");
    return widgetWithLayout(row({control, nullptr}));
}

/// Consecutive buttons share a row, and the first is the primary one.
QWidget* placeButton(QPushButton* control, QWidget* before)
{
    const QWidget* holder = qobject_cast<QPushButton*>(before) != nullptr ? before->parentWidget() : before;
    if (auto* shared = holder != nullptr ? dynamic_cast<FlowLayout*>(holder->layout()) : nullptr) {
        shared->addWidget(control);
        return control;
    }
    control->setProperty("look", "primary");
    auto* layout = new FlowLayout({control});
    layout->setContentsMargins(0, 4, 0, 0);
    return widgetWithLayout(layout);
}

} // namespace

Details& Details::fact(const QString& label, const QString& text, Tone tone)
{
    return add({.kind = Kind::Fact, .label = label, .text = text, .tone = tone});
}

Details& Details::content(const QString& title, const QByteArray& bytes)
{
    // A live inspector shows the same value twice a second.
    static QCache<QByteArray, ContentText> decoded(8);
    if (!decoded.contains(bytes)) {
        decoded.insert(bytes, new ContentText(contentText(bytes)));
    }
    const ContentText& shown = *decoded[bytes];
    heading(title + " · " + shown.form)
        .code(shown.text, {shown.stored, tr("Show as stored"), tr("Show decoded")});
    return shown.refusal.isEmpty()
               ? *this
               : paragraph(tr("It was not decoded. %1").arg(shown.refusal), Tone::Warning);
}

Details& Details::bars(const QList<SpanRow>& rows)
{
    return add({.kind = Kind::Bars, .text = mapped(rows, &SpanRow::text).join(u'\n'), .rows = rows});
}

Details& Details::button(const QString& name, const Action& action)
{
    return add({.kind = Kind::Button, .label = name, .text = action.label, .run = action.run});
}

Details& Details::link(const QString& name, const Action& action)
{
    return add({.kind = Kind::Link, .label = name, .text = action.label, .run = action.run});
}

Details& Details::add(Item item)
{
    m_items.append(std::move(item));
    return *this;
}

DetailsPanel::DetailsPanel() : m_layout(column({nullptr}, 6, {14, 14, 14, 14}))
{
    setNames(this, "inspector", tr("Inspector"));
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    QFrame* page = surface("panel");
    page->setLayout(m_layout);
    setWidget(page);
}

void DetailsPanel::present(const Details& details)
{
    const QList<Details::Item>& items = details.items();
    qsizetype kept = 0;
    while (kept < std::min(items.size(), m_items.size()) && items[kept].kind == m_items[kept].kind) {
        ++kept;
    }
    while (m_widgets.size() > kept) {
        QWidget* outdated = m_widgets.takeLast();
        m_buttons.remove(m_widgets.size());
        m_layout->removeWidget(outdated);
        outdated->hide();
        outdated->deleteLater();
    }
    for (qsizetype index = 0; index < items.size(); ++index) {
        const Details::Item& item = items[index];
        if (index >= kept) {
            m_widgets.append(makeWidget(item.kind, index));
            if (m_widgets.last()->parentWidget() == nullptr) {
                m_layout->insertWidget(m_layout->count() - 1, m_widgets.last());
            }
            m_widgets.last()->show();
        } else if (item.text == m_items[index].text && item.label == m_items[index].label &&
                   item.tone == m_items[index].tone && item.other == m_items[index].other) {
            continue;
        }
        fill(m_buttons.contains(index) ? m_buttons[index] : m_widgets[index], item);
    }
    m_items = items;
}

QString DetailsPanel::text() const
{
    return mapped(m_items,
                  [](const Details::Item& item) {
                      return item.kind == Details::Kind::Fact ? item.label + ": " + item.text : item.text;
                  })
        .join(u'\n');
}

QWidget* DetailsPanel::makeWidget(Details::Kind kind, qsizetype index)
{
    using Kind = Details::Kind;
    if (kind == Kind::Code) {
        return new CodeBox;
    }
    if (kind == Kind::Bars) {
        return new SpanBars;
    }
    if (kind == Kind::Button || kind == Kind::Link) {
        QPushButton* control = m_buttons[index] = scoreline::button({}, {});
        connect(control, &QPushButton::clicked, this, [this, index] {
            if (const std::function<void()> run = m_items.value(index).run) {
                run();
            }
        });
        return kind == Kind::Link ? asLink(control) : placeButton(control, m_widgets.value(index - 1));
    }
    QLabel* label = paragraphLabel({}, kind == Kind::Heading ? "heading" : "");
    if (kind == Kind::Fact) {
        return new FactRow(paragraphLabel({}, "muted"), label);
    }
    if (kind != Kind::Paragraph) {
        label->setFont(themeFont(kind == Kind::Title ? Font::Title : Font::SmallStrong));
    }
    return label;
}

} // namespace scoreline::inline kit
