#pragma once

#include "ui/migration/migration_desk.h"
#include "ui/timeline/density_lane.h"

class QComboBox;

namespace scoreline {

class MigrationStep;
class ActionGuard;
class TimelineCanvas;

/// The Migrate tab: guides the open key's move to a new version of it, step by step.
class MigrateView : public KeyView {
    Q_OBJECT

public:
    explicit MigrateView(const ViewContext& context);

    [[nodiscard]] bool isSettled() const override;
    [[nodiscard]] QString unfinishedWork() const override;
    void stopWork() override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Pictures {
        Density live;
        Density other;
    };

    void connectDesk();
    QLayout* makeHeading();
    QLayout* makeStrip();
    void useNewKey(const std::optional<QByteArray>& name, bool wantsAnother);
    Task<MigrationStatus> readStatus();
    void takeStatus(const Result<MigrationStatus>& status);
    Task<Pictures> readPictures();
    void showPictures(const Result<Pictures>& pictures);
    DensityLane& otherLane();
    /// With the first step as the user chose it.
    [[nodiscard]] QList<MigrationStep*> steps() const;
    void showState();

    DensityLane m_liveLane;
    DensityLane m_newLane;
    DensityLane m_keptLane;
    ProgressRow* m_progress;
    MigrationDesk m_desk;
    QLineEdit* m_newKey;
    QComboBox* m_source;
    TimelineCanvas* m_canvas;
    QWidget* m_pages;
    QLineEdit* m_command;
    ActionGuard* m_guard;
    /// Backfill and Combine, and then the later steps.
    QList<MigrationStep*> m_allSteps;
    QList<QPushButton*> m_stepButtons;
    qsizetype m_current = 0;
    /// Nothing until one has been found or suggested.
    std::optional<QByteArray> m_newKeyName;
    bool m_wantsAnother = false;
    std::optional<Error> m_problem;
    Poller m_status;
    Poller m_picture;
};

} // namespace scoreline
