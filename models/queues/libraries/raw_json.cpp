#include "models/queues/libraries/raw_json.h"

#include "models/base/values/score.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <cmath>
#include <string_view>

namespace scoreline::queues {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// The closing quote of the string that opens at `at`, or the end of the text.
std::size_t endOfString(std::string_view json, std::size_t at)
{
    for (++at; at < json.size() && json[at] != '"'; ++at) {
        at += json[at] == '\\' ? 1U : 0U;
    }
    return std::min(at, json.size());
}

/// The comma or closing bracket after the value that starts at `at`, or the end of the text.
std::size_t endOfValue(std::string_view json, std::size_t at)
{
    for (qsizetype depth = 0; at < json.size(); ++at) {
        const char letter = json[at];
        const bool closes = letter == '}' || letter == ']';
        if (letter == '"') {
            at = endOfString(json, at);
        } else if (depth == 0 && (closes || letter == ',')) {
            return at;
        } else if (closes) {
            --depth;
        } else if (letter == '{' || letter == '[') {
            ++depth;
        }
    }
    return json.size();
}

} // namespace

RawJson::RawJson(QByteArray json) : m_json(std::move(json))
{
    const std::string_view text(m_json.constData(), static_cast<std::size_t>(m_json.size()));
    const auto holds = [&](std::size_t place, char letter) {
        return place < text.size() && text[place] == letter;
    };
    const auto after = [&](std::size_t place) {
        return place < text.size() ? text.find_first_not_of(blanks, place + 1) : place;
    };
    std::size_t at = text.find_first_not_of(blanks);
    if (!holds(at, '{')) {
        return;
    }
    for (at = after(at); holds(at, '"'); at = holds(at, ',') ? after(at) : at) {
        const std::size_t nameEnd = endOfString(text, at);
        const QByteArray name =
            m_json.mid(static_cast<qsizetype>(at + 1), static_cast<qsizetype>(nameEnd - at - 1));
        if (!holds(after(nameEnd), ':')) {
            break;
        }
        const std::size_t start = after(after(nameEnd));
        at = endOfValue(text, start);
        m_values.insert(name, {static_cast<qsizetype>(start), static_cast<qsizetype>(at - start)});
    }
    if (holds(at, '}')) {
        m_end = static_cast<qsizetype>(at);
    } else {
        m_values.clear();
    }
}

QByteArray RawJson::raw(const QByteArray& name) const
{
    const auto [start, length] = m_values.value(name);
    return m_json.mid(start, length).trimmed();
}

QByteArray RawJson::text(const QByteArray& name) const
{
    const QByteArray value = raw(name);
    if (!value.startsWith('"')) {
        return value == "null" ? QByteArray() : value;
    }
    if (!value.contains('\\')) {
        return value.mid(1, value.size() - 2);
    }
    return QJsonDocument::fromJson('[' + value + ']').array().at(0).toString().toUtf8();
}

std::optional<double> RawJson::number(const QByteArray& name) const
{
    const std::optional<double> value = parseScore(raw(name));
    return value && std::isfinite(*value) ? value : std::nullopt;
}

QByteArray RawJson::with(const QByteArray& name, const QByteArray& rawValue) const
{
    QByteArray changed = m_json;
    if (const auto found = m_values.constFind(name); found != m_values.constEnd()) {
        return changed.replace(found->first, found->second, rawValue);
    }
    return changed.insert(m_end, (m_values.isEmpty() ? "\"" : ",\"") + name + "\":" + rawValue);
}

} // namespace scoreline::queues
