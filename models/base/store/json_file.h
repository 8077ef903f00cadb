#pragma once

#include "models/base/store/json_fields.h"

namespace scoreline::inline base {

inline constexpr qint64 maxJsonFileBytes = qint64{4} * 1024 * 1024;

/// How a value is stored in a file. `version` is its "format" field; a higher one is refused.
template <typename T>
struct JsonFormat {
    int version;
    T (*read)(JsonFields& file);
    QJsonObject (*write)(const T& value);
};

/// Accepts any Unicode encoding, and refuses a field that is given twice.
Result<QJsonObject> readJsonObject(const QString& path, int newestFormat);
/// Makes the folder if need be. Refuses content that would be too large to read back.
Result<Done> writeJsonObject(const QString& path, QJsonObject content, int format);
/// "FILE, CAUSE"
Error errorInFile(const QString& path, const Error& error);

template <typename T>
Result<T> readJsonFile(const QString& path, const JsonFormat<T>& format)
{
    return readJsonObject(path, format.version).and_then([&](const QJsonObject& content) {
        JsonFields file(content);
        return file.result(format.read(file)).map_error([&](const Error& error) {
            return errorInFile(path, error);
        });
    });
}

template <typename T>
Result<Done> writeJsonFile(const QString& path, const JsonFormat<T>& format, const T& value)
{
    return writeJsonObject(path, format.write(value), format.version);
}

} // namespace scoreline::inline base
