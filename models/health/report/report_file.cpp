#include "models/health/report/report_file.h"

#include "models/base/async/background.h"
#include "models/base/store/output_file.h"
#include "models/base/values/bytes.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace scoreline::health {
namespace {

QString codeSpan(const QString& text)
{
    QString fence = "`";
    while (text.contains(fence)) {
        fence += u'`';
    }
    const QString padding = fence.size() > 1 || text.isEmpty() ? " " : "";
    return fence + padding + text + padding + fence;
}

/// Escapes one line so that Markdown shows it literally.
QString literal(const QString& line)
{
    // Escaping does not stop a renderer from turning an address into a link, or :key: into an emoji.
    static const QRegularExpression unescapable(R"(@|://|www\.|:\w*[a-z]\w*:)",
                                                QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression markup(R"(([\\`*_\[\]<>|&~#$]))");
    static const QRegularExpression listMark(R"(^(\d+(?=[.)](?: |$))|(?=[-+=]))(.))");
    QStringList words = line.trimmed().split(u' ');
    for (QString& word : words) {
        word = word.contains(unescapable) ? codeSpan(word) : word.replace(markup, R"(\\1)");
    }
    return words.join(u' ').replace(listMark, R"(\1\\2)");
}

QString bullets(const QList<Fact>& facts, const QString& indent = {})
{
    QString text;
    for (const Fact& fact : facts) {
        text += indent + "- " + literal(fact.label) + ": " + literal(fact.text) + u'\n';
    }
    return text;
}

QString sectionOf(const Concern& concern, const QString& answer)
{
    QString text = bullets(concern.evidence);
    for (const Finding& finding : concern.findings) {
        text += QStringLiteral("- **%1, %2:** %3\n")
                    .arg(findingLabel(finding.id), severityName(finding.severity), literal(finding.message)) +
                bullets(finding.evidence + QList<Fact>{{tr("Remedy"), finding.remedy}}, "  ");
    }
    text += bullets(concern.gaps());
    text += "\n**" + concern.question + "**\n\n";
    const QStringList lines = answerLines(answer);
    for (const QString& line : lines) {
        // Two spaces at the end keep the line break.
        text += "> " + literal(line) + "  \n";
    }
    return lines.isEmpty() ? text + u'*' + tr("Not answered.") + "*\n" : text;
}

QString reportMarkdown(const KeyReport& report, const Answers& answers)
{
    QString text = "# " +
                   tr("Checklist for %1").arg(codeSpan(previewText(report.evidence.key.facts.key, 1000))) +
                   "\n\n**" + report.headline() + "** " + report.progressText(answers) + "\n\n" +
                   literal(report.originText()) + u'\n';
    int number = 0;
    for (const Concern& concern : report.concerns) {
        text += QStringLiteral("\n## %1. %2\n\n").arg(++number).arg(concern.title) +
                sectionOf(concern, answers.value(concern.id));
    }
    return text;
}

} // namespace

Result<ReportFormat> reportFormatOf(const QString& path)
{
    const QString ending = QFileInfo(path).suffix().toLower();
    if (ending == "html" || ending == "htm") {
        return ReportFormat::Html;
    }
    if (ending == "md" || ending == "markdown") {
        return ReportFormat::Markdown;
    }
    return fail(ErrorKind::BadInput,
                tr("The format cannot be determined from the file name %1.").arg(displayText(path.toUtf8())),
                tr("Use the extension .html or .md."));
}

QStringList answerLines(const QString& answer)
{
    static const QRegularExpression lineEnd(R"(\R)");
    static const QRegularExpression control(R"([\p{Cc}\x{202A}-\x{202E}\x{2066}-\x{2069}])");
    QStringList lines = answer.trimmed().isEmpty() ? QStringList() : answer.trimmed().split(lineEnd);
    return lines.replaceInStrings(control, " ");
}

Task<Done> saveReport(const KeyReport& report, const Answers& answers, const QString& path)
{
    return runInBackground<Done>([report, answers, path] {
        return reportFormatOf(path).and_then([&](ReportFormat format) {
            const auto render = format == ReportFormat::Html ? reportHtml : reportMarkdown;
            return replaceFile(path, render(report, answers).toUtf8());
        });
    });
}

} // namespace scoreline::health
