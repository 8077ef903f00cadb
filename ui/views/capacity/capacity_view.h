#pragma once

#include "models/health/capacity/outage.h"
#include "models/health/capacity/plan_store.h"
#include "ui/kit/view/key_view.h"

namespace scoreline::views {

class ForecastChart;
class PlanCard;

/// The Capacity tab: the forecast, an outage of cleanup, and the plan beside what was measured.
class CapacityView : public KeyView {
    Q_OBJECT

public:
    explicit CapacityView(ViewContext& context);
    Q_DISABLE_COPY_MOVE(CapacityView)
    ~CapacityView() override;

    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;

private:
    Task<health::CapacityReading> read();
    [[nodiscard]] health::Plan plan() const;
    void store(const QByteArray& glob, health::Figure figure, std::optional<double> value);
    void editFigure(health::Figure figure, std::optional<double> value);
    void movePlan(const QByteArray& from);
    void chooseFile(bool saves);
    void loadPlans(const QString& path);
    void savePlans(const QString& path);
    void describe();
    void describeOutage(const health::Assessment& assessment, Details& details);

    health::PlanStore m_planStore;
    ForecastChart* m_chart;
    PlanCard* m_card;
    QLineEdit* m_outageLength;
    QLabel* m_outageAnswer;
    /// True until the plans have been read for the open key.
    bool m_awaitsPlans = false;
    bool m_isInfoDenied = false;
    std::optional<health::CapacityReading> m_reading;
    /// The largest reply size sampled by the watcher since the key was opened.
    std::optional<qint64> m_replyBytes;
    TaskSlot m_fileWork;
    Poller m_poller;
};

} // namespace scoreline::views
