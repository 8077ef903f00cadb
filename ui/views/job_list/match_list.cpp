#include "ui/views/job_list/match_list.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/descriptions/queue_names.h"
#include "models/queues/search/job_export.h"
#include "ui/kit/view/action_guard.h"
#include "ui/kit/widgets/file_chooser.h"

#include <QMenu>

namespace scoreline::views {

using namespace queues;

namespace {

/// How far beyond the table's page a search with a known number of matches reads.
constexpr qint64 rowsReadAhead = 200;

Task<SelectedJobs> selectionOfMatches(QList<std::shared_ptr<JobSource>> sources, FoundJobs all,
                                      QList<FoundJob> picked)
{
    SelectedJobs selection{sources, picked.isEmpty() ? all : FoundJobs()};
    co_await selection.jobs.append(picked);
    co_return selection;
}

} // namespace

MatchList::MatchList(View& view, JobActions& actions, const QList<BoxItem>& leading)
    : m_view(view), m_actions(actions), m_state(new Chip("matchState")),
      m_export(button("exportJobs", tr("Export…"))), m_table(new MatchTable),
      m_coverage(statusLabel("coverage", "muted")), m_stop(button("stopSearch", {}, "link"))
{
    m_state->setToolTip(tr("Search only the jobs in one state"));
    m_state->setMenuBuilder([this](QMenu& menu) { fillStateMenu(menu); });
    QHBoxLayout* tools = row(leading + QList<BoxItem>{m_state, nullptr}, 6);
    for (const JobAction action :
         {JobAction::Retry, JobAction::RunNow, JobAction::Acknowledge, JobAction::Claim, JobAction::Remove}) {
        QPushButton* control = button(JobActions::buttonName(action) + "Matches", {},
                                      action == JobAction::Retry ? "primary" : "");
        m_actionButtons.insert(action, control);
        tools->addWidget(control);
        connect(control, &QPushButton::clicked, this, [this, action] { act(action); });
    }
    tools->addWidget(m_export);
    setLayout(column({tools, {m_table, 1}, row({{m_coverage, 1}, m_stop})}, 6));

    connect(m_export, &QPushButton::clicked, this, &MatchList::exportMatches);
    connect(m_stop, &QPushButton::clicked, this, [this] {
        if (m_searching.isRunning()) {
            m_searching.stop();
        } else {
            m_failure || m_result->search().coverage().hasEnded ? searchAgain() : goOn();
        }
    });
    connect(&m_searching, &OperationRunner::advanced, this, &MatchList::showState);
    connect(m_table, &RowTable::selectionChanged, this, &MatchList::showButtons);
    connect(m_table, &RowTable::pageWanted, this, [this] {
        const bool isNearEnd = m_result && m_table->firstRow() + rowsReadAhead / 2 >= m_result->jobs().size();
        if (isNearEnd && m_query.knownMatches && !m_failure && !m_searching.isRunning() &&
            !m_result->search().coverage().hasEnded) {
            goOn();
        }
    });
    connect(m_table, &MatchTable::jobPicked, this, [this](const FoundJob& job) {
        const std::shared_ptr<JobSource> source = m_query.sources[job.queue];
        source->noteFound(job);
        emit jobChosen(source, job.id);
    });
    clear();
}

void MatchList::search(const Query& query)
{
    m_query = query;
    searchAgain();
}

void MatchList::narrowTo(std::optional<ScoreRange> times)
{
    const std::optional<Moment> from =
        times ? std::optional(m_result->search().momentAt(times->from)) : std::nullopt;
    if (from || m_query.filter.from) {
        m_query.filter.from = from;
        m_query.filter.to = times ? std::optional(m_result->search().momentAt(times->to)) : std::nullopt;
        m_query.knownMatches.reset();
        searchAgain();
    }
}

void MatchList::clear()
{
    m_searching.cancelRead();
    m_query = {};
    m_result.reset();
    m_failure.reset();
    m_table->setResult(nullptr);
    showState();
}

void MatchList::chooseMark(const Member& mark)
{
    if (const std::optional<qint64> place = m_result ? m_result->rowOfMark(mark) : std::nullopt) {
        m_table->chooseRow(*place);
    }
}

void MatchList::searchAgain()
{
    if (m_query.sources.isEmpty() && m_query.filter.text.isEmpty()) {
        return;
    }
    m_searching.cancelRead();
    // Emptying the table asks for a page, which must not start the new search twice.
    const auto result = std::make_shared<SearchResult>(m_view.session(), m_query.sources, m_query.filter);
    m_result.reset();
    m_failure.reset();
    m_table->setResult(result);
    m_result = result;
    goOn();
    showState();
}

void MatchList::goOn()
{
    const qint64 wanted =
        m_query.knownMatches ? m_table->firstRow() + rowsReadAhead : std::numeric_limits<qint64>::max();
    const auto start = [this, wanted](const ProgressControl& control) {
        return m_result->run(control, wanted);
    };
    m_searching.start({}, start, [this](const Result<Done>& outcome) {
        m_failure = outcome ? std::nullopt : std::optional(outcome.error());
        showState();
    });
    showButtons();
}

void MatchList::showState()
{
    const SearchCoverage coverage = m_result ? m_result->search().coverage() : SearchCoverage();
    const bool isRunning = m_searching.isRunning();
    QStringList gaps = coverage.gapTexts() << m_query.gap << (m_failure ? m_failure->message() : QString());
    gaps.removeAll(QString());
    gaps.removeDuplicates();
    QString text = m_result ? coverage.text() : QString();
    if (m_query.knownMatches) {
        text = countText(coverage.isComplete() ? coverage.matched : *m_query.knownMatches, tr("%1 job."),
                         tr("%1 jobs."));
    } else if (isRunning && coverage.searched == 0) {
        text = tr("Searching…");
    }
    m_coverage->setText((QStringList{text} + gaps).join(u' '));
    setTone(m_coverage, gaps.isEmpty() ? Tone::Neutral : Tone::Warning);
    m_stop->setVisible(m_result && (!m_query.knownMatches || m_failure));
    const QString next = m_failure || coverage.hasEnded ? tr("Search again") : tr("Continue");
    m_stop->setText(isRunning ? tr("Stop") : next);
    m_state->setVisible(m_result && !m_query.filter.onlyFailures);
    m_state->setParts(
        {{tr("State"), Colour::Muted}, {m_query.filter.state.isEmpty() ? tr("any") : m_query.filter.state}});
    m_table->setEmptyText(coverage.hasEnded && !m_failure ? tr("No job matches.") : QString());
    m_table->readPage();
    showButtons();
    emit advanced();
}

qint64 MatchList::countFor(JobAction action) const
{
    if (!m_result) {
        return 0;
    }
    const auto offers = [&](qsizetype queue, qsizetype lane) {
        return JobActions::offeredFor(m_result->search().queues()[queue].lanes[lane].shown).contains(action);
    };
    if (const QList<FoundJob> picked = m_table->selectedJobs(); picked.size() > 1) {
        return std::ranges::count_if(picked,
                                     [&](const FoundJob& job) { return offers(job.queue, job.lane); });
    }
    qint64 count = 0;
    for (const auto [place, jobs] : m_result->laneCounts().asKeyValueRange()) {
        count += offers(place.first, place.second) ? jobs : 0;
    }
    return count > 0 && !m_result->search().coverage().hasEnded ? m_query.knownMatches.value_or(count)
                                                                : count;
}

void MatchList::showButtons()
{
    const bool isReady = !m_searching.isRunning() || m_query.knownMatches;
    for (const auto [action, control] : m_actionButtons.asKeyValueRange()) {
        const qint64 count = countFor(action);
        control->setText((action == JobAction::RunNow ? tr("Run %1 now…") : titleOf(action) + " %1…")
                             .arg(countText(count)));
        control->setVisible(count > 0);
        setReady(control, isReady);
    }
    m_export->setEnabled(m_result && m_result->jobs().size() > 0);
}

void MatchList::act(JobAction action)
{
    const QList<FoundJob> selected = m_table->selectedJobs();
    const QList<FoundJob> picked = selected.size() > 1 ? selected : QList<FoundJob>();
    const SearchCoverage& coverage = m_result->search().coverage();
    if (picked.isEmpty() && m_query.knownMatches && !coverage.hasEnded) {
        m_actions.preview(action, m_query.sources, m_query.filter, m_query.scope);
        return;
    }
    const QString narrowed = m_query.filter.from ? u' ' + tr("Only those in the selected time.") : QString();
    const QString partly = coverage.isComplete() ? QString() : u' ' + tr("Not every job was searched.");
    m_actions.preview(
        action,
        [sources = m_query.sources, all = m_result->jobs(), picked](const ProgressControl&) {
            return selectionOfMatches(sources, all, picked);
        },
        picked.isEmpty() ? m_query.scope + narrowed + partly : tr("The selected jobs."));
}

void MatchList::exportMatches()
{
    const QByteArray name = m_query.sources.size() == 1 ? m_query.sources.first()->address().name : "all";
    const FileDialogOptions options{tr("Export the matching jobs"), tr("CSV (*.csv);;JSON lines (*.jsonl)"),
                                    fileNameFor("jobs", name, "csv")};
    chooseFileToSave(this, options, [this, query = m_query](const QString& path) {
        const auto start = [&](const ProgressControl& control) {
            return exportJobs(m_view.session(), query.sources, query.filter, path, control);
        };
        m_view.runner().start(
            tr("The export of jobs"), start, [this, path](const Result<SearchCoverage>& exported) {
                if (!exported) {
                    m_view.notice().showMessage(exported.error());
                    return;
                }
                m_view.notice().showMessage(
                    exported->isComplete() ? Tone::Good : Tone::Warning,
                    countText(exported->matched, tr("Exported %1 job to %2."), tr("Exported %1 jobs to %2."))
                        .arg(previewText(path.toUtf8())),
                    exported->gapTexts().join(u' '));
            });
    });
}

void MatchList::fillStateMenu(QMenu& menu)
{
    QStringList states{"waiting", "delayed", "active", "completed", "failed"};
    if (m_query.sources.size() == 1) {
        states = mapped(m_query.sources.first()->lanes(),
                        [](const JobLane& lane) { return lane.title.section(u',', 0, 0).toLower(); });
    }
    for (const QString& state : QStringList{QString()} + states) {
        addChoiceAction(menu, state.isEmpty() ? tr("any") : state, state == m_query.filter.state,
                        [this, state] {
                            m_query.filter.state = state;
                            searchAgain();
                        });
    }
}

} // namespace scoreline::views
