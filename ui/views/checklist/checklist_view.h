#pragma once

#include "ui/kit/view/key_view.h"

namespace scoreline::views {

class ConcernCard;

/// The nine concerns before production for the open key: evidence, the user's answers, and a file of both.
class ChecklistView : public KeyView {
    Q_OBJECT

public:
    explicit ChecklistView(ViewContext& context);
    Q_DISABLE_COPY_MOVE(ChecklistView)
    ~ChecklistView() override;

    [[nodiscard]] bool isSettled() const override;

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;

private:
    QWidget* makeCards();
    Task<health::KeyReport> measure();
    void take(const Result<health::KeyReport>& report);
    void loadAnswers();
    void saveAnswers();
    void describe();
    void goToOpenQuestion();
    void chooseFile(const QString& ending);
    [[nodiscard]] health::Answers answers() const;

    /// `nullptr` on the practice server and in labs, where answers stay in memory.
    std::optional<health::KeyReport> m_report;
    /// The key whose answers the fields hold.
    QByteArray m_key;
    /// Answers that have been typed but not saved.
    QHash<QByteArray, health::Answers> m_unsaved;
    QMap<QString, ConcernCard*> m_cards;
    QList<QPushButton*> m_saveButtons;
    QLabel* m_status;
    QScrollArea* m_scroller;
    QTimer m_pause;
    TaskSlot m_loading;
    std::list<TaskSlot> m_answerSaves;
    TaskSlot m_saving;
    Poller m_poller;
};

} // namespace scoreline::views
