#pragma once

#include "ui/kit/view/key_view.h"

namespace scoreline::health {
class Checkup;
struct Finding;
struct Sampled;
} // namespace scoreline::health

namespace scoreline::views {

class CheckOverview;
class FindingList;

/// What is wrong in the whole scope, whichever key is open, and what could not be checked.
class FindingsView : public KeyView {
    Q_OBJECT

public:
    explicit FindingsView(const ViewContext& context);

    /// The top bar's badge shares `checkup`, which must outlive the view.
    void present(health::Checkup& checkup);
    [[nodiscard]] bool isSettled() const override;

signals:
    void placeWanted(const QByteArray& key, const QString& viewName);

protected:
    void keyOpened() override { describe(); }
    void factsUpdated(const KeyFacts& /*before*/) override {}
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

    health::Checkup* m_checkup = nullptr;
    QPushButton* m_again;
    QLabel* m_status;
    CheckOverview* m_overview;
    FindingList* m_list;
    /// The id of a row, or of a check that has no row.
    QByteArray m_picked;
};

} // namespace scoreline::views
