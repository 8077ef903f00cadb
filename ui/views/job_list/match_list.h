#pragma once

#include "ui/kit/widgets/chip.h"
#include "ui/views/job_list/job_actions.h"
#include "ui/views/job_list/match_table.h"

namespace scoreline::views {

/// A search of jobs as it runs: its matches, how much it has covered, and the actions on its result.
class MatchList : public QWidget {
    Q_OBJECT

public:
    struct Query {
        QList<std::shared_ptr<queues::JobSource>> sources;
        queues::JobFilter filter;
        /// Says which jobs these are, in a preview.
        QString scope;
        /// If it is set, the number of matches is known, and they are read only as the table needs them.
        std::optional<qint64> knownMatches;
        /// Why some queues may be missing.
        QString gap;
    };

    /// `leading` goes before the buttons.
    MatchList(View& view, JobActions& actions, const QList<BoxItem>& leading);

    void search(const Query& query);
    void searchAgain();
    /// Searches again with only this part changed. nullopt means any time.
    void narrowTo(std::optional<ScoreRange> times);
    void clear();
    /// Selects the job that this mark stands for.
    void chooseMark(const Member& mark);

    /// nullptr while there is no search.
    [[nodiscard]] const queues::SearchResult* result() const { return m_result.get(); }
    [[nodiscard]] bool isSettled() const { return !m_searching.isRunning() && !m_table->isReading(); }
    [[nodiscard]] bool isRunning() const { return m_searching.isRunning(); }
    [[nodiscard]] QList<QPushButton*> actionButtons() const { return m_actionButtons.values(); }
    [[nodiscard]] MatchTable& table() const { return *m_table; }

signals:
    /// It has started, found more, or ended.
    void advanced();
    void jobChosen(const std::shared_ptr<scoreline::queues::JobSource>& source, const QByteArray& id);

private:
    void goOn();
    void showState();
    void showButtons();
    [[nodiscard]] qint64 countFor(queues::JobAction action) const;
    void act(queues::JobAction action);
    void exportMatches();
    void fillStateMenu(QMenu& menu);

    View& m_view;
    JobActions& m_actions;
    Query m_query;
    std::shared_ptr<queues::SearchResult> m_result;
    std::optional<Error> m_failure;
    Chip* m_state;
    QMap<queues::JobAction, QPushButton*> m_actionButtons;
    QPushButton* m_export;
    MatchTable* m_table;
    QLabel* m_coverage;
    QPushButton* m_stop;
    OperationRunner m_searching;
};

} // namespace scoreline::views
