#pragma once

#include "models/base/async/poller.h"
#include "models/limiters/sliding_log/limiter.h"
#include "ui/kit/widgets/details_panel.h"

namespace scoreline::views {

struct PaneSummary {
    Tone tone = Tone::Neutral;
    QString headline;
    QString detail;
};

/// One of the tabs below the Rate window's timeline. While selected, it may replace the view's timeline,
/// banner and inspector with its own. Its pollers run only while it is visible and it can read.
class LimiterPane : public QWidget {
    Q_OBJECT

public:
    /// nullopt unless the key is a plain sorted set whose limit and window are known.
    void setTarget(const std::optional<limiters::LimiterKey>& target);
    /// Reads again soon.
    void refresh();

    [[nodiscard]] bool isSettled() const;
    [[nodiscard]] virtual QWidget* chart() const { return nullptr; }
    [[nodiscard]] virtual std::optional<PaneSummary> answer() const { return std::nullopt; }
    [[nodiscard]] virtual std::optional<Details> details() const { return std::nullopt; }

signals:
    /// The banner text or the details have changed.
    void changed();

protected:
    /// Called when the key, its unit or its rule changes.
    virtual void targetChanged() {}
    [[nodiscard]] virtual bool canRead() const { return m_target.has_value(); }
    /// Runs `change` while the pollers are stopped.
    void restartAround(const std::function<void()>& change);

    [[nodiscard]] const std::optional<limiters::LimiterKey>& target() const { return m_target; }
    void addPoller(Poller& poller) { m_pollers.append(&poller); }

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void setReading(bool reading);

    std::optional<limiters::LimiterKey> m_target;
    QList<Poller*> m_pollers;
    bool m_isShown = false;
};

/// A vertical layout without margins.
QVBoxLayout* paneLayout(QWidget* pane);

} // namespace scoreline::views
