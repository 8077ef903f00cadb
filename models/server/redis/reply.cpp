#include "models/server/redis/reply.h"

#include "models/base/values/score.h"

namespace scoreline::inline server {

const Reply& Reply::at(qsizetype index) const
{
    static const Reply nil;
    return index >= 0 && index < size() ? items[static_cast<std::size_t>(index)] : nil;
}

const Reply& Reply::field(QByteArrayView name) const
{
    qsizetype index = 0;
    while (index < size() && at(index).bytes != name) {
        index += 2;
    }
    return at(index + 1);
}

std::optional<double> Reply::score() const
{
    return parseScore(bytes);
}

qint64 Reply::byteCount() const
{
    qint64 count = bytes.size();
    for (const Reply& item : items) {
        count += item.byteCount();
    }
    return count;
}

QList<Member> membersOf(const Reply& reply)
{
    QList<Member> members;
    members.reserve(reply.size() / 2);
    for (qsizetype index = 0; index + 1 < reply.size(); index += 2) {
        members.append({reply.at(index).bytes, reply.at(index + 1).score().value_or(0)});
    }
    return members;
}

} // namespace scoreline::inline server
