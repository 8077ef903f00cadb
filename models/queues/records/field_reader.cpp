#include "models/queues/records/field_reader.h"

#include "models/base/values/raw_json.h"

namespace scoreline::queues {
namespace {

constexpr qsizetype wordsBeforeFields = 2;
constexpr qint64 maxMappedFields = 1000;

} // namespace

FieldReader::FieldReader(DescribedQueue queue, qsizetype lane, const QList<QByteArray>& names)
    : m_queue(std::move(queue)), m_record(m_queue.lanes.at(lane).record),
      m_wantsPayload(names.contains("payload")), m_keyStart(m_queue.key(m_record.key))
{
    bool isDirect = true;
    for (const QByteArray& name : names) {
        const QList<QByteArray> paths = m_queue.library->fields.value(name);
        if (!paths.isEmpty()) {
            m_wanted.fields.insert(name, paths);
        }
        for (const QByteArray& path : paths) {
            m_hashRead.append(path.split('/').first());
            m_directNames.append(name);
            isDirect = isDirect && paths.size() == 1 && !path.contains('/');
        }
    }
    if (!isDirect) {
        m_directNames.clear();
        std::sort(m_hashRead.begin() + wordsBeforeFields, m_hashRead.end());
        m_hashRead.erase(std::unique(m_hashRead.begin() + wordsBeforeFields, m_hashRead.end()),
                         m_hashRead.end());
    }
}

std::optional<Command> FieldReader::readOf(const QByteArray& id) const
{
    using Kind = RecordDescription::Kind;
    if (m_record.kind == Kind::Hash && !m_wanted.fields.isEmpty()) {
        QList<QByteArray> words = m_hashRead;
        words[1] = m_keyStart + id;
        return Command(std::move(words));
    }
    if (m_record.kind == Kind::HashField) {
        Command read("HMGET", m_keyStart, m_queue.key(m_record.field, id));
        return m_wantsPayload && !m_record.payloadField.isEmpty()
                   ? read.add(m_queue.key(m_record.payloadField, id))
                   : read;
    }
    if (m_record.kind == Kind::String && m_wantsPayload) {
        return Command("GET", m_keyStart + id);
    }
    const std::optional<RecordLocation> place =
        m_queue.recordOf && m_wantsPayload ? m_queue.recordOf(id) : std::nullopt;
    if (!place || place->field) {
        return place ? std::optional(Command("HGET", place->key, *place->field)) : std::nullopt;
    }
    return m_queue.areRecordsHashes ? Command("HSCAN", place->key, 0, "COUNT", maxMappedFields)
                                    : Command("GET", place->key);
}

JobFields FieldReader::fieldsOf(const QByteArray& member, const Reply& reply) const
{
    using Kind = RecordDescription::Kind;
    if (m_record.kind == Kind::Hash) {
        return fieldsOfHash(reply);
    }
    if (m_record.kind == Kind::None) {
        return JobFields(
            JobFields::Values{{"payload", reply.size() > 0 ? jsonOfPairs(reply.at(1)) : reply.bytes}});
    }
    if (m_record.kind != Kind::HashField) {
        return {m_wanted, m_record.kind == Kind::Member ? member : reply.bytes, m_record.root};
    }
    JobFields fields(m_wanted, reply.at(0).bytes, m_record.root);
    if (!reply.at(1).isNil()) {
        fields.set("payload", reply.at(1).bytes);
    }
    return fields;
}

JobFields FieldReader::fieldsOfHash(const Reply& reply) const
{
    if (m_directNames.isEmpty()) {
        QHash<QByteArray, QByteArray> hash;
        for (qsizetype index = 0; index < reply.size(); ++index) {
            hash.insert(m_hashRead.value(wordsBeforeFields + index), reply.at(index).bytes);
        }
        return {m_wanted, hash};
    }
    JobFields::Values values;
    values.reserve(m_directNames.size());
    for (qsizetype index = 0; index < m_directNames.size(); ++index) {
        if (const QByteArray& value = reply.at(index).bytes; !value.isEmpty()) {
            values.emplaceBack(m_directNames[index], value);
        }
    }
    return JobFields(std::move(values));
}

QByteArray jsonOfPairs(const Reply& pairs)
{
    QByteArray json;
    for (qsizetype index = 0; index < pairs.size(); ++index) {
        json += index % 2 == 1 ? ":" : ",";
        appendJsonString(json, pairs.at(index).bytes);
    }
    return '{' + json.mid(1) + '}';
}

} // namespace scoreline::queues
