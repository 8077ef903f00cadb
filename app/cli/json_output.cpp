#include "app/cli/json_output.h"

#include "app/cli/output.h"

#include <QJsonDocument>

#include <utility>

namespace scoreline::app {

QString jsonText(const QJsonObject& object)
{
    QString safe;
    for (const QChar character : QString::fromUtf8(QJsonDocument(object).toJson())) {
        // JSON allows these raw, but a terminal would act on them.
        const bool risky = character.unicode() >= 0x7F && (character.category() == QChar::Other_Control ||
                                                           character.category() == QChar::Other_Format);
        safe += risky ? QString::asprintf("\\u%04x", character.unicode()) : QString(character);
    }
    return safe;
}

JsonListPrinter::JsonListPrinter(const QString& name) : m_opening("{\n    \"" + name + "\": [") {}

void JsonListPrinter::add(const QJsonObject& entry)
{
    const QString lead = std::exchange(m_hasEntries, true) ? QStringLiteral(",") : m_opening;
    print(lead + jsonText(entry).trimmed().prepend(u'\n').replace(u'\n', "\n        "));
}

void JsonListPrinter::finish()
{
    print((m_hasEntries ? QString() : m_opening) + "\n    ]\n}\n");
}

} // namespace scoreline::app
