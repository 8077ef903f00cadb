#pragma once

#include "models/base/store/json_fields.h"
#include "models/training/labs/lab.h"

#include <QSet>

namespace scoreline::training {

inline constexpr qsizetype maxLabListItems = 30;

/// State shared by all LabFields of one lab file.
struct LabParseState {

    Lab lab;
    /// The placeholder names that are valid at this point of the file.
    QSet<QByteArray> names{"i", "now", "written", "expired"};
    bool usesLua = false;
    int format = 0;
};

/// Adds the kinds of field that only a lab file has.
class LabFields : public JsonFields {
public:
    LabFields(LabParseState& parseState, const JsonFields& fields)
        : JsonFields(fields), m_parseState(&parseState)
    {
    }
    /// A string or a number, as one line without control characters.
    QString line(const QString& name);
    /// One string, or a list of strings.
    QStringList lines(const QString& name, qsizetype maximum);
    /// A string in which a word's leading `~` becomes the prefix. Its `${…}` names must be known.
    std::optional<QByteArray> value(const QString& name);
    /// Text with a lab's markup. In its code, a word's leading `~` becomes the prefix.
    [[nodiscard]] QString withKeysInCode(const QString& text) const;
    /// Such a text, which may also quote results.
    QString remark(const QString& name);
    /// Lowercase letters, digits, hyphens and underscores.
    QString identifier(const QString& name);
    /// A value that must be among the lab's keys.
    QByteArray key(const QString& name);
    /// The first choice if the field is left out.
    qsizetype choice(const QString& name, const QStringList& choices);

    /// With `isGuarded`, commands that a lab may not send are errors.
    QList<ByteStrings> commands(const QString& name, bool isGuarded = true);
    /// A reader for a nested object.
    [[nodiscard]] LabFields inner(const QString& location, const QJsonValue& entry) const
    {
        return {*m_parseState, nested(location, entry)};
    }

    [[nodiscard]] LabParseState& parseState() const { return *m_parseState; }

private:
    QString textOf(const QString& name, const QJsonValue& value);
    QByteArray withPrefix(const QString& name, const QByteArray& word);

    LabParseState* m_parseState;
};

} // namespace scoreline::training
