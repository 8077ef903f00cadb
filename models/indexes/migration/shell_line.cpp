#include "models/indexes/migration/shell_line.h"

#include "models/base/values/bytes.h"
#include "models/keys/console/shell_words.h"
#include "models/server/profiles/endpoint_text.h"

#include <QRegularExpression>

namespace scoreline::indexes {

QString argumentFor(const QByteArray& bytes)
{
    return bytes.startsWith('-') ? "\\x2d" + displayText(bytes.mid(1)) : displayText(bytes);
}

QStringList recordOptions(const RecordMapping& mapping, const std::optional<QByteArray>& scoreField)
{
    QStringList words;
    if (mapping.memberPattern() != "*") {
        words << "--member" << argumentFor(mapping.memberPattern());
    }
    words << "--record" << argumentFor(mapping.recordPattern());
    if (mapping.hash()) {
        words << "--record-hash" << argumentFor(*mapping.hash());
    }
    if (scoreField) {
        words << "--score-field" << argumentFor(*scoreField);
    }
    return words;
}

QString shellJoin(const QStringList& words)
{
    static const QRegularExpression harmless(R"(\A[A-Za-z0-9_:.,/@+=-]+\z)");
    QStringList quoted;
    for (const QString& word : words) {
        quoted.append(word.contains(harmless) ? word : shellQuoted(word));
    }
    return quoted.join(u' ');
}

QString shellLine(const Session& session, const QStringList& words)
{
    const Endpoint& endpoint = session.client.endpoint();
    QStringList line = QStringList{"scoreline-cli"} + words;
    line << optionsFor(endpoint);
    if (!session.client.login().password.isEmpty()) {
        line << "--askpass";
    }
    for (const QByteArray& glob : session.client.policy().scope) {
        line << "--scope" << argumentFor(glob);
    }
    return shellJoin(line);
}

} // namespace scoreline::indexes
