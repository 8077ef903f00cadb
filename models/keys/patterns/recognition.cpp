#include "models/keys/patterns/recognition.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/keys/patterns/unit_guess.h"

#include <QLocale>
#include <QRegularExpression>

namespace scoreline::inline keys {
namespace {

/// Enough of a member to recognise its library.
constexpr qsizetype inspectedBytes = qsizetype{64} * 1024;

QRegularExpression caseInsensitiveRegex(const char* pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

QByteArray expanded(const QByteArray& text, const QRegularExpressionMatch& stars)
{
    QByteArray result;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const int number = text[at] == '$' && at + 1 < text.size() ? text[at + 1] - '0' : 0;
        if (number >= 1 && number <= 9) {
            result += stars.captured(number).toLatin1();
            ++at;
        } else {
            result += text[at];
        }
    }
    return result;
}

/// The strongest hint first.
QList<Role> rolesHintedBy(const QByteArray& key)
{
    static const QList<std::pair<QRegularExpression, Role>> hints = {
        {caseInsensitiveRegex("rate.?limit|throttl|(^|[^a-z])(limit|window)([^a-z]|$)"), Role::Window},
        {caseInsensitiveRegex("expir"), Role::Expiry},
        {caseInsensitiveRegex("(^|[^a-z])(scheduler?|scheduled|delayed|queue|due|jobs)$"), Role::Queue},
        {caseInsensitiveRegex("by.?(time|date)"), Role::Index}};
    const QString name = QString::fromLatin1(key);
    QList<Role> roles;
    for (const auto& [hint, role] : hints) {
        if (name.contains(hint)) {
            roles.append(role);
        }
    }
    return roles;
}

} // namespace

std::optional<Pattern> expandPatternFor(const Pattern& rule, const QByteArray& key)
{
    if (!rule.library || !globMatches(rule.key, key)) {
        return std::nullopt;
    }
    // Latin-1 gives one character for each byte, whatever the bytes are.
    const QStringList literals = mapped(rule.key.split('*'), [](const QByteArray& literal) {
        return QRegularExpression::escape(QString::fromLatin1(literal));
    });
    const QRegularExpressionMatch stars =
        QRegularExpression("(?s)^" + literals.join("(.*)") + "\\z").match(QString::fromLatin1(key));

    Pattern fitted = rule;
    for (QList<QByteArray>* names : {&fitted.library->ifKeys, &fitted.library->lanes}) {
        for (QByteArray& name : *names) {
            name = expanded(name, stars);
        }
    }
    fitted.library->lanes.removeAll(key);
    if (const std::optional<RecordMapping>& records = rule.records) {
        const auto hash = records->hash() ? std::optional(expanded(*records->hash(), stars)) : std::nullopt;
        fitted.records = valueOf(
            RecordMapping::make(records->memberPattern(), expanded(records->recordPattern(), stars), hash));
    }
    return fitted;
}

std::optional<QString> evidenceFor(const Pattern& rule, const QList<Member>& sample,
                                   const std::optional<QByteArray>& foundKey)
{
    const Library& library = *rule.library;
    if ((!library.ifKeys.isEmpty() && !foundKey) ||
        (sample.isEmpty() ? library.ifMember.has_value() : library.ifEmpty)) {
        return std::nullopt;
    }
    const ScoreCodec codec(rule.unit.value_or(Unit::Plain));
    const QRegularExpression form(library.ifMember.value_or(QString()));
    qsizetype strays = 0;
    qsizetype dated = 0;
    qsizetype undated = 0;
    for (const Member& member : sample) {
        strays += form.match(QString::fromLatin1(member.name.left(inspectedBytes))).hasMatch() ? 0 : 1;
        if (codec.hasDates() && !isSentinel(member.score)) {
            ++(isDateOfThisCentury(member.score, codec) ? dated : undated);
        }
    }
    // One stray member or score must not remove the write protection from a library's key.
    if (2 * strays > sample.size() || undated > dated || (library.ifMember == QString() && dated == 0)) {
        return std::nullopt;
    }
    QStringList signs{tr("its name")};
    if (foundKey) {
        signs.append(tr("the related key %1").arg(previewText(*foundKey)));
    }
    if (!library.ifMember.value_or(QString()).isEmpty()) {
        signs.append(tr("the format of its members"));
    }
    if (library.ifRecord && !sample.isEmpty()) {
        signs.append(tr("its records"));
    }
    if (dated > 0) {
        signs.append(tr("scores that look like %1").arg(unitText(codec.unit())));
    }
    return tr("It belongs to %1, judging by %2.")
        .arg(library.name, QLocale(QLocale::English).createSeparatedList(signs));
}

std::optional<Role> guessRole(const QByteArray& key)
{
    const QList<Role> roles = rolesHintedBy(key);
    return roles.isEmpty() ? std::nullopt : std::optional(roles.first());
}

bool nameStatesRole(const QByteArray& key, Role role)
{
    // Indexed by role, and matching whole parts between colons. The time index role never permits a write.
    static const QList<QRegularExpression> names = {
        caseInsensitiveRegex(
            R"((rate.?limit(s|er|ers)?|throttl(e|er|ing)|limiter)}?(:|$)|(^|:){?rl}?(:|$)|^(limit|window)(:|$))"),
        caseInsensitiveRegex(
            R"((^|:)({?(jobs|delayed|scheduled)}?|(delayed|scheduled).jobs|([^:]*[^a-z:])?(queue|scheduler)}?)$)"),
        caseInsensitiveRegex(
            R"((expir(e|es|y|ies|ation|ations)|deadlines?)(.?(index|idx|set|zset))?}?(:|$))")};
    const auto index = static_cast<qsizetype>(role);
    const QList<Role> hinted = rolesHintedBy(key);
    return index < names.size() && hinted.count(role) == hinted.size() &&
           QString::fromLatin1(key).contains(names[index]);
}

bool nameSuggestsGeoSet(const QByteArray& key)
{
    static const QRegularExpression hint =
        caseInsensitiveRegex("(^|[^a-z])(geo|gps|locations?|positions?|coord|places)");
    return QString::fromLatin1(key).contains(hint);
}

bool nameSuggestsRanking(const QByteArray& key)
{
    static const QRegularExpression hint =
        caseInsensitiveRegex("leaderboard|high.?scores?|(^|[^a-z])(points|rankings?|prioritized)$");
    return QString::fromLatin1(key).contains(hint) && !guessRole(key);
}

QByteArray nameFamilyOf(const QByteArray& key)
{
    QList<QByteArray> parts = key.split(':');
    for (QByteArray& part : parts) {
        if (std::ranges::any_of(part, [](char byte) { return byte >= '0' && byte <= '9'; })) {
            part = "*";
        }
    }
    return parts.join(':');
}

} // namespace scoreline::inline keys
