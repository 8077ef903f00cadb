#include "models/moving_in/env_file.h"

#include <QRegularExpression>

namespace scoreline {
namespace {

constexpr qsizetype longestValue = 8192;
constexpr qsizetype mostVariables = 10'000;

struct Value {
    QString text;
    /// It refers to a variable that the file does not set.
    bool isIncomplete = false;
};

Value expanded(const QString& text, const QMap<QString, Value>& known)
{
    static const QRegularExpression reference(R"(\$\{(\w+)(?::?-([^}]*))?\}|\$(\w+))");
    Value value;
    qsizetype copied = 0;
    for (auto found = reference.globalMatch(text); found.hasNext() && value.text.size() <= longestValue;) {
        const QRegularExpressionMatch match = found.next();
        const QString name = match.captured(1) + match.captured(3);
        // A bare $ that names nothing is taken for a part of a password, unless it looks like a variable.
        const bool isLiteral = match.hasCaptured(3) && (name != name.toUpper() || !name.contains(u'_'));
        const Value inner = known.value(name, isLiteral ? Value{match.captured()}
                                                        : Value{match.captured(2), !match.hasCaptured(2)});
        value.text += text.mid(copied, match.capturedStart() - copied) + inner.text;
        value.isIncomplete = value.isIncomplete || inner.isIncomplete;
        copied = match.capturedEnd();
    }
    value.text = (value.text + text.mid(copied)).left(longestValue + 1);
    return value;
}

Value valueIn(const QString& written, const QMap<QString, Value>& known)
{
    static const QRegularExpression form(R"re(\A(?:'([^']*)'|"((?:[^"\\]|\\.)*+)"|(.*?)(?:\s+#|\s*\z)))re");
    static const QRegularExpression escape(R"(\\(["\\]))");
    const QRegularExpressionMatch parts = form.match(written.left(2 * longestValue));
    return parts.hasCaptured(1)
               ? Value{parts.captured(1)}
               : expanded(parts.captured(2).replace(escape, "\\1") + parts.captured(3), known);
}

Newcomer newcomerAt(const Value& value)
{
    if (value.isIncomplete) {
        return {.obstacle = tr("It refers to a variable that the file does not set above it.")};
    }
    if (value.text.contains(QChar::ReplacementCharacter)) {
        return {.obstacle = tr("It is not UTF-8.")};
    }
    static const QRegularExpression atInOptions(R"(\?\w+=.*@)");
    if (value.text.contains(atInOptions)) {
        return {.obstacle = tr(
                    "It has an @ after a ?, so its host cannot be told from its password. Write it as %40.")};
    }
    Newcomer newcomer;
    const qsizetype query =
        value.text.contains("unix://") ? -1 : value.text.indexOf(u'?', value.text.lastIndexOf(u'@') + 1);
    const Result<Login> login = parseRedisUrl(value.text.left(query));
    if (!login) {
        return {.obstacle = login.error().cause};
    }
    newcomer.profile.endpoint = login->endpoint;
    newcomer.secrets = secretsOf(*login);
    if (query >= 0) {
        static const QRegularExpression asksForTls("[?&](ssl|tls)=(true|1)",
                                                   QRegularExpression::CaseInsensitiveOption);
        if (value.text.mid(query).contains(asksForTls)) {
            newcomer.profile.endpoint.tls = TlsSettings();
        }
        static const QRegularExpression namesDatabase(R"([?&]db=(\d{1,9})(&|$))");
        if (const QRegularExpressionMatch database = namesDatabase.match(value.text.mid(query));
            database.hasMatch()) {
            newcomer.profile.endpoint.database = database.captured(1).toInt();
        }
        newcomer.notes.append(tr(
            "The options after the URL's ? belong to a client library. All but db and TLS were left out."));
    }
    return newcomer;
}

/// Laravel writes `null` for a variable without a value.
bool isSet(const Value& value)
{
    return value.isIncomplete || (!value.text.isEmpty() && value.text != "null");
}

bool isUsable(const Value& value)
{
    return !value.isIncomplete && value.text.size() <= longestValue &&
           !value.text.contains(QChar::ReplacementCharacter);
}

/// NAME_URL takes the login that it lacks from NAME_PASSWORD and NAME_USERNAME. No other URL does, because it
/// may lead to another server.
void completeLogin(Newcomer& newcomer, const QString& urlName, const QMap<QString, Value>& variables)
{
    const QString stem = urlName.endsWith("_URL") ? urlName.chopped(4) : urlName;
    const QString passwordName = stem + "_PASSWORD";
    const Value password = variables.value(passwordName);
    const QByteArray inUrl = newcomer.secrets.value(Secret::Password);
    if (!isSet(password)) {
        if (inUrl.isEmpty() && isSet(variables.value("REDIS_PASSWORD"))) {
            newcomer.notes.append(tr("REDIS_PASSWORD was not used, because it may be for another server."));
        }
        return;
    }
    if (!inUrl.isEmpty()) {
        if (inUrl != password.text.toUtf8()) {
            newcomer.notes.append(
                tr("%1 was not used, because the URL has a password of its own.").arg(passwordName));
        }
        return;
    }
    if (!isUsable(password)) {
        newcomer.profile.needs.insert(Secret::Password);
        newcomer.notes.append(tr("%1 could not be read from this file alone.").arg(passwordName));
    } else {
        newcomer.secrets[Secret::Password] = password.text.toUtf8();
        newcomer.notes.append(tr("The password is that of %1.").arg(passwordName));
    }
    const Value user = variables.value(stem + "_USERNAME");
    if (newcomer.profile.endpoint.user.isEmpty() && isSet(user) && isUsable(user)) {
        newcomer.profile.endpoint.user = user.text;
    }
}

} // namespace

ConnectionFile readEnvFile(const QString& text, const QString& label)
{
    static const QRegularExpression assignment(R"((*ANYCRLF)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(.*)$)",
                                               QRegularExpression::MultilineOption);
    static const QRegularExpression redisUrl(R"(\A(rediss?|valkeys?|redis\+unix)://)",
                                             QRegularExpression::CaseInsensitiveOption);
    QMap<QString, Value> variables;
    for (auto lines = assignment.globalMatch(text); lines.hasNext() && variables.size() < mostVariables;) {
        const QRegularExpressionMatch line = lines.next();
        variables.insert(line.captured(1), valueIn(line.captured(2), variables));
    }
    ConnectionFile file{tr("a .env file")};
    for (auto variable = variables.cbegin(); variable != variables.cend(); ++variable) {
        if (variable->text.contains(redisUrl) ||
            (variable.key() == "REDIS_URL" && (!variable->text.isEmpty() || variable->isIncomplete))) {
            Newcomer newcomer = newcomerAt(*variable);
            newcomer.profile.name = label + u' ' + variable.key();
            if (!newcomer.obstacle) {
                completeLogin(newcomer, variable.key(), variables);
            }
            file.newcomers.append(newcomer);
        }
    }
    return file;
}

} // namespace scoreline
