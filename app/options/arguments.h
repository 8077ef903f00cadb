#pragma once

#include "models/base/error.h"
#include "models/base/values/time.h"

#include <QHash>

namespace scoreline::app {

/// What was given on the command line, by parameter name: `KEY`, `--count`.
class Arguments {
public:
    void set(const QString& name, const QList<QByteArray>& values) { m_values.insert(name, values); }
    void remove(const QString& name) { m_values.remove(name); }

    [[nodiscard]] bool has(const QString& name) const { return m_values.contains(name); }
    /// Exactly as typed.
    [[nodiscard]] QByteArray raw(const QString& name) const { return m_values.value(name).value(0); }
    [[nodiscard]] QList<QByteArray> allRaw(const QString& name) const { return m_values.value(name); }
    [[nodiscard]] QString text(const QString& name) const { return QString::fromUtf8(raw(name)); }
    [[nodiscard]] QStringList allText(const QString& name) const
    {
        return mapped(allRaw(name), [](const QByteArray& word) { return QString::fromUtf8(word); });
    }
    /// With `\xNN` escapes decoded.
    [[nodiscard]] QByteArray bytes(const QString& name) const;
    [[nodiscard]] QList<QByteArray> allBytes(const QString& name) const;

    /// nullopt if the parameter was not given. An error names the parameter.
    template <typename T>
    Result<std::optional<T>> parsed(const QString& name, Result<T> (*parse)(const QString&)) const
    {
        if (!has(name)) {
            return std::optional<T>();
        }
        const Result<T> value = parse(text(name));
        if (!value) {
            return fail(value.error().kind, name + ": " + value.error().cause, value.error().remedy);
        }
        return std::optional<T>(*value);
    }

    [[nodiscard]] Result<qint64> number(const QString& name, qint64 fallback) const;
    [[nodiscard]] Result<Moment> moment(const QString& name, const Moment& fallback) const;

private:
    QHash<QString, QList<QByteArray>> m_values;
};

} // namespace scoreline::app
