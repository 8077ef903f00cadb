#include "ui/views/job_search/job_search_view.h"

#include "models/base/values/number_text.h"
#include "models/queues/descriptions/queue_names.h"
#include "ui/kit/widgets/progress_strip.h"

namespace scoreline::views {

using namespace queues;

JobSearchView::JobSearchView(ViewContext& context)
    : View(context), m_actions(*this), m_lane(tr("Matches"), 1, {}),
      m_canvas(new TimelineCanvas(session(), {&m_lane})),
      m_find(lineEdit("findInQueues", tr("Search all jobs"), tr("Search id, name, payload or error"))),
      m_matches(new MatchList(*this, m_actions, {{m_find, 100}})),
      m_inspector(
          *this,
          [this](Details& details, const std::shared_ptr<JobSource>& source, const Job& job) {
              m_actions.addButtons(details, source, job);
              QueueAddress queue = source->address();
              queue.name = queue.isInstallation() ? job.queueName : queue.name;
              details.link("openQueue", {tr("Show it in %1").arg(qualifiedNameOf(queue).left(30)),
                                         [this, queue, id = job.id] { emit jobWanted(queue, id); }});
          },
          [] {
              return Details(tr("Search"))
                  .paragraph(tr("The text may be anywhere in a job's id, name, payload or error, in any "
                                "letter case. Payloads are decoded first."))
                  .paragraph(tr("Drag over the timeline to narrow the search by time."));
          })
{
    QLabel* title = plainLabel(tr("Search all jobs"));
    title->setFont(themeFont(Font::Title));
    content().insertWidget(0, title);
    addItems(content(), {new ProgressStrip(runner()), &notice(), {m_canvas, 1}, {m_matches, 3}});
    addPoller(m_inspector.poller());
    setTimeline(m_canvas);
    setFocusProxy(m_find);
    m_find->setMaximumWidth(300);
    m_canvas->setAccessibleName(tr("The matching jobs over time"));
    m_canvas->showMinimap(false);
    m_canvas->showStatic(ScoreCodec(), std::nullopt);

    connect(m_find, &QLineEdit::returnPressed, this, [this] { search(m_find->text()); });
    connect(m_matches, &MatchList::advanced, this, &JobSearchView::showMatches);
    connect(m_matches, &MatchList::jobChosen, this,
            [this](const std::shared_ptr<JobSource>& source, const QByteArray& id) {
                m_inspector.choose(source, id);
            });
    connect(m_canvas, &TimelineCanvas::viewChanged, this, &JobSearchView::showDensity);
    connect(m_canvas, &TimelineCanvas::memberPicked, this,
            [this](qsizetype /*lane*/, const Member& mark) { m_matches->chooseMark(mark); });
    connect(m_canvas, &TimelineCanvas::rangeSelected, this,
            [this](qsizetype /*lane*/, std::optional<ScoreRange> range) {
                if (m_matches->result() != nullptr) {
                    m_isNarrowed = range.has_value();
                    m_matches->narrowTo(range);
                }
            });
    connect(&m_actions, &JobActions::changed, m_matches, &MatchList::searchAgain);
    connect(&context.overview, &health::Overview::changed, this, [this] {
        if (m_awaitsQueues) {
            search(m_text);
        }
    });
    showMatches();
}

void JobSearchView::readAgain()
{
    refresh();
    if (isVisible()) {
        m_matches->searchAgain();
    }
}

void JobSearchView::search(const QString& text)
{
    health::Overview& overview = context().overview;
    m_text = text.trimmed();
    m_find->setText(m_text);
    m_inspector.clear();
    m_isNarrowed = false;
    m_awaitsQueues = !m_text.isEmpty() && !overview.checkup().diagnosis() && overview.isLoading();
    m_matches->clear();
    if (m_text.isEmpty() || m_awaitsQueues) {
        return;
    }
    const QList<std::shared_ptr<JobSource>> sources = withoutOverlap(overview.queues().sources());
    m_canvas->showStatic(sources.size() == 1 ? sources.first()->codec() : ScoreCodec(), std::nullopt);
    m_matches->search({.sources = sources,
                       .filter = {.text = m_text.toUtf8(), .searchesErrors = true},
                       .scope = tr("The jobs that contain “%1”.").arg(m_text),
                       .gap = overview.status().isComplete
                                  ? QString()
                                  : tr("Some queues may be missing from the overview.")});
}

bool JobSearchView::isSettled() const
{
    return View::isSettled() && m_matches->isSettled() && !m_awaitsQueues && !m_inspector.isReadingDetails();
}

void JobSearchView::showEvent(QShowEvent* /*event*/)
{
    setPollersActive(true);
}

void JobSearchView::hideEvent(QHideEvent* /*event*/)
{
    setPollersActive(false);
}

void JobSearchView::showMatches()
{
    const SearchResult* result = m_matches->result();
    if (result == nullptr) {
        m_lane.clear();
        m_canvas->update();
        banner().showMessage(
            Tone::Neutral, {},
            m_awaitsQueues ? tr("Looking for queues…")
                           : tr("Type what the job contains, such as a customer's id, and press Enter."));
        return;
    }
    const SearchCoverage& coverage = result->search().coverage();
    const QString found =
        countText(coverage.matched, tr("%1 job contains “%2”."), tr("%1 jobs contain “%2”."))
            .arg(m_text.left(60));
    const QString none =
        coverage.isComplete() ? tr("No job contains “%1”.") : tr("No job with “%1” was found so far.");
    banner().showMessage(Tone::Neutral, coverage.matched > 0 ? found : none.arg(m_text.left(60)),
                         coverage.matched == 0 && coverage.hasEnded
                             ? tr("A job that its library has removed cannot be found.")
                             : QString());
    m_canvas->setExtent(result->times().extent());
    if (!m_isNarrowed) {
        m_canvas->keepFitted();
    }
    showDensity();
    if (coverage.matched > 0 && !m_inspector.chosenId() && m_matches->table().selection().isEmpty()) {
        m_matches->table().chooseRow(0);
    }
}

void JobSearchView::showDensity()
{
    if (const SearchResult* result = m_matches->result()) {
        m_lane.setDensity(result->density(m_canvas->requestFor({}, m_lane)));
        m_lane.setSubtitle(countText(result->jobs().size()));
        m_canvas->update();
    }
}

} // namespace scoreline::views
