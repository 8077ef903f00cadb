#pragma once

#include "models/limiters/subject_scan.h"
#include "ui/views/rate_window/window_pane.h"

#include <QElapsedTimer>

namespace scoreline::inline kit {
class RowTable;
} // namespace scoreline::inline kit

namespace scoreline::views {

/// Every subject under the pattern, fullest first. Passes over the keyspace give the order, and the rows in
/// sight are read again each second.
class SubjectPane : public WindowPane {
    Q_OBJECT

public:
    explicit SubjectPane(Session& session);

    /// Call it before setTarget().
    void setGlob(const QByteArray& glob);

signals:
    void subjectPicked(const QByteArray& key);

protected:
    void targetChanged() override;

private:
    Task<Done> scan();
    Task<QList<limiters::SubjectRow>> readPage();
    [[nodiscard]] const limiters::SubjectCensus& census() const;
    [[nodiscard]] QString coverageText() const;
    void showPage(const Result<QList<limiters::SubjectRow>>& rows);
    void showSummary();

    Session& m_session;
    RowTable* m_table;
    QLabel* m_summary;
    QByteArray m_glob;
    std::optional<limiters::SubjectQuery> m_query;
    /// The pass under way.
    std::optional<limiters::SubjectScan> m_scan;
    QElapsedTimer m_sinceScanBegan;
    qint64 m_scanWorkMs = 0;
    /// The last whole pass.
    std::optional<limiters::SubjectCensus> m_census;
    QElapsedTimer m_sinceCensusBegan;
    QDeadlineTimer m_rest;
    std::optional<Error> m_scanProblem;
    Poller m_pagePoller;
    Poller m_scanPoller;
};

} // namespace scoreline::views
