#include "models/server/acl/minimal_rules.h"

#include "models/base/values/bytes.h"

#include <algorithm>

namespace scoreline::inline server {
namespace {

/// Any one byte but a printable ASCII character.
constexpr const char* oddByte = "[^!-~]";

/// The end of the character, escape or class that starts at `start`.
qsizetype endOfPart(const QByteArray& glob, qsizetype start)
{
    const auto next = [&](qsizetype at) { return std::min(at + (glob[at] == '\\' ? 2 : 1), glob.size()); };
    qsizetype at = next(start);
    if (glob[start] != '[') {
        return at;
    }
    while (at < glob.size() && glob[at] != ']') {
        at = next(at);
    }
    return std::min(at + 1, glob.size());
}

QStringList linesOf(const QList<RuleGroup>& groups)
{
    return mapped(groups, [](const RuleGroup& group) { return "  " + group.rules + ": " + group.reason; });
}

} // namespace

QByteArray globForAcl(const QByteArray& glob)
{
    QByteArray beyondAscii = glob;
    std::replace_if(
        beyondAscii.begin(), beyondAscii.end(), [](uchar byte) { return byte < 0x80; }, '.');
    const bool isReadable = displayText(beyondAscii).toUtf8() == beyondAscii;
    const auto isOdd = [&](uchar byte) {
        return byte <= ' ' || byte == 0x7F || (byte > 0x7F && !isReadable);
    };
    QByteArray safe;
    for (qsizetype at = 0; at < glob.size();) {
        const QByteArray part = glob.mid(at, endOfPart(glob, at) - at);
        at += part.size();
        if (std::ranges::none_of(part, isOdd)) {
            safe += part;
        } else {
            safe += part.startsWith('[') ? "?" : oddByte;
        }
    }
    return safe;
}

MinimalRules minimalRules(const RuleRequest& request)
{
    MinimalRules minimal{.rules = {"resetkeys", "resetchannels"},
                         .needed = neededRules(request.use, request.isCluster),
                         .optional = optionalRules(request.use)};
    if (request.database != 0) {
        minimal.needed.append({"+select", tr("using a database other than 0")});
    }
    const QList<QByteArray> scope = request.scope.isEmpty() ? QList<QByteArray>{"*"} : request.scope;
    QStringList channels{QStringLiteral("&__keyevent@%1__:expired").arg(request.database)};
    for (const QByteArray& glob : scope) {
        const QString pattern = QString::fromUtf8(globForAcl(glob));
        // The server refuses a pattern that follows ~*.
        minimal.rules.append(scope.contains("*") ? QStringLiteral("~*") : u'~' + pattern);
        channels.append(QStringLiteral("&__keyspace@%1__:").arg(request.database) + pattern);
        if (pattern.toUtf8() != glob) {
            minimal.notes.append(tr("A rule cannot contain a space or an unprintable byte, so ~%1 covers a "
                                    "little more than %2.")
                                     .arg(pattern, displayText(glob)));
        }
        if (!glob.endsWith('*')) {
            minimal.notes.append(tr("~%1 does not end in *, so it does not cover the related keys of a "
                                    "queue, a comparison or a migration.")
                                     .arg(pattern));
        }
    }
    minimal.rules += channels;
    minimal.rules.append("-@all");
    for (const RuleGroup& group : std::as_const(minimal.needed)) {
        minimal.rules += group.rules.split(u' ');
    }
    minimal.rules.removeDuplicates();
    return minimal;
}

QString MinimalRules::command(const QString& user) const
{
    QStringList words{"ACL", "SETUSER", quotedArgument(user.toUtf8())};
    for (const QString& rule : rules) {
        const bool hasQuote = rule.contains(u'"') || rule.contains(u'\'');
        words.append(hasQuote ? quotedArgument(rule.toUtf8()) : rule);
    }
    return words.join(u' ');
}

QString MinimalRules::explanation() const
{
    QStringList lines = notes;
    if (!lines.isEmpty()) {
        lines.append(QString());
    }
    lines << tr("What they are for:") << linesOf(needed) << QString()
          << tr("Optional rules, not included above:") << linesOf(optional);
    return lines.join(u'\n');
}

} // namespace scoreline::inline server
