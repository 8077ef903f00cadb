#include "models/history/history_csv.h"

#include "models/base/values/time_text.h"
#include "models/keys/import_export/member_lines.h"

namespace scoreline::history {

QByteArray historyCsvHeader(std::span<const Measure> measures)
{
    QByteArray header = "key,time,until";
    for (const Measure measure : measures) {
        header += QStringLiteral(",%1,%1_low").arg(measureName(measure)).toLatin1();
    }
    return header + ",bytes_estimated,key_hex\n";
}

QByteArray historyCsvLines(const QByteArray& key, const QList<Period>& periods,
                           std::span<const Measure> measures)
{
    const QByteArray label = '"' + memberLabel(key).replace('"', "\"\"") + '"';
    QByteArray lines;
    for (const Period& period : periods) {
        lines += label + ',' + isoText(period.first).toLatin1() + ',' + isoText(period.last).toLatin1();
        for (const Measure measure : measures) {
            const std::optional<Extremes>& value = period[measure];
            lines += value ? ',' + QByteArray::number(value->high) + ',' + QByteArray::number(value->low)
                           : QByteArray(",,");
        }
        lines += (period.bytesAreEstimate ? ",true,0x" : ",false,0x") + key.toHex() + '\n';
    }
    return lines;
}

} // namespace scoreline::history
