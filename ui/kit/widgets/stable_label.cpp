#include "ui/kit/widgets/stable_label.h"

#include <QEvent>
#include <QLabel>

#include <algorithm>
#include <utility>

namespace scoreline::inline kit {
namespace {

class StableLabelHolder : public QWidget {
public:
    explicit StableLabelHolder(QLabel* label) : m_label(label)
    {
        setSizePolicy(label->sizePolicy());
        setMinimumWidth(label->minimumWidth());
        label->setParent(this);
    }

    [[nodiscard]] QSize sizeHint() const override
    {
        return m_label->sizeHint().expandedTo(m_label->minimumSize());
    }

    [[nodiscard]] QSize minimumSizeHint() const override
    {
        const int least = m_label->minimumHeight();
        return {0, least > 0 ? least : m_label->minimumSizeHint().height()};
    }

    [[nodiscard]] bool hasHeightForWidth() const override { return true; }

    [[nodiscard]] int heightForWidth(int width) const override
    {
        return std::max(m_label->heightForWidth(width), m_label->minimumHeight());
    }

protected:
    bool event(QEvent* event) override
    {
        // A hidden label does not report new text, and a height that fits one width may not fit another.
        if (event->type() == QEvent::Show || (event->type() == QEvent::Resize && m_skippedUpdate)) {
            invalidateLayout();
        } else if (event->type() == QEvent::LayoutRequest) {
            const QSize needed(width(), heightForWidth(width()));
            m_skippedUpdate = std::exchange(m_needed, needed) == needed;
            if (!m_skippedUpdate) {
                updateGeometry();
            }
        }
        if (event->type() == QEvent::Resize) {
            m_label->resize(size());
        }
        return QWidget::event(event);
    }

private:
    void invalidateLayout()
    {
        m_skippedUpdate = false;
        m_needed = {};
        updateGeometry();
    }

    QLabel* m_label;
    /// The size needed when the text last changed.
    QSize m_needed;
    bool m_skippedUpdate = false;
};

} // namespace

QWidget* withStableLayout(QLabel* label)
{
    return new StableLabelHolder(label);
}

void showCounter(QLabel& label, const QString& text)
{
    label.setText(text);
    if (text.isEmpty()) {
        label.setMinimumSize(0, 0);
    }
    // A fixed-size widget does not notify its layout of new text. The hint is never below the minimum.
    if (const QSize needed = label.sizeHint(); needed != label.minimumSize()) {
        label.setFixedSize(needed);
    }
}

} // namespace scoreline::inline kit
