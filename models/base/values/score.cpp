#include "models/base/values/score.h"

#include <array>
#include <charconv>
#include <cmath>

namespace scoreline::inline base {

QByteArray scoreText(double score)
{
    const double size = std::abs(score);
    const bool everyday = size == 0 || (size >= 1e-6 && size < 1e21);
    std::array<char, 48> buffer{};
    const std::to_chars_result written =
        std::to_chars(buffer.data(), buffer.data() + buffer.size(), score,
                      everyday ? std::chars_format::fixed : std::chars_format::scientific);
    return {buffer.data(), written.ptr - buffer.data()};
}

QByteArray exclusiveBound(double score)
{
    return '(' + scoreText(score);
}

std::optional<double> parseScore(QByteArrayView text)
{
    if (text.startsWith('+') && !text.startsWith("+-")) {
        text = text.sliced(1);
    }
    double score = 0;
    const std::from_chars_result read = std::from_chars(text.begin(), text.end(), score);
    if (read.ec != std::errc() || read.ptr != text.end() || std::isnan(score)) {
        return std::nullopt;
    }
    return score;
}

std::optional<double> scoreOfBound(const QByteArray& bound)
{
    return parseScore(bound.mid(bound.startsWith('(') ? 1 : 0));
}

} // namespace scoreline::inline base
