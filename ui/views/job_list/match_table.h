#pragma once

#include "models/queues/search/search_result.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::views {

/// The matches of a search, each with its payload and its error.
class MatchTable : public RowTable {
    Q_OBJECT

public:
    MatchTable();

    /// nullptr empties it.
    void setResult(const std::shared_ptr<const queues::SearchResult>& result);
    /// Call it when there are more matches.
    void readPage();
    /// Scrolls to the row and selects it.
    void chooseRow(qint64 row);

    [[nodiscard]] QList<queues::FoundJob> selectedJobs() const;
    [[nodiscard]] bool isReading() const { return m_reading.isBusy(); }

signals:
    /// Exactly one job is now selected.
    void jobPicked(const scoreline::queues::FoundJob& job);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showPage(const QList<queues::FoundJob>& jobs);
    [[nodiscard]] TableRow rowOf(const queues::FoundJob& job) const;
    void fitColumns();

    std::shared_ptr<const queues::SearchResult> m_result;
    /// Those on the page and those selected, by their rows' ids.
    QHash<QByteArray, queues::FoundJob> m_jobs;
    std::optional<qint64> m_rowToChoose;
    bool m_hasErrors = false;
    TaskSlot m_reading;
};

} // namespace scoreline::views
