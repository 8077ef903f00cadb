#include "models/base/store/list_file.h"

#include "models/base/store/json_file.h"
#include "models/base/store/repeated_field.h"

namespace scoreline::inline base {

Result<QJsonObject> readListFile(const QString& path, int newestFormat, const QString& list)
{
    return readJsonFile(path, newestFormat).and_then([&](const QJsonObject& content) -> Result<QJsonObject> {
        if (const Result<Done> unique = refuseRepeatedFields(path); !unique) {
            return fail(unique.error());
        }
        if (!content.value(list).isArray()) {
            return errorInFile(path, u'"' + list + u'"',
                               Error(ErrorKind::BadInput, tr("It must be a list of %1.").arg(list)));
        }
        return content;
    });
}

} // namespace scoreline::inline base
