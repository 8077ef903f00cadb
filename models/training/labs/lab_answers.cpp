#include "models/training/labs/lab_answers.h"

#include "models/base/values/score.h"

#include <QRegularExpression>

namespace scoreline::training {
namespace {

using Words = QList<QByteArray>;

Words wordsIn(QByteArray text)
{
    for (const char separator : {',', '"'}) {
        text.replace(separator, ' ');
    }
    return text.simplified().split(' ');
}

bool isSameWord(const QByteArray& one, const QByteArray& other)
{
    return one == other || (parseScore(one) && parseScore(one) == parseScore(other));
}

std::optional<double> valueOfNumberWord(const QByteArray& word)
{
    static const Words units =
        wordsIn("zero one two three four five six seven eight nine ten eleven twelve thirteen "
                "fourteen fifteen sixteen seventeen eighteen nineteen");
    static const Words tens = wordsIn("twenty thirty forty fifty sixty seventy eighty ninety");
    static const Words times = wordsIn("none once twice");
    if (tens.contains(word)) {
        return 20 + 10 * tens.indexOf(word);
    }
    const qsizetype value = std::max(units.indexOf(word), times.indexOf(word));
    return value >= 0 ? std::optional<double>(value) : std::nullopt;
}

/// nullopt unless the text has exactly one number, in digits or in words, and does not negate it.
std::optional<double> onlyNumberIn(QString text)
{
    static const QRegularExpression thousands(R"((?<=\d)[, ](?=\d{3}\b))");
    static const QRegularExpression hyphen("(?<=[a-z])-(?=[a-z])");
    static const QRegularExpression unit(R"((?<=\d)(?=(ms|s)\b))");
    QList<double> numbers;
    double sign = 1;
    bool isInWords = false;
    for (const QByteArray& word :
         wordsIn(text.remove(thousands).replace(hyphen, " ").replace(unit, " ").toUtf8())) {
        const std::optional<double> spelt = valueOfNumberWord(word);
        const bool wasInWords = std::exchange(isInWords, spelt || word == "hundred");
        if (word == "not") {
            return std::nullopt;
        }
        if (word == "minus") {
            sign = -1;
        } else if (word == "hundred" && wasInWords) {
            numbers.last() *= 100;
        } else if (word == "hundred") {
            numbers.append(100);
        } else if (spelt && wasInWords && numbers.last() >= 20) {
            numbers.last() += *spelt;
        } else if (const std::optional<double> number = spelt ? spelt : parseScore(word)) {
            numbers.append(*number);
        }
    }
    return numbers.size() == 1 ? std::optional(sign * numbers.first()) : std::nullopt;
}

} // namespace

bool looselyEqual(const QByteArray& one, const QByteArray& other)
{
    return std::ranges::equal(wordsIn(one), wordsIn(other), isSameWord);
}

bool isSameAnswer(const QByteArray& given, const QByteArray& expected, WordOrder order)
{
    static const QRegularExpression decoration(R"((?<!\S)(\d+\)|and|\(integer\))(?!\S)|[`'‘’“”;]|[.!]\s*$)");
    static const QRegularExpression opening(R"(^(it['’]s|(it|they) (is|are|holds?|was|were))\s+)");
    const auto plain = [](const QByteArray& text) {
        QString words = QString::fromUtf8(text).toLower().trimmed();
        return words.remove(opening).replace(u'−', u'-').replace(decoration, " ").simplified();
    };
    if (const std::optional<double> number = parseScore(expected)) {
        return onlyNumberIn(plain(given)) == number;
    }
    const Words words = wordsIn(plain(given).toUtf8());
    const Words wanted = wordsIn(plain(expected).toUtf8());
    return order == WordOrder::Any ? std::ranges::is_permutation(words, wanted, isSameWord)
                                   : std::ranges::equal(words, wanted, isSameWord);
}

} // namespace scoreline::training
