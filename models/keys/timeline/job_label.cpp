#include "models/keys/timeline/job_label.h"

#include "models/base/values/bytes.h"
#include "models/base/values/score.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace scoreline::inline keys {
namespace {

/// Kept small, because labels are made while painting.
constexpr qsizetype maxParsedBytes = qsizetype{32} * 1024;
constexpr qsizetype maxClassLength = 60;
constexpr qsizetype maxFullIdLength = 16;
constexpr qsizetype shortIdLength = 8;

QString firstField(const QJsonObject& job, std::initializer_list<const char*> names)
{
    for (const char* name : names) {
        const QJsonValue value = job.value(QLatin1StringView(name));
        QString text = value.isDouble() ? QString::fromLatin1(scoreText(value.toDouble())) : value.toString();
        if (!text.isEmpty()) {
            return text;
        }
    }
    return {};
}

} // namespace

std::optional<QString> jsonJobLabel(const QByteArray& member)
{
    if (!member.startsWith('{') || member.size() > maxParsedBytes) {
        return std::nullopt;
    }
    const QJsonObject job = QJsonDocument::fromJson(member).object();
    // Active Job wraps every class in the same adapter.
    const QString kind =
        firstField(job, {"wrapped", "displayName", "class", "task", "actor_name", "name", "type", "job"});
    const QString id = firstField(job, {"jid", "uuid", "id", "job_id", "message_id"});
    const QString label =
        kind.left(maxClassLength) + u' ' + (id.size() > maxFullIdLength ? id.left(shortIdLength) : id);
    if (label == " ") {
        return std::nullopt;
    }
    // The label is only displayed, so the backslashes of a PHP class are not escaped.
    return displayText(label.trimmed().toUtf8()).replace("\\\\", "\\");
}

} // namespace scoreline::inline keys
