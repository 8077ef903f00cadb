#pragma once

#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/views/migration/migration_controller.h"

class QComboBox;

namespace scoreline::views {

class MigrationStep;

/// The Migrate tab: guides the open key's move to a new version of it, step by step.
class MigrateView : public KeyView {
    Q_OBJECT

public:
    explicit MigrateView(ViewContext& context);

    void readAgain() override;
    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct LaneDensities {
        Density live;
        Density other;
    };

    QLayout* makeHeading();
    QLayout* makeStrip();
    void useNewKey(const std::optional<QByteArray>& name, bool wantsAnother);
    Task<indexes::MigrationStatus> readStatus();
    void takeStatus(const Result<indexes::MigrationStatus>& status);
    Task<LaneDensities> readDensities();
    void showDensities(const Result<LaneDensities>& densities);
    DensityLane& otherLane();
    /// The visible steps. The first is Backfill or Combine, as the user chose.
    [[nodiscard]] QList<MigrationStep*> steps() const;
    void showState();

    DensityLane m_liveLane;
    DensityLane m_newLane;
    DensityLane m_keptLane;
    MigrationController m_controller;
    QLineEdit* m_newKey;
    QComboBox* m_source;
    TimelineCanvas* m_canvas;
    QWidget* m_pages;
    QLineEdit* m_command;
    /// Backfill and Combine, and then the later steps.
    QList<MigrationStep*> m_allSteps;
    QList<QPushButton*> m_stepButtons;
    qsizetype m_current = 0;
    /// nullopt until a name has been found or suggested.
    std::optional<QByteArray> m_newKeyName;
    bool m_wantsAnother = false;
    std::optional<Error> m_problem;
    Poller m_status;
    Poller m_densityPoller;
};

} // namespace scoreline::views
