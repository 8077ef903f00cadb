#pragma once

#include "models/indexes/retention/sweep_preview.h"

#include <QMap>
#include <QWidget>

class QComboBox;
class QLineEdit;

namespace scoreline::views {

class MappingFields;

struct SweepOptions {
    indexes::SweepAction action = indexes::SweepAction::RemoveFromIndex;
    std::optional<RecordMapping> records;
    Moment cutoff;
};

/// The fields for a sweep's options.
class SweepForm : public QWidget {
    Q_OBJECT

public:
    SweepForm();

    void reset(const KeyFacts& facts);
    /// Applies newer facts about the same key to the fields that the user has not edited.
    void follow(const KeyFacts& before, const KeyFacts& facts);
    void chooseRemoveOnly();
    void setCutoff(double score, ScoreCodec codec);
    [[nodiscard]] Result<SweepOptions> options() const;

    [[nodiscard]] bool isBeingEdited() const;
    [[nodiscard]] bool hasCutoff() const;

signals:
    /// A field is being typed in, so any preview is out of date.
    void edited();
    void chosen();

private:
    MappingFields* m_mapping;
    QComboBox* m_action;
    QLineEdit* m_cutoff;
    /// Each key's last action and cutoff, so that reopening a key never turns an archive sweep into a delete.
    QMap<QByteArray, std::pair<int, QString>> m_earlier;
    std::optional<QByteArray> m_key;
};

} // namespace scoreline::views
