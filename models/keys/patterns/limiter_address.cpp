#include "models/keys/patterns/limiter_address.h"

#include "models/base/values/glob.h"

#include <array>

namespace scoreline::inline keys {

QByteArray KeyFormat::keyOf(const QByteArray& subject, qint64 windowNumber) const
{
    if (number == Number::None) {
        return head + subject + tail;
    }
    const QByteArray digits = QByteArray::number(windowNumber);
    return number == Number::BeforeSubject ? QByteArray(head + digits + middle + subject + tail)
                                           : QByteArray(head + subject + middle + digits + tail);
}

QByteArray KeyFormat::glob() const
{
    const QByteArray between =
        number == Number::BeforeSubject ? QByteArray('*' + globForLiteral(middle) + '*') : QByteArray("*");
    return globForLiteral(head) + between + globForLiteral(tail);
}

QByteArray LimiterLayout::type() const
{
    static const std::array types{QByteArrayLiteral("string"), QByteArrayLiteral("string"),
                                  QByteArrayLiteral("list"),   QByteArrayLiteral("hash"),
                                  QByteArrayLiteral("string"), QByteArrayLiteral("zset")};
    return types.at(static_cast<std::size_t>(storage));
}

} // namespace scoreline::inline keys
