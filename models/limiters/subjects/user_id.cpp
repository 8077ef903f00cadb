#include "models/limiters/subjects/user_id.h"

#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"
#include "models/limiters/kinds/limiter_names.h"

#include <QHostAddress>

namespace scoreline::limiters {
namespace {

bool isDigitByte(char byte)
{
    return byte >= '0' && byte <= '9';
}

bool isWordByte(char byte)
{
    return std::isalnum(static_cast<uchar>(byte)) != 0 || static_cast<uchar>(byte) >= 0x80;
}

/// Null unless it is an IPv6 address that stands for no IPv4 one.
QHostAddress ipv6Of(const QByteArray& text)
{
    const QHostAddress address(text.count(':') >= 2 ? QString::fromLatin1(text) : QString());
    bool isIpv4 = false;
    address.toIPv4Address(&isIpv4);
    return isIpv4 ? QHostAddress() : address;
}

/// express-rate-limit counts an IPv6 address with its whole subnet.
bool coversAddress(const QByteArray& subject, const QByteArray& id)
{
    const QHostAddress address = ipv6Of(id);
    return !address.isNull() && address.isInSubnet(QHostAddress::parseSubnet(QString::fromLatin1(subject)));
}

} // namespace

Result<QByteArray> parseUserId(const QByteArray& typed)
{
    const QByteArray id = typed.trimmed();
    if (id.isEmpty() || id.size() > maxUserIdBytes) {
        return fail(ErrorKind::BadInput,
                    id.isEmpty() ? tr("The id is empty.")
                                 : tr("The id is longer than %1 bytes.").arg(countText(maxUserIdBytes)),
                    tr("Give a user's id or address, as it appears in the limiters' keys."));
    }
    return id;
}

QByteArray globForUser(const QByteArray& id)
{
    const QHostAddress address = ipv6Of(id);
    const QByteArray part =
        address.isNull() ? id : QByteArray(address.toString().toLatin1().split(':').first() + ':');
    QByteArray glob = "*";
    for (const char byte : part) {
        const QByteArray letter(1, byte);
        glob += letter.toLower() != letter.toUpper()
                    ? QByteArray('[' + letter.toLower() + letter.toUpper() + ']')
                    : globForLiteral(letter);
    }
    return glob + '*';
}

bool mentionsUser(const QByteArray& key, const QByteArray& id)
{
    const QByteArray name = key.toLower();
    const QByteArray word = id.toLower();
    for (qsizetype at = name.indexOf(word); at >= 0; at = name.indexOf(word, at + 1)) {
        const char before = at > 0 ? name[at - 1] : ':';
        const char after = at + id.size() < name.size() ? name[at + id.size()] : ':';
        const bool isInAddress = isDigitByte(id.front()) && (before == '.' || after == '.');
        if (!isWordByte(before) && !isWordByte(after) && !isInAddress) {
            return true;
        }
    }
    return id.contains(':') && coversAddress(parseLimiterKey(key).address.subject, id);
}

bool isSubjectOfUser(const QByteArray& head, const QByteArray& subject, const QByteArray& id)
{
    if (subject == id || subject == "::ffff:" + id || coversAddress(subject, id)) {
        return true;
    }
    if (id.size() > subject.size()) {
        return QByteArray(':' + head + subject).endsWith(':' + id);
    }
    // After a colon, a number is more likely another id than a part of an endpoint.
    const QByteArray rest = subject.sliced(id.size());
    return subject.startsWith(id) && ipv6Of(subject).isNull() &&
           (rest.startsWith('/') || rest.startsWith(":/") ||
            (rest.startsWith(':') && std::ranges::none_of(rest, isDigitByte)));
}

} // namespace scoreline::limiters
