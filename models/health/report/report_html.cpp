#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/report/report_file.h"
#include "models/health/report/svg_charts.h"

namespace scoreline::health {

using namespace history;

namespace {

constexpr const char* style = R"(
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere; }
h1 { font-size: 1.5em; }
h2 { font-size: 1.15em; margin-top: 1.6em; padding-top: 0.8em; border-top: 1px solid #8884; }
th { width: 12em; text-align: left; font-weight: normal; }
th, td { vertical-align: top; padding: 1px 1em 1px 0; }
th, .muted { color: #586271; }
@media (prefers-color-scheme: dark) { th, .muted { color: #a3acba; } }
figure { margin: 1.2em 0; }
svg { width: 100%; height: auto; }
.finding, .answer { margin: 0.8em 0; padding: 0.5em 0.9em; border-radius: 6px; background: #8882; }
.finding p { margin: 0.2em 0; }
.warning { background: #e0a03033; }
.critical { background: #e0505033; }
.answer { white-space: pre-wrap; background: #4a8fe722; }
)";

QString element(const QString& name, const QString& text, const QString& cssClass = {})
{
    const QString attribute = cssClass.isEmpty() ? QString() : " class=\"" + cssClass + u'"';
    return u'<' + name + attribute + u'>' + text.toHtmlEscaped() + "</" + name + u'>';
}

QString tableOf(const QList<Fact>& facts)
{
    QString rows;
    for (const Fact& fact : facts) {
        rows += "<tr>" + element("th", fact.label) + element("td", fact.text) + "</tr>\n";
    }
    return "<table>\n" + rows + "</table>\n";
}

QString figureOf(const QString& title, const QString& note, const QString& svg = {})
{
    return "<figure><figcaption>" + element("b", title) + u' ' + element("span", note, "muted") +
           "</figcaption>\n" + svg + "</figure>\n";
}

QString timelineFigure(const KeyReport& report)
{
    const QString title = tr("Members by score");
    if (!report.histogram) {
        return figureOf(title, report.histogram.error().message());
    }
    const KeyEvidence& key = report.evidence.key;
    QString note =
        key.facts.codec.hasDates() ? tr("Times are in %1.").arg(zoneText(key.runningTime)) : QString();
    if (const qint64 outside = report.histogram->below + report.histogram->above; outside > 0) {
        note += u' ' + tr("Out of range: %1.").arg(membersText(outside));
    }
    return figureOf(title, note, histogramSvg(*report.histogram, key.facts.codec, valueOf(key.now), title));
}

QString historyFigure(const QList<Sample>& samples, Measure measure)
{
    const QString title = measure == Measure::Members ? tr("Members over time") : tr("Memory over time");
    const QString svg = historySvg(samples, measure, title);
    if (svg.isEmpty()) {
        return figureOf(title, tr("There are too few samples to draw."));
    }
    QString note = tr("From %1 %2. Gaps are periods without samples.")
                       .arg(dateTimeText(samples.first().time).left(19), zoneText(samples.first().time));
    if (measure == Measure::Bytes &&
        std::ranges::any_of(samples, [](const Sample& sample) { return sample.bytesAreEstimate(); })) {
        note += u' ' + tr("Memory is an estimate.");
    }
    return figureOf(title, note, svg);
}

QString findingsOf(const Concern& concern)
{
    QString html;
    for (const Finding& finding : concern.findings) {
        const QString severity = severityName(finding.severity);
        html += "<div class=\"finding " + severity + "\"><p>" +
                element("b", findingLabel(finding.id) + ", " + severity + ":") + u' ' +
                finding.message.toHtmlEscaped() + "</p>\n" +
                tableOf(finding.evidence + QList<Fact>{{tr("Remedy"), finding.remedy}}) + "</div>\n";
    }
    for (const Fact& gap : concern.gaps()) {
        html += element("p", gap.label + ": " + gap.text, "muted") + u'\n';
    }
    return html;
}

} // namespace

QString reportHtml(const KeyReport& report, const Answers& answers)
{
    const QString title = tr("Checklist for %1").arg(previewText(report.evidence.key.facts.key, 1000));
    QString html = "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
                   "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                   "'unsafe-inline'\"/>\n" +
                   element("title", title) + "\n<style>" + style + "</style>\n</head>\n<body>\n" +
                   element("h1", title) + "\n<p>" + element("b", report.headline()) + u' ' +
                   report.progressText(answers) + "</p>\n" + element("p", report.originText(), "muted") +
                   u'\n' + timelineFigure(report);
    int number = 0;
    for (const Concern& concern : report.concerns) {
        html += element("h2", QString::number(++number) + ". " + concern.title) + u'\n' +
                tableOf(concern.evidence);
        if (concern.id == "capacity") {
            const QList<Sample> samples = report.evidence.history.value_or(QList<Sample>());
            html += historyFigure(samples, Measure::Members) + historyFigure(samples, Measure::Bytes);
        }
        const QStringList lines = answerLines(answers.value(concern.id));
        html += findingsOf(concern) + "<p>" + element("b", concern.question) + "</p>\n" +
                (lines.isEmpty() ? element("p", tr("Not answered."), "muted")
                                 : element("div", lines.join(u'\n'), "answer")) +
                u'\n';
    }
    return html + "</body>\n</html>\n";
}

} // namespace scoreline::health
