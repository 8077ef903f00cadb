#pragma once

#include "models/health/overview/subject.h"
#include "ui/kit/view/view.h"

namespace scoreline::views {

/// One problem on the overview: its subject, what is wrong, why, and a link to it.
class ProblemCard : public QFrame {
    Q_OBJECT

public:
    ProblemCard(const QString& name, QList<ViewKind> views);

    /// `subject` is nullptr for a problem of the whole server.
    void present(const health::Finding& problem, const health::Subject* subject);

signals:
    void opened(const scoreline::health::Finding& problem);

private:
    QList<ViewKind> m_views;
    health::Finding m_problem;
    QLabel* m_subject;
    QLabel* m_headline;
    QLabel* m_cause;
    QPushButton* m_link;
};

} // namespace scoreline::views
