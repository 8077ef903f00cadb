#include "ui/kit/widgets/steady_label.h"

#include <QEvent>
#include <QLabel>

#include <algorithm>
#include <utility>

namespace scoreline::inline kit {
namespace {

class SteadyHolder : public QWidget {
public:
    explicit SteadyHolder(QLabel* label) : m_label(label)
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
        // A hidden label does not tell of a new text, and what holds at one width may not at another.
        if (event->type() == QEvent::Show || (event->type() == QEvent::Resize && m_keptQuiet)) {
            tellLayout();
        } else if (event->type() == QEvent::LayoutRequest) {
            const QSize needed(width(), heightForWidth(width()));
            m_keptQuiet = std::exchange(m_needed, needed) == needed;
            if (!m_keptQuiet) {
                updateGeometry();
            }
        }
        if (event->type() == QEvent::Resize) {
            m_label->resize(size());
        }
        return QWidget::event(event);
    }

private:
    void tellLayout()
    {
        m_keptQuiet = false;
        m_needed = {};
        updateGeometry();
    }

    QLabel* m_label;
    /// When the text last changed.
    QSize m_needed;
    bool m_keptQuiet = false;
};

} // namespace

QWidget* holdSteady(QLabel* label)
{
    return new SteadyHolder(label);
}

void showCounter(QLabel& label, const QString& text)
{
    label.setText(text);
    if (text.isEmpty()) {
        label.setMinimumSize(0, 0);
    }
    // A widget of a fixed size does not tell its layout of a new text. The hint is never under the minimum.
    if (const QSize needed = label.sizeHint(); needed != label.minimumSize()) {
        label.setFixedSize(needed);
    }
}

} // namespace scoreline::inline kit
