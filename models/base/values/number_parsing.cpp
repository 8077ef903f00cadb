#include "models/base/values/number_parsing.h"

#include "models/base/values/ambiguity.h"
#include "models/base/values/bytes.h"

#include <QRegularExpression>

namespace scoreline::inline base {

Result<qint64> parseInteger(const QString& text)
{
    static const QRegularExpression grouped(R"(\A[+-]?[1-9]\d{0,2}([,_' ])\d{3}(?:\1\d{3})*\z)");
    static const QRegularExpression unclearMark(R"(\A[+-]?(?:\d+,\d+|[1-9]\d{0,2}\.\d{3})\z)");
    QString digits = text.simplified();
    if (const QRegularExpressionMatch groups = grouped.match(digits); groups.hasMatch()) {
        digits.remove(groups.captured(1));
    }
    bool isNumber = false;
    const qint64 number = digits.toLongLong(&isNumber);
    if (isNumber) {
        return number;
    }
    const QString remedy = tr("Give a whole number, such as 5 or 10,000.");
    if (digits.contains(unclearMark)) {
        return failAsAmbiguous(
            text, tr("its comma or point could be a decimal mark or a thousands separator."), remedy);
    }
    return fail(ErrorKind::BadInput, tr("\"%1\" is not a whole number.").arg(previewText(text.toUtf8(), 40)),
                remedy);
}

Result<QString> withoutGroupingCommas(const QString& number)
{
    // The comma is not a decimal mark in ",000", or before a second comma or a point.
    static const QRegularExpression grouped(
        R"(\A[+-]?[1-9]\d{0,2}(?:,000|,\d{3}\.\d+|(?:,\d{3}){2,6}(?:\.\d+)?)\z)");
    static const QRegularExpression oneComma(R"(\A[+-]?\d{1,30},\d{1,30}\z)");
    if (number.contains(grouped)) {
        return QString(number).remove(u',');
    }
    if (number.contains(oneComma)) {
        return failAsAmbiguous(
            number, tr("its comma could be a decimal mark or a thousands separator."),
            tr("Write %1 or %2.").arg(QString(number).replace(u',', u'.'), QString(number).remove(u',')));
    }
    return number;
}

} // namespace scoreline::inline base
