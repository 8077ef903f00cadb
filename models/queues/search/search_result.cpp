#include "models/queues/search/search_result.h"

namespace scoreline::queues {
namespace {

constexpr qsizetype maxMatchMarks = 2000;

} // namespace

Task<Done> SearchResult::run(ProgressControl control, qint64 wanted)
{
    std::stop_source enough;
    const std::stop_callback forwardStop(control.stop, [&enough] { enough.request_stop(); });
    const ProgressControl steered{enough.get_token(), [&](const Progress& progress) {
                                      if (m_jobs.size() >= wanted) {
                                          enough.request_stop();
                                      }
                                      if (control.onProgress) {
                                          control.onProgress(progress);
                                      }
                                  }};
    const JobSearch::Receiver keep = [this](const QList<FoundJob>& matches) { return take(matches); };
    co_return co_await m_search.run(keep, steered);
}

Task<Done> SearchResult::take(QList<FoundJob> matches)
{
    qint64 row = m_jobs.size();
    co_await m_jobs.append(matches);
    m_laneCounts[{matches.first().queue, matches.first().lane}] += matches.size();
    for (const FoundJob& job : std::as_const(matches)) {
        if (job.time) {
            m_times.add(*job.time);
        }
        if (job.time && m_marks.size() < maxMatchMarks) {
            m_marks.emplaceBack(Member{job.id, *job.time}, row);
        }
        ++row;
    }
    co_return Done{};
}

Density SearchResult::density(const DensityRequest& request) const
{
    const QList<Member> marks = mapped(m_marks, &std::pair<Member, qint64>::first);
    return m_times.density(request, marks);
}

std::optional<qint64> SearchResult::rowOfMark(const Member& mark) const
{
    const auto found = std::ranges::find(m_marks, mark, &std::pair<Member, qint64>::first);
    return found != m_marks.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace scoreline::queues
