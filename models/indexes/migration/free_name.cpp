#include "models/indexes/migration/free_name.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

namespace scoreline::indexes {

Task<QByteArray> freeName(Session& session, QByteArray key, KeyNameFunction name, qint64 first,
                          QList<QByteArray> avoided)
{
    constexpr qint64 maxNumbers = 1000;
    for (qint64 number = first; number < first + maxNumbers; ++number) {
        const QByteArray candidate = name(key, number);
        const Reply type = co_await session.client.call(Command("TYPE", candidate));
        if (type.bytes == "none" && !avoided.contains(candidate)) {
            co_return candidate;
        }
    }
    co_return fail(ErrorKind::Conflict,
                   tr("%1 has %2 earlier copies.").arg(previewText(key), countText(maxNumbers)),
                   tr("Delete those that are no longer needed."));
}

} // namespace scoreline::indexes
