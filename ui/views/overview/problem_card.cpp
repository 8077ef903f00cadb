#include "ui/views/overview/problem_card.h"

#include "models/health/overview/subject_text.h"
#include "ui/kit/view/finding_text.h"
#include "ui/kit/widgets/breakable_text.h"

namespace scoreline::views {

using namespace health;

namespace {

constexpr int maxWordLength = 24;

} // namespace

ProblemCard::ProblemCard(const QString& name, QList<ViewKind> views)
    : m_views(std::move(views)), m_subject(paragraphLabel({})), m_headline(paragraphLabel({})),
      m_cause(paragraphLabel({}, "muted")), m_link(button(name + "Link", {}, "link"))
{
    setObjectName(name);
    setProperty("surface", "card");
    // The cards share the row equally, whatever their texts.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_subject->setFont(themeFont(Font::Strong));
    m_headline->setFont(themeFont(Font::Strong));
    // The texts line up with the link's, which has padding.
    setLayout(
        column({column({m_subject, m_headline, m_cause}, 4, {5, 0, 5, 0}), nullptr, row({m_link, nullptr})},
               4, {7, 10, 7, 8}));
    connect(m_link, &QPushButton::clicked, this, [this] { emit opened(Finding(m_problem)); });
}

void ProblemCard::present(const Finding& problem, const Subject* subject)
{
    m_problem = problem;
    const QString title = subject != nullptr ? subject->title : tr("Server");
    const QString headline = problem.headline.isEmpty() ? findingTitle(problem.kind()) : problem.headline;
    QString cause = problem.headline.isEmpty() ? problem.message : problem.explanation;
    if (cause.isEmpty() || subject == nullptr) {
        cause = (cause + u' ' + problem.remedy).trimmed();
    }
    m_subject->setText(breakable(statusSymbol(statusOf(problem.severity)) + u' ' + title, maxWordLength));
    setTone(m_subject, toneOf(problem.severity));
    m_headline->setText(breakable(headline, maxWordLength));
    m_cause->setText(breakable(cause, maxWordLength));
    if (subject == nullptr) {
        m_link->setText(tr("Show in Findings"));
    } else if (problem.queue) {
        const bool hasFailures = problem.cause == "failing" && problem.lane;
        m_problem.view = hasFailures ? "failures" : problem.view;
        m_link->setText(hasFailures ? tr("Review the failures") : tr("Open the queue"));
    } else {
        m_link->setText(showLabel(problem, m_views));
    }
    setAccessibleName(QStringList{title + u':', headline, cause}.join(u' '));
}

} // namespace scoreline::views
