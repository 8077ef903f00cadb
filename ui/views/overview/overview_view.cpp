#include "ui/views/overview/overview_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/workspace/connection_source.h"
#include "ui/views/overview/problem_card.h"
#include "ui/views/overview/subject_table.h"

namespace scoreline::views {

using namespace health;

namespace {

constexpr int leadingProblems = 3;

} // namespace

OverviewView::OverviewView(ViewContext& context)
    : View(context), m_overview(context.overview), m_contents(statusLabel("overviewContents", "muted")),
      m_otherDatabase(button("otherDatabase", {}, "link")), m_notify(button("notifyMe", tr("Notify me"))),
      m_allFindings(button("allFindings", {}, "link")),
      m_findJob(lineEdit("findAnyJob", tr("Search all jobs"), tr("Search all jobs"))),
      m_findUser(lineEdit("findAnyUser", tr("Find a user's limits"), tr("Find a user's limits")))
{
    QLabel* title = plainLabel(tr("Overview"));
    title->setFont(themeFont(Font::Title));
    m_notify->setCheckable(true);
    m_notify->setToolTip(
        tr("Raise a desktop notification when a new warning appears, once for each problem"));
    for (QLineEdit* field : {m_findJob, m_findUser}) {
        field->setFixedWidth(170);
    }
    m_findUser->setToolTip(tr("Type a user's id or address, and press Enter"));
    connect(m_findUser, &QLineEdit::returnPressed, this,
            [this] { emit userWanted(unescapeBytes(m_findUser->text().toUtf8())); });
    m_findJob->setToolTip(tr("Type any text in a job's id, name, payload or error, and press Enter"));
    connect(m_findJob, &QLineEdit::returnPressed, this, [this] { emit jobSearchWanted(m_findJob->text()); });
    content().insertLayout(
        0, row({title, {m_contents, 1}, m_otherDatabase, m_findJob, m_findUser, m_allFindings, m_notify}));

    QHBoxLayout* cards = row({}, 10);
    for (int place = 1; place <= leadingProblems; ++place) {
        ProblemCard* card =
            m_cards.emplaceBack(new ProblemCard(QStringLiteral("problem%1").arg(place), context.views));
        cards->addWidget(card, 1);
        connect(card, &ProblemCard::opened, this, [this](const Finding& problem) {
            problem.subject.isEmpty() ? emit viewWanted("findings") : emit findingWanted(problem);
        });
    }
    content().addLayout(cards);
    for (const SubjectKind kind :
         {SubjectKind::Queue, SubjectKind::Limiter, SubjectKind::Index, SubjectKind::Set}) {
        content().addWidget(m_tables.emplaceBack(new SubjectTable(m_overview, kind)));
        connect(m_tables.last(), &SubjectTable::subjectOpened, this, &View::subjectWanted);
    }
    content().addStretch(1);

    connect(&m_overview, &Overview::changed, this, &OverviewView::describe);
    connect(&session().client, &Client::stateChanged, this, &OverviewView::describe);
    connect(m_notify, &QPushButton::toggled, &m_overview, &Overview::setNotifying);
    connect(m_allFindings, &QPushButton::clicked, this, [this] { emit viewWanted("findings"); });
    connect(m_otherDatabase, &QPushButton::clicked, this, [this] { emit databaseWanted(m_other.database); });
}

void OverviewView::readAgain()
{
    if (isVisible()) {
        context().overview.checkAgain();
    }
}

void OverviewView::showEvent(QShowEvent* /*event*/)
{
    describe();
}

void OverviewView::describe()
{
    if (!isVisible()) {
        return;
    }
    const QList<Finding> problems = m_overview.status().problems();
    showContents();
    showProblems(problems);
    showAnswer(!problems.isEmpty());
    for (SubjectTable* table : std::as_const(m_tables)) {
        table->showSubjects();
    }
    m_findJob->setVisible(!m_overview.queues().readings().isEmpty());
    m_findUser->setVisible(
        std::ranges::count(m_overview.status().subjects, SubjectKind::Limiter, &Subject::kind) > 0);
    m_notify->setText(m_overview.isNotifying() ? tr("Notifying") : tr("Notify me"));
}

void OverviewView::showContents()
{
    const DatabaseStatus& status = m_overview.status();
    const int database = session().client.endpoint().database;
    const QString place = session().client.server().isCluster ? tr("the cluster") : tr("db %1").arg(database);
    if (m_overview.checkup().diagnosis() || !status.subjects.isEmpty()) {
        m_contents->setText((status.isComplete ? tr("%1 in %2.") : tr("%1 found in %2 so far."))
                                .arg(status.contentsText(), place));
    }

    QList<DatabaseSize> others = m_overview.checkup().databases().value_or(QList<DatabaseSize>());
    others.removeIf([database](const DatabaseSize& size) { return size.database == database; });
    m_otherDatabase->setVisible(!others.isEmpty() && context().source.hasOtherDatabases());
    if (!others.isEmpty()) {
        m_other = std::ranges::max(others, {}, &DatabaseSize::keys);
        const QString text = tr("db %1 has %2")
                                 .arg(m_other.database)
                                 .arg(countText(m_other.keys, tr("%1 key"), tr("%1 keys")));
        m_otherDatabase->setText(
            others.size() > 1
                ? tr("%1 (and %2 more)")
                      .arg(text, countText(others.size() - 1, tr("%1 database"), tr("%1 databases")))
                : text);
        m_otherDatabase->setToolTip(otherDatabasesText(others, database));
    }
}

void OverviewView::showProblems(const QList<Finding>& problems)
{
    for (qsizetype place = 0; place < m_cards.size(); ++place) {
        m_cards[place]->setVisible(place < problems.size());
        if (place < problems.size()) {
            m_cards[place]->present(problems[place], m_overview.subject(problems[place].subject));
        }
    }
    const qsizetype findings = m_overview.status().diagnosis.groups().size();
    m_allFindings->setText(findings > m_cards.size() ? tr("All %1 findings").arg(countText(findings))
                                                     : tr("All checks"));
}

/// The cards replace the banner, unless something could not be checked at all.
void OverviewView::showAnswer(bool hasProblems)
{
    const DatabaseStatus& status = m_overview.status();
    const Checkup& checkup = m_overview.checkup();
    std::optional<Error> problem = checkup.problem() ? checkup.problem() : context().catalog.problem();
    if (!problem && checkup.untested()) {
        problem = checkup.untested()->reason;
    }
    const auto unknown = std::ranges::count(status.subjects, SubjectStatus::Unknown, &Subject::status);
    if (context().source.followsPlayhead) {
        banner().showMessage(
            Tone::Neutral, tr("These are the recorded keys at the playhead."),
            tr("Workers, memory and the server are not in a recording, so they are not checked."),
            {tr("Show the trace"), [this] { emit viewWanted(traceName); }});
    } else if (problem) {
        banner().showMessage(Tone::Warning, tr("Cannot tell what else is in this database."),
                             problem->message());
    } else if (!checkup.diagnosis() || (m_overview.isLoading() && unknown > 0)) {
        banner().showMessage(Tone::Neutral, {}, tr("Checking…"));
    } else if (status.subjects.isEmpty()) {
        const Policy& policy = session().client.policy();
        banner().showMessage(Tone::Neutral,
                             policy.scope.isEmpty()
                                 ? tr("No queue or sorted set in this database.")
                                 : tr("No queue or sorted set in %1.").arg(policy.scopeText()),
                             tr("New ones appear automatically. To start a queue or a rate limiter, type its "
                                "key name on the left and press Enter."));
    } else if (unknown > 0 || !status.isComplete) {
        const QString partly = countText(unknown, tr("%1 subject, marked ?, was checked only in part."),
                                         tr("%1 subjects, marked ?, were checked only in part."));
        banner().showMessage(Tone::Neutral, tr("No problems in what could be checked."),
                             unknown > 0 ? partly : status.diagnosis.caveat());
    } else {
        banner().showMessage(Tone::Good, tr("No problems found."));
    }
    // While disconnected, the shell's notice says how old the overview is.
    banner().setVisible((!hasProblems || problem || context().source.followsPlayhead) &&
                        !session().client.failure());
}

} // namespace scoreline::views
