#pragma once

#include <QJsonObject>

namespace scoreline::app {

/// Indented, and safe to show on a terminal.
QString jsonText(const QJsonObject& object);

/// Streams a JSON object that has one array, entry by entry, so that an endless run buffers nothing.
/// Nothing is printed before the first entry, so an early error can still be the whole output.
class JsonListPrinter {
public:
    explicit JsonListPrinter(const QString& name);

    void add(const QJsonObject& entry);
    void finish();

private:
    QString m_opening;
    bool m_hasEntries = false;
};

} // namespace scoreline::app
