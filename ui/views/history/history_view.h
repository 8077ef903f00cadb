#pragma once

#include "models/health/doctor/leak.h"
#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/chip.h"

namespace scoreline::views {

class HistoryCharts;
class WatchControl;

/// The History tab: the open queue's or family's counts over time, or the open key's measures and whether it
/// is leaking.
class HistoryView : public KeyView {
    Q_OBJECT

public:
    explicit HistoryView(ViewContext& context);

    /// A finding that leads here is about one key.
    void reveal(const health::Finding& finding) override;
    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& /*before*/) override { describe(); }

private:
    void fillScopeMenu(QMenu& menu);
    /// The queue or the family that the open key belongs to.
    [[nodiscard]] std::optional<health::Subject> wholeSubject() const;
    void chartWhole(bool isWhole);
    void describeWhole();
    void fillMeasureMenu(QMenu& menu);
    void fillOverlayMenu(QMenu& menu);
    void fillExportMenu(QMenu& menu);
    void save(Task<Done> saving, const QString& path);
    void describe();
    void arrangeCharts();
    Task<std::optional<health::LeakEvidence>> readLeak();
    void judge(const Result<std::optional<health::LeakEvidence>>& evidence);
    void showAnswer();
    [[nodiscard]] QList<QByteArray> shownKeys() const;

    HistoryCharts* m_charts;
    WatchControl* m_watch;
    Chip* m_legend;
    /// Chooses between the open key and its queue or family.
    Chip* m_scope;
    /// The controls that apply only to a key.
    QList<QWidget*> m_keyTools;
    /// Set while a whole queue or family is charted.
    std::optional<health::Subject> m_whole;
    /// The user's last choice for a key that has a family.
    bool m_prefersFamily = false;
    /// `nullopt` until the user chooses. Until then, the measures are picked automatically.
    std::optional<QList<history::Measure>> m_chosenMeasures;
    QString m_shownDamageNotice;
    std::optional<health::LeakEvidence> m_leakEvidence;
    std::optional<health::LeakAnswer> m_leak;
    TaskSlot m_saving;
    Poller m_leakCheck;
};

} // namespace scoreline::views
