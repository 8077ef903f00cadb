#pragma once

#include "models/limiters/subjects/subject_scan.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/views/limiter/limiter_pane.h"

namespace scoreline::views {

/// Every subject that matches the pattern, highest usage first. Keyspace scans determine the order, and the
/// visible rows are refreshed every second.
class SubjectPane : public LimiterPane {
    Q_OBJECT

public:
    explicit SubjectPane(Session& session);

    /// Switching between the subjects of one query keeps the results.
    void setQuery(const std::optional<limiters::SubjectQuery>& query, const KeyFacts& open);

signals:
    void subjectPicked(const scoreline::KeyFacts& facts);

protected:
    [[nodiscard]] bool canRead() const override { return m_query.has_value(); }

private:
    void startOver();
    void pick(const QByteArray& id);
    Task<Done> scan();
    Task<QList<limiters::SubjectRow>> readPage();
    [[nodiscard]] const limiters::SubjectTotals& totals() const;
    [[nodiscard]] QString coverageText() const;
    void showPage(const Result<QList<limiters::SubjectRow>>& rows);
    void showSummary();

    Session& m_session;
    RowTable* m_table;
    QLabel* m_summary;
    QList<limiters::SubjectRow> m_rows;
    std::optional<limiters::SubjectQuery> m_query;
    /// The scan in progress.
    std::optional<limiters::SubjectScan> m_scan;
    QElapsedTimer m_sinceScanBegan;
    qint64 m_scanWorkMs = 0;
    /// The last complete scan.
    std::optional<limiters::SubjectTotals> m_totals;
    QElapsedTimer m_sinceShownScanBegan;
    QDeadlineTimer m_nextScan;
    std::optional<Error> m_scanProblem;
    Poller m_pagePoller;
    Poller m_scanPoller;
};

} // namespace scoreline::views
