#include "models/queues/records/job_fields.h"

#include "models/base/values/raw_json.h"
#include "models/base/values/score.h"
#include "models/keys/patterns/unit_guess.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTimeZone>

#include <protozero/pbf_reader.hpp>

#include <map>

namespace scoreline::queues {
namespace {

QByteArray arrayElement(const QByteArray& json, qsizetype index)
{
    const QJsonValue element = QJsonDocument::fromJson(json).array().at(index);
    return element.isObject() ? QJsonDocument(element.toObject()).toJson(QJsonDocument::Compact)
                              : element.toString().toUtf8();
}

/// Follows paths, and parses each JSON object on the way only once.
class PathReader {
public:
    /// `location` names `value` among the values that this reader is given.
    QByteArray follow(QByteArray value, QByteArray location, const QList<QByteArray>& steps, bool keepsQuotes)
    {
        for (const QByteArray& step : steps) {
            bool isIndex = false;
            const int index = step.toInt(&isIndex);
            if (step.isEmpty() || value.isEmpty()) {
                continue;
            }
            if (step.startsWith('#')) {
                value = protobufField(value, step.sliced(1).toUInt()).value(0);
            } else if (isIndex) {
                value = arrayElement(value, index);
            } else {
                const RawJson& object = m_objects.try_emplace(location, value).first->second;
                value = keepsQuotes && &step == &steps.last() ? object.raw(step) : object.text(step);
            }
            location += '/' + step;
        }
        return value;
    }

private:
    std::map<QByteArray, RawJson> m_objects;
};

template <typename Follow>
JobFields::Values readPaths(const LibraryDescription& library, Follow follow)
{
    JobFields::Values values;
    for (const auto [name, paths] : library.fields.asKeyValueRange()) {
        for (const QByteArray& path : paths) {
            if (const QByteArray value = follow(path, name == "payload"); !value.isEmpty()) {
                values.emplaceBack(name, value);
                break;
            }
        }
    }
    return values;
}

} // namespace

JobFields::JobFields(const LibraryDescription& library, const QByteArray& stored, const QByteArray& root)
{
    PathReader reader;
    const QByteArray job = reader.follow(stored, {}, {root}, false);
    m_values = readPaths(library, [&](const QByteArray& path, bool keepsQuotes) {
        const bool isInRoot = !root.isEmpty() && !path.startsWith('/');
        return reader.follow(isInRoot ? job : stored, isInRoot ? '/' + root : QByteArray(), path.split('/'),
                             keepsQuotes);
    });
}

JobFields::JobFields(const LibraryDescription& library, const QHash<QByteArray, QByteArray>& hash)
{
    PathReader reader;
    m_values = readPaths(library, [&](const QByteArray& path, bool keepsQuotes) {
        const QList<QByteArray> steps = path.split('/');
        return reader.follow(hash.value(steps.first()), steps.first(), steps.sliced(1), keepsQuotes);
    });
}

QByteArray JobFields::text(QByteArrayView name) const
{
    const auto found =
        std::ranges::find_if(m_values, [name](const auto& value) { return value.first == name; });
    return found != m_values.end() ? found->second : QByteArray();
}

QByteArray JobFields::error() const
{
    return has("error_type") ? text("error_type") + ": " + text("error") : text("error");
}

std::optional<double> JobFields::number(QByteArrayView name) const
{
    return parseScore(text(name));
}

std::optional<double> JobFields::time(QByteArrayView name) const
{
    return millisecondsIn(text(name));
}

QList<QByteArray> protobufField(const QByteArray& message, quint32 number)
{
    QList<QByteArray> values;
    try {
        protozero::pbf_reader reader(message.constData(), static_cast<std::size_t>(message.size()));
        while (reader.next(number)) {
            if (reader.wire_type() == protozero::pbf_wire_type::varint) {
                values.append(QByteArray::number(reader.get_int64()));
            } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
                values.append(QByteArray::fromStdString(reader.get_string()));
            } else {
                reader.skip();
            }
        }
    } catch (const protozero::exception&) {
        return {};
    }
    return values;
}

std::optional<double> millisecondsIn(const QByteArray& text)
{
    if (const std::optional<double> number = parseScore(text)) {
        const ScoreCodec codec(unitBySize(*number));
        return codec.isTime() ? std::optional(*number * (1000 / codec.unitsPerSecond())) : std::nullopt;
    }
    QDateTime time = QDateTime::fromString(QString::fromLatin1(text.left(40)), Qt::ISODateWithMs);
    if (time.timeSpec() == Qt::LocalTime) {
        time = QDateTime(time.date(), time.time(), QTimeZone::utc());
    }
    return time.isValid() ? std::optional(static_cast<double>(time.toMSecsSinceEpoch())) : std::nullopt;
}

} // namespace scoreline::queues
