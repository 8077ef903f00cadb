#pragma once

#include "models/health/doctor/finding.h"
#include "ui/kit/view/key_view.h"

class QPlainTextEdit;

namespace scoreline::views {

/// One concern of the checklist: what was measured, and a field for the user's answer.
class ConcernCard : public QFrame {
    Q_OBJECT

public:
    ConcernCard(int number, const health::Concern& concern, const QList<ViewKind>& views);

    void present(const health::Concern& concern);
    /// Pass `nullopt` to lock the field until the stored answer is known.
    void setAnswer(const std::optional<QString>& answer);
    [[nodiscard]] QString answer() const;

signals:
    /// Emitted only when the user types.
    void answerEdited();
    void viewWanted(const QString& name);

protected:
    void changeEvent(QEvent* event) override;

private:
    void showEvidence();

    const QList<ViewKind>& m_views;
    QList<Fact> m_facts;
    QLabel* m_evidence;
    QBoxLayout* m_findings;
    QList<Banner*> m_strips;
    QLabel* m_unchecked;
    QPlainTextEdit* m_answer;
};

} // namespace scoreline::views
