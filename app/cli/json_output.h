#pragma once

#include <QJsonObject>

namespace scoreline::app {

/// Indented, and safe to show on a terminal.
QString jsonText(const QJsonObject& object);

/// Prints an object with one list, an entry at a time, so that a run without end holds none of them.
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
