#include "models/traces/recorder/command_filter.h"

#include "models/base/values/bytes.h"

#include <QCryptographicHash>
#include <QHash>

#include <algorithm>

namespace scoreline::traces {
namespace {

constexpr qsizetype maxIdLength = 64;
constexpr qsizetype digestBytes = 8;
/// A command in a script or a pipeline can name very many keys, but each part is stored whole.
constexpr qsizetype maxKeysOfWholeCommand = 1000;

/// How many words each key has, for a command that does the same to each of its keys. Otherwise 0.
qsizetype wordsPerKey(const QByteArray& name)
{
    static const QHash<QByteArray, qsizetype> counts{{"DEL", 1},  {"UNLINK", 1}, {"EXISTS", 1}, {"TOUCH", 1},
                                                     {"MGET", 1}, {"WATCH", 1},  {"MSET", 2}};
    return counts.value(name);
}

CommandFilter::Kept nameAndKey(const Words& words, const QByteArray& key)
{
    // The field tells which record it is, if an index keeps its records in one hash.
    const bool hasField = ruleOf(words.first()).type == KeyType::named("hash");
    return {Words{words.first(), key} + words.mid(2, hasField ? 1 : 0), {key}, true};
}

qint64 byteCountOf(const Words& words)
{
    qint64 bytes = 0;
    for (const QByteArray& word : words) {
        bytes += word.size();
    }
    return bytes;
}

} // namespace

CommandFilter::CommandFilter(const RecordingHeader& header)
    : m_choice(header.choice), m_scope{.scope = header.scope}, m_hasValues(header.hasValues),
      m_salt(randomHex(16))
{
}

bool CommandFilter::follows(const QByteArray& key) const
{
    return m_choice.follows(key) && m_scope.covers(key);
}

bool CommandFilter::readsContents(const QByteArray& key) const
{
    return m_choice.covers(key) && m_scope.covers(key);
}

QByteArray CommandFilter::member(const QByteArray& name) const
{
    const auto isIdByte = [](char byte) { return byte > ' ' && byte <= '~' && byte != '"'; };
    if (m_hasValues || (name.size() <= maxIdLength && std::ranges::all_of(name, isIdByte))) {
        return name;
    }
    return "(value-" +
           QCryptographicHash::hash(m_salt + name, QCryptographicHash::Sha256).left(digestBytes).toHex() +
           ')';
}

bool CommandFilter::keepsArguments(const Words& words, const Words& keys) const
{
    if (keys.size() > maxKeysOfWholeCommand || words.size() > maxWordsOfOneEvent ||
        byteCountOf(words) > maxBytesOfOneEvent ||
        !std::ranges::all_of(keys, [this](const QByteArray& key) { return readsContents(key); })) {
        return false;
    }
    if (m_hasValues) {
        return true;
    }
    const CommandRule rule = ruleOf(words.first());
    // Digests do not sort as the members did.
    const bool isRange = rule.operation == Operation::ReadRange || rule.operation == Operation::RemoveRange;
    return rule.operation != Operation::Other &&
           (!isRange || RangeRead::in(words).by != RangeRead::By::Lex) &&
           (rule.type == nullptr || rule.type->isSortedSet());
}

QList<CommandFilter::Kept> CommandFilter::keep(Words words, Words keys) const
{
    QList<Kept> parts;
    if (const qsizetype stride = keys.size() > 1 ? wordsPerKey(words.first()) : 0; stride > 0) {
        for (qsizetype at = 1; at < words.size(); at += stride) {
            parts += keep(Words{words.first()} + words.mid(at, stride), {words[at]});
        }
    } else if (!keys.isEmpty() && keepsArguments(words, keys)) {
        for (qsizetype at = 2; !m_hasValues && at < words.size(); ++at) {
            words[at] = keys.contains(words[at]) ? words[at] : member(words[at]);
        }
        parts.append({std::move(words), std::move(keys)});
    } else {
        for (const QByteArray& key : std::as_const(keys)) {
            if (follows(key)) {
                parts.append(nameAndKey(words, key));
            }
        }
    }
    return parts;
}

} // namespace scoreline::traces
