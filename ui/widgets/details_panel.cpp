#include "ui/widgets/details_panel.h"

#include "models/core/content_text.h"
#include "ui/widgets/flow_layout.h"

#include <QPlainTextEdit>
#include <QRegularExpression>

namespace scoreline {
namespace {

constexpr int labelWidth = 82;
constexpr qsizetype charactersPerCodeLine = 30;
constexpr qsizetype mostCodeLines = 14;

/// A label breaks lines only between words, and would cut off a long key.
QString breakable(QString text)
{
    static const QRegularExpression longRun(R"((\S{18})(?=\S{5}))");
    return text.replace(longRun, QStringLiteral("\\1\u200B"));
}

void fillCode(QPlainTextEdit* box, const QString& text)
{
    qsizetype lines = 0;
    for (const QString& line : text.split(u'\n')) {
        lines += 1 + line.size() / charactersPerCodeLine;
    }
    box->setPlainText(text);
    box->setFixedHeight(
        static_cast<int>(std::min(lines, mostCodeLines)) * (box->fontMetrics().lineSpacing() + 1) + 20);
}

void fill(QWidget* widget, const Details::Item& item)
{
    if (auto* box = qobject_cast<QPlainTextEdit*>(widget)) {
        fillCode(box, item.text);
    } else if (item.kind == Details::Kind::Button || item.kind == Details::Kind::Link) {
        auto* control = qobject_cast<QPushButton*>(widget);
        control = control != nullptr ? control : widget->findChild<QPushButton*>();
        control->setObjectName(item.label);
        control->setText(withoutMnemonic(item.text));
    } else {
        const QList<QLabel*> labels = item.kind == Details::Kind::Fact
                                          ? widget->findChildren<QLabel*>()
                                          : QList<QLabel*>{qobject_cast<QLabel*>(widget)};
        labels.first()->setText(breakable(item.label));
        labels.last()->setText(breakable(item.text));
        setTone(labels.last(), item.tone);
    }
}

QWidget* holding(QLayout* layout)
{
    auto* holder = new QWidget;
    holder->setLayout(layout);
    return holder;
}

QWidget* asLink(QPushButton* control)
{
    control->setProperty("look", "link");
    control->setStyleSheet("padding-left: 0;");
    return holding(row({control, nullptr}));
}

/// Buttons that follow each other share a row, and the first is the primary one.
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
    return holding(layout);
}

} // namespace

Details& Details::fact(const QString& label, const QString& text, Tone tone)
{
    return add({.kind = Kind::Fact, .label = label, .text = text, .tone = tone});
}

Details& Details::content(const QString& title, const QByteArray& bytes)
{
    const ContentText shown = contentText(bytes);
    return heading(title + " · " + shown.form).code(shown.text);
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

DetailsPanel::DetailsPanel() : m_layout(new QVBoxLayout)
{
    setObjectName("inspector");
    setAccessibleName(tr("Inspector"));
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_layout->setContentsMargins(14, 14, 14, 14);
    m_layout->setSpacing(6);
    m_layout->addStretch(1);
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
                   item.tone == m_items[index].tone) {
            continue;
        }
        fill(m_widgets[index], item);
    }
    m_items = items;
}

QString DetailsPanel::text() const
{
    QStringList lines;
    for (const Details::Item& item : m_items) {
        lines.append(item.kind == Details::Kind::Fact ? item.label + ": " + item.text : item.text);
    }
    return lines.join(u'\n');
}

QWidget* DetailsPanel::makeWidget(Details::Kind kind, qsizetype index)
{
    using Kind = Details::Kind;
    if (kind == Kind::Code) {
        auto* box = new QPlainTextEdit;
        box->setReadOnly(true);
        box->setFont(face(Face::Code));
        box->setAccessibleName(tr("Content"));
        return box;
    }
    if (kind == Kind::Button || kind == Kind::Link) {
        QPushButton* control = scoreline::button({}, {});
        connect(control, &QPushButton::clicked, this, [this, index] {
            if (const std::function<void()> run = m_items.value(index).run) {
                run();
            }
        });
        return kind == Kind::Link ? asLink(control) : placeButton(control, m_widgets.value(index - 1));
    }
    QLabel* label = paragraphLabel({}, kind == Kind::Heading ? "heading" : "");
    if (kind == Kind::Fact) {
        QLabel* name = paragraphLabel({}, "muted");
        name->setFixedWidth(labelWidth);
        name->setAlignment(Qt::AlignTop);
        label->setAlignment(Qt::AlignTop);
        return holding(row({name, label}));
    }
    if (kind != Kind::Paragraph) {
        label->setFont(face(kind == Kind::Title ? Face::Title : Face::SmallStrong));
    }
    return label;
}

} // namespace scoreline
