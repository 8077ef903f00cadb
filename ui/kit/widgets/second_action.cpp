#include "ui/kit/widgets/second_action.h"

#include <QEvent>

namespace scoreline::inline kit {
namespace {

constexpr const char* linkName = "secondAction";

class SecondLink : public QPushButton {
public:
    explicit SecondLink(Banner& banner)
    {
        setObjectName(linkName);
        setProperty("look", "link");
        setFocusPolicy(Qt::TabFocus);
        setCursor(Qt::PointingHandCursor);
        banner.layout()->addWidget(this);
        banner.installEventFilter(this);
        connect(this, &QPushButton::clicked, this, [this] {
            // A copy, because the action may replace itself.
            const std::function<void()> run = m_run;
            run();
        });
    }

    void offer(const Action& action)
    {
        m_sentence = parentWidget()->accessibleName();
        m_run = action.run;
        setText(withoutMnemonic(action.label));
        show();
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        const bool mayHaveNewText = event->type() == QEvent::LayoutRequest || event->type() == QEvent::Show;
        if (mayHaveNewText && parentWidget()->accessibleName() != m_sentence) {
            hide();
        }
        return false;
    }

private:
    QString m_sentence;
    std::function<void()> m_run;
};

} // namespace

void offerSecondAction(Banner& banner, const Action& action)
{
    auto* link = dynamic_cast<SecondLink*>(banner.findChild<QPushButton*>(linkName));
    (link != nullptr ? link : new SecondLink(banner))->offer(action);
}

} // namespace scoreline::inline kit
