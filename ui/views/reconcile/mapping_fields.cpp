#include "ui/views/reconcile/mapping_fields.h"

#include "models/base/values/bytes.h"
#include "ui/kit/widgets/controls.h"

namespace scoreline::views {

std::optional<QByteArray> bytesIn(const QLineEdit* field)
{
    return field->text().isEmpty() ? std::nullopt : std::optional(unescapeBytes(field->text().toUtf8()));
}

QLabel* rowLabel(const QString& text)
{
    QLabel* label = plainLabel(text, "muted");
    label->setMinimumWidth(100);
    return label;
}

MappingFields::MappingFields(const QString& exampleRecord)
    : m_member(lineEdit("member", tr("Member pattern"), "*")),
      m_record(lineEdit("record", tr("Record key pattern"), exampleRecord)),
      m_hash(lineEdit("recordHash", tr("Hash key"), tr("optional")))
{
    m_member->setToolTip(tr("What the members look like, with * for the id."));
    m_record->setToolTip(tr("The key of a member's record, with * for the same id."));
    m_hash->setToolTip(tr("If the records are fields of one hash, enter its key. The record key pattern then "
                          "names the field."));
    m_hash->setMinimumWidth(78);
    setLayout(row({rowLabel(tr("Member pattern")),
                   {m_member, 3},
                   plainLabel(tr("Record key pattern"), "muted"),
                   {m_record, 6},
                   plainLabel(tr("Hash key"), "muted"),
                   {m_hash, 2}}));
}

void MappingFields::setMapping(const std::optional<RecordMapping>& mapping)
{
    m_member->setText(mapping ? displayText(mapping->memberPattern()) : QString());
    m_record->setText(mapping ? displayText(mapping->recordPattern()) : QString());
    m_hash->setText(mapping ? displayText(mapping->hash().value_or(QByteArray())) : QString());
}

Result<std::optional<RecordMapping>> MappingFields::mapping() const
{
    if (!bytesIn(m_record) && !bytesIn(m_hash)) {
        return std::optional<RecordMapping>();
    }
    return RecordMapping::make(bytesIn(m_member).value_or("*"), bytesIn(m_record).value_or("*"),
                               bytesIn(m_hash))
        .map([](const RecordMapping& made) { return std::optional(made); });
}

} // namespace scoreline::views
