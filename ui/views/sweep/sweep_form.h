#pragma once

#include "models/indexes/retention/sweep_preview.h"

#include <QMap>
#include <QWidget>

class QComboBox;
class QLineEdit;

namespace scoreline::views {

class MappingFields;

struct SweepChoice {
    indexes::SweepAction action = indexes::SweepAction::Unlist;
    std::optional<RecordMapping> records;
    Moment cutoff;
};

/// The fields that say what a sweep does.
class SweepForm : public QWidget {
    Q_OBJECT

public:
    SweepForm();

    void reset(const KeyFacts& facts);
    /// Takes over a new description of the same key, where the user has typed nothing else.
    void follow(const KeyFacts& before, const KeyFacts& facts);
    void chooseUnlist();
    void setCutoff(double score, ScoreCodec codec);
    [[nodiscard]] Result<SweepChoice> choice() const;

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
    /// Each key's action and cutoff, so that coming back never turns an archive sweep into a plain delete.
    QMap<QByteArray, std::pair<int, QString>> m_earlier;
    std::optional<QByteArray> m_key;
};

} // namespace scoreline::views
