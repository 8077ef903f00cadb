#pragma once

#include "models/report/answer_store.h"
#include "ui/view/key_view.h"

namespace scoreline {

class ConcernCard;

/// The nine concerns before production for the open key: evidence, the user's answers, and a file of both.
class ChecklistView : public KeyView {
    Q_OBJECT

public:
    explicit ChecklistView(const ViewContext& context);
    Q_DISABLE_COPY_MOVE(ChecklistView)
    ~ChecklistView() override;

    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;

private:
    QWidget* makeCards();
    Task<KeyReport> measure();
    void take(const Result<KeyReport>& report);
    void loadAnswers();
    void keepAnswers();
    void describe();
    void goToOpenQuestion();
    void chooseFile(const QString& ending);
    [[nodiscard]] Answers answers() const;

    /// Null on the practice server, whose answers stay in memory.
    std::unique_ptr<AnswerStore> m_store;
    std::optional<KeyReport> m_report;
    /// The key whose answers the fields hold.
    QByteArray m_key;
    /// What is typed and not in the file.
    QHash<QByteArray, Answers> m_unsaved;
    QMap<QString, ConcernCard*> m_cards;
    QList<QPushButton*> m_saveButtons;
    QLabel* m_status;
    QScrollArea* m_scroller;
    QTimer m_pause;
    TaskSlot m_loading;
    std::list<TaskSlot> m_keeping;
    TaskSlot m_saving;
    Poller m_poller;
};

} // namespace scoreline
