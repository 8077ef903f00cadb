#include "models/server/programs/password_masking.h"

#include "models/server/redis/command_secrets.h"

#include <QRegularExpression>

namespace scoreline::inline server {

QString withPasswordsMasked(QString text)
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    // Each pattern matches only the secret. In a URL it extends to the last @, as it is rarely encoded.
    static const QList<QRegularExpression> secrets{
        QRegularExpression(R"(://[^\s:/]*:\K(?!\d+/)\S+(?=@))"), QRegularExpression(R"(://\K[^\s:/@]+(?=@))"),
        QRegularExpression(R"(\w:\K[^\s/]\S*(?=@(?:tcp|unix)\())"),
        QRegularExpression(
            R"((?:pass(?:word|wd|phrase)?|pwd|secret|token|auth|(?:api|access|secret)[_-]?key))"
            R"((?:=|["']\s*(?::|=>)\s*)\K(?:"(?:[^"\\]|\\.)*+"|'[^']*'|[^\s&;,]+))",
            anyCase),
        QRegularExpression(R"((?:\bpassword: |--password |\bBearer |Authorization: Basic )\K\S+)", anyCase)};
    for (const QRegularExpression& secret : secrets) {
        text.replace(secret, redactedText);
    }
    return text;
}

} // namespace scoreline::inline server
