#pragma once

#include "models/window/subject_scan.h"
#include "ui/window/window_pane.h"

#include <QElapsedTimer>

namespace scoreline {

class RowTable;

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
    Task<QList<SubjectRow>> readPage();
    [[nodiscard]] const SubjectCensus& census() const;
    [[nodiscard]] QString coverageText() const;
    void showPage(const Result<QList<SubjectRow>>& rows);
    void showSummary();

    Session& m_session;
    RowTable* m_table;
    QLabel* m_summary;
    QByteArray m_glob;
    std::optional<SubjectQuery> m_query;
    /// The pass under way.
    std::optional<SubjectScan> m_scan;
    QElapsedTimer m_sinceScanBegan;
    qint64 m_scanWorkMs = 0;
    /// The last whole pass.
    std::optional<SubjectCensus> m_census;
    QElapsedTimer m_sinceCensusBegan;
    QDeadlineTimer m_rest;
    std::optional<Error> m_scanProblem;
    Poller m_pagePoller;
    Poller m_scanPoller;
};

} // namespace scoreline
