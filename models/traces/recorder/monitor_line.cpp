#include "models/traces/recorder/monitor_line.h"

#include "models/base/decoding/byte_cursor.h"

#include <charconv>
#include <string_view>

namespace scoreline::traces {
namespace {

constexpr qsizetype usualWordCount = 6;

template <typename Number>
Number numberIn(QByteArrayView digits, int base = 10)
{
    Number number = 0;
    std::from_chars(digits.begin(), digits.end(), number, base);
    return number;
}

/// Reverses Redis's sdscatrepr() for one word, after its opening quote.
std::optional<QByteArray> takeWord(std::string_view& rest)
{
    QByteArray word;
    while (true) {
        const auto* special =
            std::ranges::find_if(rest, [](char byte) { return byte == '"' || byte == '\\'; });
        const auto plain = static_cast<std::size_t>(special - rest.begin());
        if (special == rest.end() || (*special == '\\' && rest.size() - plain < 2)) {
            return std::nullopt;
        }
        word.append(rest.data(), static_cast<qsizetype>(plain));
        rest.remove_prefix(plain + 1);
        if (*special == '"') {
            return word;
        }
        const std::size_t control = std::string_view("nrtab").find(rest.front());
        if (rest.front() == 'x' && rest.size() >= 3) {
            word.append(static_cast<char>(numberIn<quint8>(QByteArrayView(&rest[1], 2), 16)));
            rest.remove_prefix(2);
        } else {
            word.append(control == std::string_view::npos ? rest.front()
                                                          : std::string_view("\n\r\t\a\b")[control]);
        }
        rest.remove_prefix(1);
    }
}

} // namespace

std::optional<MonitorLine> MonitorLine::parse(QByteArrayView line)
{
    // An IPv6 address has brackets too.
    const std::string_view whole(line.data(), static_cast<std::size_t>(line.size()));
    const std::size_t headEnd = whole.find("] \"");
    if (headEnd == std::string_view::npos) {
        return std::nullopt;
    }
    ByteCursor head(line.first(static_cast<qsizetype>(headEnd) + 1));
    head.expect("+");
    const auto seconds = numberIn<quint32>(head.takeUntil('.'));
    const auto microseconds = numberIn<quint32>(head.takeUntil(' '));
    head.expect("[");
    const QByteArrayView database = head.takeUntil(' ');
    if (!head.isValid()) {
        return std::nullopt;
    }
    MonitorLine parsed{.time = Instant(std::chrono::seconds(seconds) + Duration(microseconds)),
                       .database = numberIn<int>(database),
                       .address = QByteArrayView(std::next(database.end()), &line.data()[headEnd])};
    parsed.words.reserve(usualWordCount);
    for (std::string_view rest = whole.substr(headEnd + 1); rest.starts_with(" \"");) {
        rest.remove_prefix(2);
        std::optional<QByteArray> word = takeWord(rest);
        if (!word) {
            return std::nullopt;
        }
        parsed.words.append(*std::move(word));
    }
    parsed.words[0] = std::move(parsed.words[0]).toUpper();
    return parsed;
}

} // namespace scoreline::traces
