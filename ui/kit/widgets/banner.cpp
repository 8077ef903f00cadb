#include "ui/kit/widgets/banner.h"

#include "ui/kit/widgets/accessible_notice.h"
#include "ui/kit/widgets/breakable_text.h"
#include "ui/kit/widgets/stable_label.h"

namespace scoreline::inline kit {

Banner::Banner(Kind kind, QWidget* parent)
    : QFrame(parent), m_kind(kind), m_label(paragraphLabel({})),
      m_link(button(kind == Kind::Answer ? "bannerAction" : "noticeAction", {}, "link")),
      m_secondLink(button("secondAction", {}, "link"))
{
    setObjectName(kind == Kind::Answer ? "banner" : "notice");
    m_label->setTextFormat(Qt::RichText);
    m_link->hide();
    m_secondLink->hide();
    QHBoxLayout* layout =
        row({{kind == Kind::Answer ? withStableLayout(m_label) : m_label, 1}, m_link, m_secondLink});
    layout->setContentsMargins(13, 7, 9, 7);
    m_label->setMinimumHeight(m_link->sizeHint().height());
    setLayout(layout);
    // A copy is called, because an action may replace itself.
    connect(m_link, &QPushButton::clicked, this, [this] { Action(m_action).run(); });
    connect(m_secondLink, &QPushButton::clicked, this, [this] { Action(m_secondAction).run(); });
    if (kind == Kind::Notice) {
        presentAsNotice(*this);
        connect(this, &Banner::messageReplaced, this, [this] { announceAgain(*this); });
        QPushButton* close = button("closeNotice", {}, "quiet");
        close->setIcon(iconPixmap("close", Colour::Faint));
        close->setAccessibleName(tr("Dismiss"));
        close->setToolTip(close->accessibleName());
        connect(close, &QPushButton::clicked, this, &QWidget::hide);
        layout->addWidget(close);
        hide();
    }
}

void Banner::showMessage(Tone tone, const QString& headline, const QString& detail, const Action& action)
{
    const QString text = (headline + u' ' + detail).trimmed();
    const bool isProgressUpdate =
        action.purpose == Action::Purpose::Stop && m_action.purpose == action.purpose;
    const bool replacesMessage =
        m_kind == Kind::Notice && isVisible() && text != accessibleName() && !isProgressUpdate;
    // A message that is only repeated keeps its second link, and so the focus.
    if (text != accessibleName()) {
        m_secondLink->hide();
    }
    setTone(this, tone);
    m_label->setText(
        withNonBreakingUnits("<b>" + headline.toHtmlEscaped() + "</b> " + detail.toHtmlEscaped()));
    setAccessibleName(text);
    m_action = action;
    m_link->setText(withoutMnemonic(action.label));
    m_link->setVisible(static_cast<bool>(action.run));
    if (replacesMessage) {
        emit messageReplaced();
    } else if (parentWidget() != nullptr) {
        show();
    }
}

void Banner::showMessage(const Error& error, const Action& action)
{
    const bool isCaution = error.kind == ErrorKind::SafetyStop || error.kind == ErrorKind::ReadOnly ||
                           error.kind == ErrorKind::UnknownOutcome || error.kind == ErrorKind::Stopped ||
                           error.kind == ErrorKind::Conflict || error.isDenied();
    showMessage(isCaution ? Tone::Warning : Tone::Danger, error.cause, error.remedy, action);
}

void Banner::addSecondAction(const Action& action)
{
    m_secondAction = action;
    m_secondLink->setText(withoutMnemonic(action.label));
    m_secondLink->show();
}

QPushButton* Banner::availableUndo() const
{
    return m_action.purpose == Action::Purpose::Undo && m_link->isVisible() ? m_link : nullptr;
}

} // namespace scoreline::inline kit
