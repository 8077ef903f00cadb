#pragma once

#include "models/capacity/outage.h"
#include "models/capacity/plan_book.h"
#include "ui/view/key_view.h"

namespace scoreline {

class ForecastChart;
class PlanCard;

/// The Capacity tab: the forecast, an outage of cleanup, and the plan beside what was measured.
class CapacityView : public KeyView {
    Q_OBJECT

public:
    explicit CapacityView(const ViewContext& context);
    Q_DISABLE_COPY_MOVE(CapacityView)
    ~CapacityView() override;

    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;

private:
    Task<CapacityReading> read();
    [[nodiscard]] Plan plan() const;
    void store(const QByteArray& glob, Figure figure, std::optional<double> value);
    void editFigure(Figure figure, std::optional<double> value);
    void movePlan(const QByteArray& from);
    void chooseFile(bool saves);
    void loadPlans(const QString& path);
    void savePlans(const QString& path);
    void describe();
    void describeOutage(const Assessment& assessment, Details& details);

    PlanBook m_book;
    ForecastChart* m_chart;
    PlanCard* m_card;
    QLineEdit* m_outageLength;
    QLabel* m_outageAnswer;
    /// True until the plans have been read for the open key.
    bool m_awaitsPlans = false;
    bool m_isInfoDenied = false;
    std::optional<CapacityReading> m_reading;
    /// The largest that the watch list has sampled since the key was opened.
    std::optional<qint64> m_replyBytes;
    TaskSlot m_fileWork;
    Poller m_poller;
};

} // namespace scoreline
