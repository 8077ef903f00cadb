#pragma once

#include "models/health/doctor/leak.h"
#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/chip.h"

namespace scoreline::views {

class HistoryCharts;
class WatchControl;

/// The History tab: whether the open key is leaking, and its measures over time.
class HistoryView : public KeyView {
    Q_OBJECT

public:
    explicit HistoryView(ViewContext& context);

    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& /*before*/) override { describe(); }

private:
    void fillMeasureMenu(QMenu& menu);
    void fillOverlayMenu(QMenu& menu);
    void fillExportMenu(QMenu& menu);
    void save(Task<Done> saving, const QString& path);
    void describe();
    void arrangeCharts();
    void judge(const Result<health::LeakEvidence>& evidence);
    void showAnswer();
    void describeShown(Details& details) const;
    void describeSampling(Details& details) const;
    [[nodiscard]] QList<QByteArray> shownKeys() const;

    HistoryCharts* m_charts;
    WatchControl* m_watch;
    Chip* m_legend;
    /// `nullopt` until the user chooses. Until then, the measures are picked automatically.
    std::optional<QList<history::Measure>> m_chosenMeasures;
    QString m_shownDamageNotice;
    std::optional<health::LeakEvidence> m_leakEvidence;
    std::optional<health::LeakAnswer> m_leak;
    TaskSlot m_saving;
    Poller m_leakCheck;
};

} // namespace scoreline::views
