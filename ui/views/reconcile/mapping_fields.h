#pragma once

#include "models/keys/patterns/record_mapping.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace scoreline::views {

/// The field's text, with `\xNN` escapes resolved. nullopt if it is empty.
std::optional<QByteArray> bytesIn(const QLineEdit* field);
/// The first label of a row, with a minimum width that aligns the rows.
QLabel* rowLabel(const QString& text);

/// The fields for the member pattern, the record key pattern and the hash key.
class MappingFields : public QWidget {
    Q_OBJECT

public:
    explicit MappingFields(const QString& exampleRecord);

    void setMapping(const std::optional<RecordMapping>& mapping);
    /// nullopt while both the record key pattern and the hash key are empty.
    [[nodiscard]] Result<std::optional<RecordMapping>> mapping() const;
    [[nodiscard]] QList<QLineEdit*> fields() const { return {m_member, m_record, m_hash}; }

private:
    QLineEdit* m_member;
    QLineEdit* m_record;
    QLineEdit* m_hash;
};

} // namespace scoreline::views
