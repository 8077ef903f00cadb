#include "ui/views/jobs/queue_search.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

namespace scoreline::views {

using namespace queues;

namespace {

Task<Job> readJobOf(std::shared_ptr<JobSource> source, QByteArray id)
{
    co_return co_await source->readJob(id);
}

} // namespace

QueueSearch::QueueSearch(QueueView& view, TimelineCanvas& canvas)
    : m_canvas(canvas),
      m_field(lineEdit("findJob", tr("Search the jobs"), tr("Search id, payload or error"))),
      m_end(button("endSearch", tr("Back to the lanes"), "link")),
      m_matches(new MatchList(view, view.actions(), {m_end})), m_lane(tr("Matches"), 4, {})
{
    m_field->setMaximumWidth(240);
    m_field->setToolTip(
        tr("Type a job's id, or any text in its name, payload or error, and press Enter (Ctrl+F)"));
    view.guard().protect(m_matches->actionButtons(), {AclAction::ChangeLibraryJobs});
    setLayout(column({m_matches}));
    hide();

    connect(m_end, &QPushButton::clicked, this, [this] { reset(m_source); });
    connect(m_field, &QLineEdit::returnPressed, this, &QueueSearch::search);
    connect(m_field, &QLineEdit::textEdited, this, [this](const QString& text) {
        if (text.isEmpty() && isSearching()) {
            search();
        }
    });
    connect(m_matches, &MatchList::advanced, this, &QueueSearch::showMatches);
    connect(m_matches, &MatchList::jobChosen, this,
            [this](const std::shared_ptr<JobSource>& /*source*/, const QByteArray& id) {
                m_typedId.reset();
                m_lookingUp.cancel();
                emit jobChosen(id);
            });
    connect(&canvas, &TimelineCanvas::viewChanged, this, &QueueSearch::showDensity);
    connect(&view.actions(), &JobActions::changed, m_matches, &MatchList::searchAgain);
}

void QueueSearch::reset(const std::shared_ptr<JobSource>& source)
{
    m_source = source;
    m_field->clear();
    end();
}

void QueueSearch::end()
{
    const bool wasSearching = isSearching();
    m_lookingUp.cancel();
    m_typedId.reset();
    m_matches->clear();
    hide();
    if (wasSearching) {
        emit searchingChanged(false);
    }
}

void QueueSearch::search()
{
    const QString text = m_field->text().trimmed();
    if (text.isEmpty()) {
        end();
        emit jobChosen(std::nullopt);
        return;
    }
    // The job with exactly this id comes first, and needs no search.
    const QByteArray id = unescapeBytes(m_field->text().toUtf8());
    m_typedId = id;
    m_isTimelineFitted = false;
    m_lookingUp.start(readJobOf(m_source, id), [this, id](const Result<Job>& job) {
        if (job && job->state != JobState::Missing) {
            m_typedId.reset();
            m_isTimelineFitted = true;
            emit jobChosen(id);
        }
        showMatches();
    });
    m_matches->search({{m_source},
                       {.text = text.toUtf8(), .searchesErrors = true},
                       tr("The jobs that contain “%1”.").arg(text)});
    show();
    emit searchingChanged(true);
}

void QueueSearch::showMatches()
{
    const SearchResult* result = m_matches->result();
    if (result == nullptr) {
        return;
    }
    if (m_typedId && !m_lookingUp.isBusy() && result->jobs().size() > 0) {
        m_typedId.reset();
        m_matches->table().chooseRow(0);
    } else if (m_typedId && !m_lookingUp.isBusy() && !m_matches->isRunning()) {
        // The inspector then says why there is no such job.
        emit jobChosen(*std::exchange(m_typedId, std::nullopt));
    }
    const std::optional<ScoreRange> extent = result->times().extent();
    const ScoreRange view = m_canvas.scene().view;
    if (extent && !m_matches->isRunning() && !std::exchange(m_isTimelineFitted, true) &&
        (!view.contains(extent->from) || !view.contains(extent->to))) {
        const ScoreRange both{std::min(view.from, extent->from), std::max(view.to, extent->to)};
        m_canvas.showRange({both.from - both.width() / 20, both.to + both.width() / 20});
    }
    showDensity();
}

void QueueSearch::showDensity()
{
    if (const SearchResult* result = m_matches->result()) {
        m_lane.setDensity(result->density(m_canvas.requestFor({}, m_lane)));
        m_lane.setSubtitle(countText(result->jobs().size()));
        m_canvas.update();
    }
}

} // namespace scoreline::views
