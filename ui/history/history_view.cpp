#include "ui/history/history_view.h"

#include "models/core/number_text.h"
#include "models/core/time_text.h"
#include "ui/history/history_charts.h"

#include <QButtonGroup>

namespace scoreline {

using namespace std::chrono_literals;

namespace {

constexpr qsizetype listedMarks = 5;

QString changeText(const QList<Sample>& samples)
{
    if (samples.size() < 2) {
        return tr("The charts grow as samples come in.");
    }
    const qint64 change = samples.last().members - samples.first().members;
    const QString period = durationText(samples.last().time - samples.first().time);
    if (change == 0) {
        return tr("That is as many as %1 before.").arg(period);
    }
    return (change > 0 ? tr("That is %1 more than %2 before.") : tr("That is %1 fewer than %2 before."))
        .arg(countText(std::abs(change)), period);
}

} // namespace

HistoryView::HistoryView(const ViewContext& context)
    : KeyView(context),
      m_charts(new HistoryCharts(context.history, session().clock, QBoxLayout::TopToBottom)),
      m_zone(plainLabel({}, "muted"))
{
    const QList<std::pair<QString, Duration>> spans = {
        {tr("5 min"), 5min}, {tr("1 h"), 1h}, {tr("24 h"), 24h}, {tr("30 d"), sampleRetention}};
    auto* group = new QButtonGroup(this);
    QList<QWidget*> tools{plainLabel(tr("Look back"), "muted")};
    for (const auto& [label, span] : spans) {
        QPushButton* choice = button("span" + spanText(span), label);
        choice->setCheckable(true);
        group->addButton(choice);
        tools.append(choice);
        connect(choice, &QPushButton::clicked, this, [this, length = span] {
            m_charts->setSpan(length);
            describe();
        });
        choice->setChecked(span == 1h);
    }
    content().addLayout(row(tools << nullptr << m_zone));
    content().addWidget(&notice());
    content().addWidget(m_charts, 1);
    connect(&context.history, &KeyHistory::changed, this, [this] {
        if (isVisible()) {
            describe();
        }
    });
}

void HistoryView::describe()
{
    const QList<Sample> samples = m_charts->shownSamples();
    m_charts->setPlannedMaximum(facts().pattern.maxMembers);
    m_zone->setText(tr("Times are %1").arg(zoneText(localNow())));
    Details details(tr("History"));
    if (samples.isEmpty()) {
        banner().say(Tone::Calm, tr("There is no sample yet."));
    } else {
        const Sample& latest = samples.last();
        QString headline = membersText(latest.members);
        if (latest.bytes) {
            headline = (latest.bytesAreEstimate() ? tr("%1 in about %2") : tr("%1 in %2"))
                           .arg(headline, byteSizeText(*latest.bytes));
        }
        banner().say(Tone::Calm, headline + u'.', changeText(samples));
        const auto [lowest, highest] =
            std::minmax_element(samples.begin(), samples.end(),
                                [](const Sample& a, const Sample& b) { return a.members < b.members; });
        details.heading(tr("Shown"))
            .fact(tr("Samples"), countText(samples.size()))
            .fact(tr("Lowest"), countText(lowest->members))
            .fact(tr("Highest"), countText(highest->members));
    }
    if (const QList<Mark> marks = m_charts->shownMarks(); !marks.isEmpty()) {
        details.heading(tr("Latest marks"));
        std::for_each_n(marks.rbegin(), std::min(marks.size(), listedMarks), [&](const Mark& mark) {
            details.paragraph(tr("%1, %2: %3").arg(zonedTimeText(mark.time), mark.kind, mark.text));
        });
    }
    details.heading(tr("How it is measured"))
        .paragraph(tr("ZCARD and MEMORY USAGE, every %1 while the key is open. Past %2 members, memory is an "
                      "estimate. Counts show only the net change.")
                       .arg(durationText(KeyHistory::interval), countText(membersSampledForMemory)));
    if (const std::optional<Error>& problem = context().history.storageProblem()) {
        details.heading(tr("Not being saved")).paragraph(problem->message(), Tone::Warning);
    }
    inspector().present(details);
}

} // namespace scoreline
