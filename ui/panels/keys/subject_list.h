#pragma once

#include "models/health/overview/overview.h"

#include <QListView>

class QStandardItemModel;

namespace scoreline::panels {

/// The overview, then the queues, rate limits and indexes, each with its status.
class SubjectList : public QListView {
    Q_OBJECT

public:
    explicit SubjectList(const health::Overview& overview);

    void setFilter(const QString& text);
    void markOverview();
    /// nullopt if the open key is not part of a subject.
    void markOpen(const std::optional<QByteArray>& id);

    /// True if the open key is not listed here, or if nothing is.
    [[nodiscard]] bool needsKeyTree() const;
    /// nullopt unless exactly one queue has this name.
    [[nodiscard]] std::optional<QByteArray> idOfQueueNamed(const QByteArray& name) const;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void overviewChosen();
    void subjectChosen(const QByteArray& id);
    /// The rows, the filter or the mark have changed.
    void changed();

private:
    void showSubjects();
    void showMark();
    void choose(const QModelIndex& index);

    const health::Overview& m_overview;
    QStandardItemModel* m_rows;
    QString m_filter;
    /// The overview's id is empty.
    std::optional<QByteArray> m_open;
    bool m_isUpdating = false;
};

} // namespace scoreline::panels
