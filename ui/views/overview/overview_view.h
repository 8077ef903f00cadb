#pragma once

#include "ui/kit/view/view.h"

namespace scoreline::views {

class ProblemCard;
class SubjectTable;

/// A connection's first screen: the worst problems with their causes, and then every subject.
class OverviewView : public View {
    Q_OBJECT

public:
    explicit OverviewView(ViewContext& context);

    void readAgain() override;
    [[nodiscard]] bool isSettled() const override { return !m_overview.isLoading(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void describe();
    void showContents();
    void showProblems(const QList<health::Finding>& problems);
    void showAnswer(bool hasProblems);

    health::Overview& m_overview;
    QLabel* m_contents;
    QPushButton* m_otherDatabase;
    QPushButton* m_notify;
    QList<ProblemCard*> m_cards;
    QPushButton* m_allFindings;
    QLineEdit* m_findJob;
    QLineEdit* m_findUser;
    QList<SubjectTable*> m_tables;
    /// The fullest of the other databases.
    health::DatabaseSize m_other;
};

} // namespace scoreline::views
