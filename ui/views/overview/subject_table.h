#pragma once

#include "models/health/overview/overview.h"
#include "models/health/overview/subject_text.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::views {

/// The overview's subjects of one kind, the worst first. It is hidden while there are none.
class SubjectTable : public RowTable {
    Q_OBJECT

public:
    SubjectTable(const health::Overview& overview, health::SubjectKind kind);

    void showSubjects();

signals:
    /// A click on a queue's failed jobs names the view of those.
    void subjectOpened(const QByteArray& id, const QString& view);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    SubjectTable(const health::Overview& overview, health::SubjectKind kind,
                 const QList<health::SubjectColumn>& columns);

    [[nodiscard]] QList<const health::Subject*> subjects() const;
    void showPage();

    const health::Overview& m_overview;
    health::SubjectKind m_kind;
    QList<health::SubjectColumn> m_columns;
    bool m_opensFailures = false;
};

} // namespace scoreline::views
