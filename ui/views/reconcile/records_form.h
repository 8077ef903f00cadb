#pragma once

#include "models/indexes/reconcile/mapping_guess.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QLineEdit;
class QPushButton;

namespace scoreline::views {

class MappingFields;

/// The fields for an index's record mapping and score field. It suggests both, and tests the input on a
/// sample of the members.
class RecordsForm : public QWidget {
    Q_OBJECT

public:
    explicit RecordsForm(Session& session);

    /// Starts with the key's mapping, and suggests whatever is not set.
    void open(const KeyFacts& facts, const std::optional<QByteArray>& scoreField = {});
    /// Newer facts about the same key.
    void setFacts(const KeyFacts& facts) { m_facts = facts; }

    /// The result's facts say whether the mapping is still only a suggestion.
    [[nodiscard]] Result<indexes::IndexRecords> records() const;
    /// Tries the fields on a sample again.
    void match();
    /// True if the user has typed in a field.
    [[nodiscard]] bool isModified() const;
    /// True until the suggested patterns are confirmed or edited.
    [[nodiscard]] bool isGuess() const { return m_isGuess; }
    /// True until `suggested` has been emitted for the key that was opened.
    [[nodiscard]] bool isSuggesting() const { return m_isSuggesting && m_reading.isBusy(); }
    [[nodiscard]] bool isSettled() const { return !m_reading.isBusy() && !m_pause.isActive(); }

signals:
    /// Any preview is out of date.
    void edited();
    /// The user pressed Enter, or adopted the suggestion.
    void chosen();
    /// The suggestion, if any, has been filled in. `isCheap` is true if the server has few keys.
    void suggested(bool isCheap);

private:
    void suggest(const KeyFacts& facts);
    void fill(const std::optional<RecordMapping>& mapping, const std::optional<QByteArray>& scoreField);
    void setIsGuess(bool isGuess);

    Session& m_session;
    KeyFacts m_facts;
    MappingFields* m_mapping;
    QLineEdit* m_scoreField;
    QLabel* m_match;
    QPushButton* m_adopt;
    /// The mapping in the fields is a guess that the user has neither adopted nor edited.
    bool m_isGuess = false;
    bool m_isSuggesting = false;
    QTimer m_pause;
    TaskSlot m_reading;
};

} // namespace scoreline::views
