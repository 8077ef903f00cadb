#include "models/keys/import_export/score_column.h"

#include "models/base/values/score.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace scoreline::inline keys {
namespace {

/// A double stores every integer of this many digits exactly.
constexpr qsizetype exactDigits = 15;

bool isDigit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/// The cell normalised for parseScore(), for each decimal separator with which it is valid.
struct Spellings {
    std::optional<QByteArray> withPoint;
    std::optional<QByteArray> withComma;
};

QRegularExpression numberPattern(const QString& decimalMark, const QString& groupMark)
{
    // Groups of three, or of two before the last as in India.
    return QRegularExpression(
        QStringLiteral(
            R"(^([+-]?) ?(\d*|[1-9]\d{0,2}([%2 '_])(?:(?:\d{3}\3)*|(?:\d\d\3)+)\d{3})(?:[%1](\d*))?([eE][+-]?\d+)?$)")
            .arg(decimalMark, groupMark));
}

std::optional<QByteArray> spelling(const QString& text, const QRegularExpression& pattern)
{
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch()) {
        return std::nullopt;
    }
    QString whole = match.captured(2);
    whole.removeIf([](QChar character) { return !character.isDigit(); });
    const QString fraction = match.capturedLength(4) > 0 ? u'.' + match.captured(4) : QString();
    return (match.captured(1) + whole + fraction + match.captured(5)).toLatin1();
}

Spellings spellingsOf(const QByteArray& cell)
{
    if (std::ranges::all_of(cell, isDigit)) {
        return {cell, cell};
    }
    static const QRegularExpression point = numberPattern(".", ",");
    static const QRegularExpression comma = numberPattern(",", ".");
    QString text = QString::fromUtf8(cell).simplified();
    text.replace(u'−', u'-').replace(u'–', u'-').replace(u'’', u'\'').replace(u'∞', QStringLiteral("inf"));
    // The apostrophe keeps a cell as text in a spreadsheet.
    if (text.startsWith(u'\'')) {
        text.remove(0, 1);
    }
    if (text.contains("inf", Qt::CaseInsensitive)) {
        return {text.toUtf8(), text.toUtf8()};
    }
    return {spelling(text, point), spelling(text, comma)};
}

/// True for 1.7988E+12, which shows 5 of its 13 digits. Programs write a lowercase `e`, and Scoreline writes
/// exponents only from 1e21 on.
bool looksRounded(const QByteArray& number, double score)
{
    const qsizetype mark = number.toLower().indexOf("e+");
    if (mark < 0 || (number[mark] == 'e' && (std::abs(score) < 1e11 || std::abs(score) >= 1e21))) {
        return false;
    }
    const auto digits = std::ranges::count_if(number.first(mark), isDigit);
    return digits <= exactDigits && std::abs(score) >= std::pow(10.0, static_cast<double>(digits));
}

bool losesDigits(const QByteArray& number, double score)
{
    if (number.size() <= exactDigits) {
        return false;
    }
    static const QRegularExpression integer(R"(^[+-]?0*([1-9]\d*)(?:\.0*)?$)");
    const QRegularExpressionMatch match = integer.match(QString::fromLatin1(number));
    return match.hasMatch() && match.captured(1) != QString::number(std::abs(score), 'f', 0);
}

} // namespace

void ScoreColumn::note(const FileRow& row)
{
    if (row.kind == FileRow::Kind::Score) {
        const Spellings spellings = spellingsOf(row.value);
        m_showsPoint = m_showsPoint || (spellings.withPoint && !spellings.withComma);
        m_showsComma = m_showsComma || (spellings.withComma && !spellings.withPoint);
    }
}

Result<QByteArray> ScoreColumn::plainSpelling(const FileRow& row, const FileTraits& form) const
{
    if (row.kind == FileRow::Kind::ExactScore) {
        return row.value;
    }
    const auto [withPoint, withComma] = spellingsOf(row.value);
    if (!withPoint || !withComma || withPoint == withComma) {
        return withPoint.value_or(withComma.value_or(QByteArray()));
    }
    if (m_showsPoint != m_showsComma) {
        return m_showsPoint ? *withPoint : *withComma;
    }
    if (form.pointIsDecimal && !m_showsComma && !row.value.contains(',')) {
        return *withPoint;
    }
    return valueError(row,
                      tr("The score %1 is ambiguous: its separator could mark decimals or thousands, and the "
                         "other rows do not show which."),
                      tr("Write thousands without a separator, or add a zero to the decimals."));
}

Result<double> ScoreColumn::read(const FileRow& row, const FileTraits& form) const
{
    return plainSpelling(row, form).and_then([&](const QByteArray& number) -> Result<double> {
        const std::optional<double> score = parseScore(number);
        if (!score) {
            return valueError(row, tr("The score %1 is not a number that Redis can store."),
                              tr("Write a number, inf or -inf. A date belongs in a column named time."));
        }
        if (row.kind == FileRow::Kind::Score && looksRounded(number, *score)) {
            return valueError(row, tr("The score %1 looks rounded by a spreadsheet."),
                              tr("Format the column as a number with all its digits, and save it again."));
        }
        if (losesDigits(number, *score)) {
            return valueError(row, tr("The score %1 has more digits than a score can hold."),
                              tr("Redis would store %1. Write that, if it is close enough.")
                                  .arg(QString::fromLatin1(scoreText(*score))));
        }
        return *score;
    });
}

QStringList ScoreColumn::notes() const
{
    return m_showsComma ? QStringList{tr("Scores were read with decimal commas.")} : QStringList();
}

} // namespace scoreline::inline keys
