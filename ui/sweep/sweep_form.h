#pragma once

#include "models/retention/sweep_preview.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace scoreline {

struct SweepChoice {
    SweepAction action = SweepAction::Unlist;
    std::optional<RecordMapping> records;
    Moment cutoff;
};

/// The fields that say what a sweep does.
class SweepForm : public QWidget {
    Q_OBJECT

public:
    SweepForm();

    void reset(const KeyFacts& facts);
    void setCutoff(double score, ScoreCodec codec);
    [[nodiscard]] Result<SweepChoice> choice() const;

    [[nodiscard]] bool isBeingEdited() const;

signals:
    /// A field is being typed in, so any preview is out of date.
    void edited();
    void chosen();

private:
    QLineEdit* m_member;
    QLineEdit* m_record;
    QLineEdit* m_hash;
    QComboBox* m_action;
    QLineEdit* m_cutoff;
};

} // namespace scoreline
