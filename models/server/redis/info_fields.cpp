#include "models/server/redis/info_fields.h"

#include <QList>

namespace scoreline::inline server {

InfoFields infoFieldsOf(const QByteArray& text)
{
    InfoFields fields;
    for (const QByteArray& line : text.split('\n')) {
        if (const qsizetype colon = line.indexOf(':'); colon > 0) {
            fields.insert(line.left(colon), line.mid(colon + 1).trimmed());
        }
    }
    return fields;
}

} // namespace scoreline::inline server
