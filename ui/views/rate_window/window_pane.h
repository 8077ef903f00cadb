#pragma once

#include "models/base/async/poller.h"
#include "models/limiters/rate_window.h"
#include "ui/kit/widgets/details_panel.h"

namespace scoreline::views {

struct PaneAnswer {
    Tone tone = Tone::Calm;
    QString headline;
    QString detail;
};

/// One of the tabs under the Rate window's picture. While it is chosen, it may replace the view's picture,
/// answer and inspector with its own. Its pollers run only while it is in sight and the key's rule is known.
class WindowPane : public QWidget {
    Q_OBJECT

public:
    /// Nothing while the limit and the window are not known.
    void setTarget(const std::optional<limiters::RuledKey>& target);
    /// Reads again soon.
    void refresh();

    [[nodiscard]] bool isSettled() const;
    [[nodiscard]] virtual QWidget* picture() const { return nullptr; }
    [[nodiscard]] virtual std::optional<PaneAnswer> answer() const { return std::nullopt; }
    [[nodiscard]] virtual std::optional<Details> details() const { return std::nullopt; }

signals:
    /// The answer or the details.
    void changed();

protected:
    /// Another key, unit or rule.
    virtual void targetChanged() = 0;

    [[nodiscard]] const std::optional<limiters::RuledKey>& target() const { return m_target; }
    void addPoller(Poller& poller) { m_pollers.append(&poller); }

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void setReading(bool reading);

    std::optional<limiters::RuledKey> m_target;
    QList<Poller*> m_pollers;
    bool m_inSight = false;
};

/// A pane's parts from top to bottom, without margins.
QVBoxLayout* paneLayout(QWidget* pane);

} // namespace scoreline::views
