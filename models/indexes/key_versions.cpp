#include "models/indexes/key_versions.h"

#include "models/server/redis/key_slots.h"

#include <QRegularExpression>

namespace scoreline::indexes {

QByteArray versionedKey(const QByteArray& key, qint64 version)
{
    return companionKey(key, 'v' + QByteArray::number(version));
}

QByteArray keptKey(const QByteArray& key, qint64 number)
{
    return companionKey(key, "kept-" + QByteArray::number(number));
}

QByteArray rolledBackKey(const QByteArray& key, qint64 number)
{
    return companionKey(key, "rolled-back-" + QByteArray::number(number));
}

QByteArray swapMarkerKey(const QByteArray& key)
{
    return companionKey(key, "cutover");
}

QByteArray originalOf(const QByteArray& key)
{
    static const QRegularExpression derived(
        R"(\A(.+?)[:._-](v\d+|kept-\d+|rolled-back-\d+|cutover)(:\{.*\}|:\d+)?\z)",
        QRegularExpression::DotMatchesEverythingOption);
    const QRegularExpressionMatch match = derived.match(QString::fromLatin1(key));
    const QByteArray owner = match.captured(1).toLatin1();
    // `orders:v1:1234` is more likely a record than a copy of `orders`.
    const bool isDerived = match.hasMatch() && (match.capturedLength(3) == 0 ||
                                                companionKey(owner, match.captured(2).toLatin1()) == key);
    return isDerived ? owner : key;
}

} // namespace scoreline::indexes
