#include "models/keys/patterns/record_mapping.h"

#include "models/base/values/bytes.h"

namespace scoreline::inline keys {

QString RecordLocation::text() const
{
    return field ? tr("field %1 of %2").arg(previewText(*field), previewText(key)) : previewText(key);
}

Result<RecordMapping> RecordMapping::make(const QByteArray& member, const QByteArray& record,
                                          const std::optional<QByteArray>& hash)
{
    for (const QByteArray& pattern : {member, record}) {
        if (pattern.count('*') != 1) {
            return fail(
                ErrorKind::BadInput, tr("The pattern \"%1\" needs exactly one *.").arg(previewText(pattern)),
                tr("For example, the member pattern order:* and the record key pattern shop:order:*."));
        }
    }
    RecordMapping mapping;
    mapping.m_member = member;
    mapping.m_record = record;
    mapping.m_hash = hash;
    return mapping;
}

QString RecordMapping::recordsText() const
{
    return recordOf(m_member)->text();
}

std::optional<RecordLocation> RecordMapping::recordOf(const QByteArray& member) const
{
    const qsizetype star = m_member.indexOf('*');
    const qsizetype idLength = member.size() - (m_member.size() - 1);
    const QByteArrayView shape(m_member);
    if (idLength < 0 || !member.startsWith(shape.first(star)) || !member.endsWith(shape.sliced(star + 1))) {
        return std::nullopt;
    }
    // In one allocation, because a sweep does this for every member.
    const QByteArrayView record(m_record);
    const qsizetype gap = m_record.indexOf('*');
    QByteArray name;
    name.reserve(record.size() + idLength);
    name.append(record.first(gap)).append(member.constData() + star, idLength).append(record.sliced(gap + 1));
    return m_hash ? RecordLocation{*m_hash, name} : RecordLocation{name, std::nullopt};
}

} // namespace scoreline::inline keys
