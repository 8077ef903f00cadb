#include "models/store/list_file.h"

#include "models/store/json_file.h"
#include "models/store/repeated_field.h"

namespace scoreline {

Result<QJsonObject> readListFile(const QString& path, int newestFormat, const QString& list)
{
    return readJsonFile(path, newestFormat).and_then([&](const QJsonObject& content) -> Result<QJsonObject> {
        if (const Result<Done> unique = refuseRepeatedFields(path); !unique) {
            return fail(unique.error());
        }
        if (!content.value(list).isArray()) {
            return faultInFile(path, u'"' + list + u'"',
                               Error(ErrorKind::BadInput, tr("It must be a list of %1.").arg(list)));
        }
        return content;
    });
}

} // namespace scoreline
