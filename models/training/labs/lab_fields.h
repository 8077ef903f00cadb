#pragma once

#include "models/training/labs/lab.h"

#include <QJsonObject>
#include <QSet>

namespace scoreline::training {

/// State shared by all LabFields of one lab file.
struct LabParseState {
    struct LocatedError {
        QString location;
        Error error;
    };

    Lab lab;
    /// The placeholder names that are valid at this point of the file.
    QSet<QByteArray> names{"i", "now", "written"};
    bool usesLua = false;
    /// Later errors are dropped.
    std::optional<LocatedError> firstError;
};

/// Reads the fields of one JSON object in a lab file. An error is recorded with its location, and reading
/// continues with an empty value.
class LabFields {
public:
    LabFields(LabParseState& parseState, QString location, const QJsonValue& object);

    [[nodiscard]] bool has(const QString& name) const { return m_object.contains(name); }
    void require(const QStringList& names);
    QJsonValue take(const QString& name);
    /// A string or a number, as one line without control characters.
    QString text(const QString& name);
    /// One string, or a list of strings.
    QStringList texts(const QString& name, qsizetype maximum);
    /// A string in which a word's leading `~` becomes the prefix. Its `${…}` names must be known.
    std::optional<QByteArray> value(const QString& name);
    /// A value that must be among the lab's keys.
    QByteArray key(const QString& name);
    /// The first choice if the field is left out.
    qsizetype choice(const QString& name, const QStringList& choices);
    bool flag(const QString& name);
    QList<QJsonValue> list(const QString& name, qsizetype maximum);
    /// With `isGuarded`, commands that a lab may not send are errors.
    QList<ByteStrings> commands(const QString& name, bool isGuarded = true);
    /// A reader for a nested object.
    [[nodiscard]] LabFields nested(const QString& location, const QJsonValue& object) const;

    void report(const QString& name, const QString& cause, const QString& remedy = {});
    /// Reports every field that was never read, so that a misspelt name does not pass unnoticed.
    void finish();

    [[nodiscard]] LabParseState& parseState() const { return *m_parseState; }

private:
    QString textOf(const QString& name, const QJsonValue& value);
    QByteArray withPrefix(const QString& name, const QByteArray& word);

    LabParseState* m_parseState;
    QString m_location;
    QJsonObject m_object;
    QStringList m_knownFields;
};

} // namespace scoreline::training
