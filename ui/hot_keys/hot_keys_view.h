#pragma once

#include "models/hot_keys/partition.h"
#include "models/hot_keys/survey.h"
#include "ui/view/key_view.h"

namespace scoreline {

class PartitionCard;
class RowTable;

/// The Hot keys tab: every sorted set in scope by rank, their slots, and how the chosen one would split.
class HotKeysView : public KeyView {
    Q_OBJECT

public:
    explicit HotKeysView(const ViewContext& context);

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;

private:
    struct Chosen {
        KeyFacts facts;
        Result<Partition> partition;
    };

    Task<Chosen> readChosen();
    void choose(const QByteArray& key);
    void takeSurvey(const Result<Survey>& survey);
    void rank();
    void showPage();
    void describe();
    void describeChosen(Details& details);

    QByteArray m_match = "*";
    Ranking m_ranking = Ranking::Size;
    std::optional<Survey> m_survey;
    QList<KeyLoad> m_ranked;
    QByteArray m_chosenKey;
    std::optional<Result<KeyFacts>> m_chosenFacts;
    RowTable* m_table;
    PartitionCard* m_partition;
    Poller m_surveyPoller;
    Poller m_chosenPoller;
};

} // namespace scoreline
