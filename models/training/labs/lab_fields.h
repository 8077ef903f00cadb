#pragma once

#include "models/training/labs/lab.h"

#include <QJsonObject>
#include <QSet>

namespace scoreline::training {

/// What the readers of one lab file share.
struct LabReading {
    struct Fault {
        QString place;
        Error error;
    };

    Lab lab;
    /// What `${…}` may name at this point of the file.
    QSet<QByteArray> names{"i", "now", "written"};
    bool holdsLua = false;
    /// The first one.
    std::optional<Fault> fault;
};

/// Reads the fields of one object of a lab file. A fault is noted with its place, and reading goes on with
/// an empty value.
class LabFields {
public:
    LabFields(LabReading& reading, QString place, const QJsonValue& object);

    [[nodiscard]] bool has(const QString& name) const { return m_object.contains(name); }
    void require(const QStringList& names);
    QJsonValue take(const QString& name);
    /// A text or a number, as one line without control characters.
    QString text(const QString& name);
    /// One text, or a list of them.
    QStringList texts(const QString& name, qsizetype most);
    /// A text in which `~` at the start of a word is the prefix, and whose `${…}` must be known.
    std::optional<QByteArray> value(const QString& name);
    /// A value that must be among the lab's keys.
    QByteArray key(const QString& name);
    /// The first choice if the field is left out.
    qsizetype choice(const QString& name, const QStringList& choices);
    bool flag(const QString& name);
    QList<QJsonValue> list(const QString& name, qsizetype most);
    /// `isGuarded` refuses what a lab may not send.
    QList<Words> commands(const QString& name, bool isGuarded = true);
    /// The reader of an object inside this one.
    [[nodiscard]] LabFields inside(const QString& place, const QJsonValue& object) const;

    void report(const QString& name, const QString& cause, const QString& remedy = {});
    /// A field that was never asked for is a fault too: a misspelt one must not pass unnoticed.
    void finish();

    [[nodiscard]] LabReading& reading() const { return *m_reading; }

private:
    QString textOf(const QString& name, const QJsonValue& value);
    QByteArray withPrefix(const QString& name, const QByteArray& word);

    LabReading* m_reading;
    QString m_place;
    QJsonObject m_object;
    QStringList m_asked;
};

} // namespace scoreline::training
