#include "models/server/redis/client_list.h"

namespace scoreline::inline server {

QByteArray fieldOfClient(const QByteArray& line, const QByteArray& name)
{
    const qsizetype at = line.indexOf(' ' + name + '=');
    const qsizetype start = at + name.size() + 2;
    const qsizetype end = line.indexOf(' ', start);
    return at < 0 ? QByteArray() : line.mid(start, end < 0 ? -1 : end - start);
}

} // namespace scoreline::inline server
