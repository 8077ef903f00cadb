#pragma once

#include "ui/kit/view/view.h"

namespace scoreline::views {

class CheckOverview;
class FindingList;

/// What is wrong in the whole scope, whichever key is open, and what could not be checked.
class FindingsView : public View {
    Q_OBJECT

public:
    explicit FindingsView(ViewContext& context);

    void readAgain() override;
    [[nodiscard]] bool isSettled() const override { return !m_source.isLoading(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void checkIfStale();
    void describe();
    void showAnswer();
    void showFindings();
    void pickCheck(const QString& id);
    void showDetails();
    [[nodiscard]] Details detailsOf(const QList<health::Finding>& group);
    [[nodiscard]] Details detailsOf(const health::Sampled& check);

    health::Overview& m_source;
    const health::Checkup& m_checkup;
    /// nullopt until the first check has ended.
    std::optional<health::Diagnosis> m_diagnosis;
    QList<health::FindingGroup> m_groups;
    QPushButton* m_again;
    QLabel* m_status;
    CheckOverview* m_overview;
    FindingList* m_list;
    /// The id of a row, or of a check that has no row.
    QByteArray m_picked;
};

} // namespace scoreline::views
