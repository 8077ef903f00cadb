#pragma once

#include "models/keys/patterns/record_mapping.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace scoreline::views {

/// What is typed, with its `\xNN` escapes resolved. Nothing for an empty field.
std::optional<QByteArray> bytesIn(const QLineEdit* field);
/// The first word of a row, as wide as that of the mapping's row.
QLabel* leadLabel(const QString& text);

/// "Member … is record … in hash …"
class MappingFields : public QWidget {
    Q_OBJECT

public:
    explicit MappingFields(const QString& exampleRecord);

    void setMapping(const std::optional<RecordMapping>& mapping);
    /// Nothing while neither a record nor a hash is named.
    [[nodiscard]] Result<std::optional<RecordMapping>> mapping() const;
    [[nodiscard]] QList<QLineEdit*> fields() const { return {m_member, m_record, m_hash}; }

private:
    QLineEdit* m_member;
    QLineEdit* m_record;
    QLineEdit* m_hash;
};

} // namespace scoreline::views
