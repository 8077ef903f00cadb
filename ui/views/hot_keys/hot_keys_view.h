#pragma once

#include "models/health/hot_keys/partition.h"
#include "models/health/hot_keys/survey.h"
#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::views {

class PartitionCard;

/// The Hot keys tab: every sorted set in scope by rank, their slots, and how the chosen one would split.
class HotKeysView : public KeyView {
    Q_OBJECT

public:
    explicit HotKeysView(ViewContext& context);

    void readAgain() override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;

private:
    struct Chosen {
        KeyFacts facts;
        Result<health::Partition> partition;
    };

    Task<Chosen> readChosen();
    void choose(const QByteArray& key);
    void takeSurvey(const Result<health::Survey>& survey);
    void rank();
    void showPage();
    void describe();
    void describeChosen(Details& details);

    QByteArray m_match = "*";
    health::Ranking m_ranking = health::Ranking::Size;
    std::optional<health::Survey> m_survey;
    QList<health::KeyLoad> m_ranked;
    QByteArray m_chosenKey;
    std::optional<Result<KeyFacts>> m_chosenFacts;
    RowTable* m_table;
    PartitionCard* m_partition;
    Poller m_surveyPoller;
    Poller m_chosenPoller;
};

} // namespace scoreline::views
