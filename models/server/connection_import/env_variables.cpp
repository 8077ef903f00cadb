#include "models/server/connection_import/env_variables.h"

#include <QRegularExpression>

namespace scoreline::inline server {
namespace {

constexpr qsizetype maxValueLength = 8192;
constexpr qsizetype maxVariables = 10'000;

EnvValue expanded(const QString& text, const EnvVariables& known)
{
    static const QRegularExpression reference(R"(\$\{(\w+)(?::?-([^}]*))?\}|\$(\w+))");
    EnvValue value;
    qsizetype copied = 0;
    for (auto found = reference.globalMatch(text); found.hasNext() && value.text.size() <= maxValueLength;) {
        const QRegularExpressionMatch match = found.next();
        const QString name = match.captured(1) + match.captured(3);
        // A bare $NAME that is not set is treated as part of a password, unless it looks like a variable.
        const bool isLiteral = match.hasCaptured(3) && (name != name.toUpper() || !name.contains(u'_'));
        const EnvValue inner =
            known.value(name, isLiteral ? EnvValue{match.captured()}
                                        : EnvValue{match.captured(2), !match.hasCaptured(2)});
        value.text += text.mid(copied, match.capturedStart() - copied) + inner.text;
        value.isIncomplete = value.isIncomplete || inner.isIncomplete;
        copied = match.capturedEnd();
    }
    value.text = (value.text + text.mid(copied)).left(maxValueLength + 1);
    return value;
}

EnvValue valueIn(const QString& written, const EnvVariables& known)
{
    static const QRegularExpression form(R"re(\A(?:'([^']*)'|"((?:[^"\\]|\\.)*+)"|(.*?)(?:\s+#|\s*\z)))re");
    static const QRegularExpression escape(R"(\\(["\\]))");
    const QRegularExpressionMatch parts = form.match(written.left(2 * maxValueLength));
    return parts.hasCaptured(1)
               ? EnvValue{parts.captured(1)}
               : expanded(parts.captured(2).replace(escape, "\\1") + parts.captured(3), known);
}

} // namespace

bool EnvValue::isSet() const
{
    static const QRegularExpression nothing(R"(\A(?:null|\(null\)|\(empty\))?\z)",
                                            QRegularExpression::CaseInsensitiveOption);
    return isIncomplete || !text.contains(nothing);
}

bool EnvValue::isWhole() const
{
    return !isIncomplete && text.size() <= maxValueLength && !text.contains(QChar::ReplacementCharacter);
}

EnvVariables readEnvVariables(const QString& text)
{
    static const QRegularExpression assignment(
        R"((*ANYCRLF)^[\h\x{feff}]*(?:export\h+)?(\w+)\h*(?:=|:\h)(.*)$)",
        QRegularExpression::MultilineOption);
    EnvVariables asWritten;
    EnvVariables inCapitals;
    for (auto lines = assignment.globalMatch(text); lines.hasNext() && asWritten.size() < maxVariables;) {
        const QRegularExpressionMatch line = lines.next();
        const QString written = line.captured(2);
        const bool isOnlyComment = written.trimmed().startsWith(u'#') && !written.startsWith(u'#');
        const EnvValue value = isOnlyComment ? EnvValue() : valueIn(written.trimmed(), asWritten);
        asWritten.insert(line.captured(1), value);
        inCapitals.insert(line.captured(1).toUpper(), value);
    }
    return inCapitals;
}

} // namespace scoreline::inline server
