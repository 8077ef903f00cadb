#include "app/options/arguments.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/time_parsing.h"

namespace scoreline::app {

QByteArray Arguments::bytes(const QString& name) const
{
    return unescapeBytes(raw(name));
}

QList<QByteArray> Arguments::allBytes(const QString& name) const
{
    QList<QByteArray> values = m_values.value(name);
    std::transform(values.begin(), values.end(), values.begin(), unescapeBytes);
    return values;
}

Result<qint64> Arguments::number(const QString& name, qint64 fallback) const
{
    return parsed(name, parseInteger).map([&](std::optional<qint64> given) {
        return given.value_or(fallback);
    });
}

Result<Moment> Arguments::moment(const QString& name, const Moment& fallback) const
{
    return parsed(name, parseMoment).map([&](const std::optional<Moment>& given) {
        return given.value_or(fallback);
    });
}

} // namespace scoreline::app
