#pragma once

#include "models/doctor/finding.h"

#include <QFrame>

#include <optional>

class QBoxLayout;
class QLabel;
class QPlainTextEdit;

namespace scoreline {

struct Concern;

/// One concern of the checklist: what was measured, and a field for the user's answer.
class ConcernCard : public QFrame {
    Q_OBJECT

public:
    ConcernCard(int number, const Concern& concern);

    void present(const Concern& concern);
    /// Nothing locks the field until the stored answer is known.
    void setAnswer(const std::optional<QString>& answer);
    [[nodiscard]] QString answer() const;

signals:
    /// Only for the user's own typing.
    void answerEdited();
    void viewWanted(const QString& name);

protected:
    void changeEvent(QEvent* event) override;

private:
    void showEvidence();

    QList<Fact> m_facts;
    QLabel* m_evidence;
    QBoxLayout* m_findings;
    QLabel* m_unchecked;
    QPlainTextEdit* m_answer;
};

} // namespace scoreline
