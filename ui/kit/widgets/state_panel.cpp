#include "ui/kit/widgets/state_panel.h"

namespace scoreline::inline kit {
namespace {

constexpr int textWidth = 420;

QString titleOf(const Error& error)
{
    switch (error.kind) {
    case ErrorKind::Unreachable:
        return StatePanel::tr("No connection");
    case ErrorKind::LoginRefused:
        return StatePanel::tr("Not logged in");
    case ErrorKind::WrongType:
        return StatePanel::tr("Not a sorted set");
    default:
        return error.isDenied() ? StatePanel::tr("Access denied") : StatePanel::tr("Something went wrong");
    }
}

} // namespace

StatePanel::StatePanel()
    : m_icon(new QLabel), m_title(paragraphLabel({})),
      m_detail(paragraphLabel({}, "muted")), m_buttons{button("firstWayOn", {}, "primary"),
                                                       button("secondWayOn", {})}
{
    setObjectName("statePanel");
    m_title->setFont(themeFont(Font::Title));
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(10);
    layout->addStretch(2);
    for (QLabel* label : {m_icon, m_title, m_detail}) {
        label->setAlignment(Qt::AlignCenter);
        label->setFixedWidth(textWidth);
        layout->addLayout(row({nullptr, label, nullptr}));
    }
    layout->addSpacing(6);
    layout->addLayout(row({nullptr, m_buttons[0], m_buttons[1], nullptr}));
    layout->addStretch(3);
    for (qsizetype index = 0; index < m_buttons.size(); ++index) {
        connect(m_buttons[index], &QPushButton::clicked, this,
                [this, index] { m_actions.value(index).run(); });
    }
}

void StatePanel::showMessage(Tone tone, const QString& title, const QString& detail,
                             const QList<Action>& actions)
{
    m_icon->setPixmap(tone == Tone::Neutral ? iconPixmap("set", Colour::Faint, 36)
                                            : iconPixmap("warning", toneColour(tone), 36));
    m_title->setText(title);
    m_detail->setText(detail);
    setAccessibleName(title + u' ' + detail);
    m_actions = actions;
    for (qsizetype index = 0; index < m_buttons.size(); ++index) {
        m_buttons[index]->setText(actions.value(index).label);
        m_buttons[index]->setVisible(index < actions.size());
    }
}

void StatePanel::showMessage(const Error& error, const QList<Action>& actions)
{
    showMessage(error.isDenied() ? Tone::Warning : Tone::Danger, titleOf(error), error.message(), actions);
}

} // namespace scoreline::inline kit
