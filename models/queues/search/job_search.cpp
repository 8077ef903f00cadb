#include "models/queues/search/job_search.h"

#include "models/base/async/background.h"
#include "models/base/values/number_text.h"
#include "models/queues/descriptions/queue_names.h"

namespace scoreline::queues {
namespace {

/// The first batch of this many keys is read ahead, so that small lanes do not cost a round trip each.
constexpr std::size_t keysReadAhead = 16;
constexpr qsizetype gapsNamed = 3;

QString placeText(const DescribedQueue& queue, qsizetype lane)
{
    return tr("%1, lane %2").arg(queueTitle(queue.address), queue.lanes[lane].title);
}

} // namespace

QString SearchCoverage::text() const
{
    const QString matches =
        matched == 0 ? tr("No match") : countText(matched, tr("%1 match"), tr("%1 matches"));
    if (isComplete()) {
        return countText(searched, tr("%2. The %1 job was searched."), tr("%2. All %1 jobs were searched."))
            .arg(matches);
    }
    if (hasEnded || !total) {
        return countText(searched, tr("%2 in the %1 job searched."), tr("%2 in the %1 jobs searched."))
            .arg(matches);
    }
    return tr("%1 so far, in %2 of %3 jobs.")
        .arg(matches, countText(searched), countText(std::max(*total, searched)));
}

QStringList SearchCoverage::gapTexts() const
{
    QStringList sentences = mapped(gaps.mid(0, gapsNamed), &Error::message);
    if (gaps.size() > gapsNamed) {
        sentences << countText(gaps.size() - gapsNamed, tr("%1 more lane was not searched."),
                               tr("%1 more lanes were not searched."));
    }
    if (tooLargeToDecode > 0) {
        sentences << countText(tooLargeToDecode,
                               tr("%1 payload is too large to decode, and was searched as stored."),
                               tr("%1 payloads are too large to decode, and were searched as stored."));
    }
    return sentences;
}

struct JobSearch::KeySearch {
    KeySearch(JobSearch& search, qsizetype queueIndex, const CountedKey& key, Origin origin)
        : queue(queueIndex), lane(key.searched.lane),
          matcher(std::make_shared<JobMatcher>(search.m_queues[queue], key.searched, search.m_filter,
                                               search.m_detail)),
          walk(search.m_session, search.m_queues[queue], key, matcher->fields(), matcher->readsErrors())
    {
        next.emplace(walk.next(), origin);
    }

    qsizetype queue;
    qsizetype lane;
    std::shared_ptr<const JobMatcher> matcher;
    RecordWalk walk;
    std::optional<ConcurrentTask<JobRecords>> next;
};

JobSearch::JobSearch(Session& session, QList<std::shared_ptr<JobSource>> sources, JobFilter filter,
                     MatchDetail detail)
    : m_session(session), m_sources(std::move(sources)), m_filter(std::move(filter)), m_detail(detail)
{
}

JobSearch::~JobSearch() = default;

ScoreCodec JobSearch::codec() const
{
    return m_sources.size() == 1 ? m_sources.first()->codec() : ScoreCodec();
}

Moment JobSearch::momentAt(double time) const
{
    const std::optional<Instant> instant = m_sources.size() > 1 ? codec().instantOf(time) : std::nullopt;
    return instant ? Moment(*instant) : RawScore{time};
}

Task<Done> JobSearch::run(Receiver receive, ProgressControl control)
{
    if (!m_isPrepared) {
        co_await prepare();
    }
    const NextBatch next = [&] { return searchBatch(receive); };
    const std::optional<qint64> left =
        m_coverage.total ? std::optional(*m_coverage.total - m_coverage.searched) : std::nullopt;
    co_await runBatches(left, control, next);
    if (m_coverage.hasEnded && m_coverage.searched == 0 && !m_coverage.gaps.isEmpty()) {
        co_return fail(m_coverage.gaps.first());
    }
    co_return Done{};
}

Task<Done> JobSearch::prepare()
{
    m_queues = co_await describeAll(m_sources);
    co_await checkStateName(m_filter.state, m_queues);

    m_coverage.total = 0;
    std::vector<Task<Done>> counting;
    counting.reserve(static_cast<std::size_t>(m_queues.size()));
    for (qsizetype queue = 0; queue < m_queues.size(); ++queue) {
        counting.push_back(countQueue(queue));
    }
    const QList<Result<Done>> outcomes = co_await runTogether(std::move(counting));
    for (const Result<Done>& outcome : outcomes) {
        co_await outcome;
    }
    std::ranges::stable_sort(m_unstarted, {}, [this](const std::pair<qsizetype, CountedKey>& key) {
        return std::pair(!m_queues[key.first].lanes[key.second.searched.lane].shown.holdsFailures, key.first);
    });
    m_isPrepared = true;
    co_return Done{};
}

Task<Done> JobSearch::countQueue(qsizetype queue)
{
    const DescribedQueue described = m_queues[queue];
    const Result<QList<SearchedKey>> keys = keysToSearch(described, m_filter, m_session.clock);
    if (!keys) {
        co_return m_queues.size() == 1 ? fail(keys.error())
                                       : noteGap(queueTitle(described.address), keys.error());
    }
    for (qsizetype lane = 0; lane < described.lanes.size(); ++lane) {
        if (described.lanes[lane].failure && mayInclude(m_filter, described, lane)) {
            co_await noteGap(placeText(described, lane), *described.lanes[lane].failure);
        }
    }
    m_hasKeys = m_hasKeys || !keys->isEmpty();
    const QList<Result<CountedKey>> counts = co_await countKeys(m_session, described, *keys);
    for (qsizetype index = 0; index < counts.size(); ++index) {
        const Result<CountedKey>& key = counts[index];
        if (!key) {
            co_await noteGap(placeText(described, keys->at(index).lane), key.error());
        } else if (key->jobs != 0) {
            m_unstarted.emplaceBack(queue, *key);
            m_coverage.total =
                m_coverage.total && key->jobs ? std::optional(*m_coverage.total + *key->jobs) : std::nullopt;
        }
    }
    co_return Done{};
}

Task<Batch> JobSearch::searchBatch(const Receiver& receive)
{
    const Origin origin = co_await currentOrigin();
    while (!m_unstarted.isEmpty() && m_started.size() < keysReadAhead) {
        const auto [queue, key] = m_unstarted.takeFirst();
        m_started.push_back(std::make_unique<KeySearch>(*this, queue, key, origin));
    }
    MatchedBatch batch;
    if (!m_started.empty()) {
        KeySearch& key = *m_started.front();
        const qsizetype queue = key.queue;
        const std::shared_ptr<const JobMatcher> matcher = key.matcher;
        Result<JobRecords> read = co_await attempt(key.next->join());
        if (!read) {
            co_await noteGap(placeText(m_queues[queue], key.lane), read.error());
        }
        if (!read || read->isLast) {
            m_started.pop_front();
        } else {
            key.next.emplace(key.walk.next(), origin);
        }
        // The records are freed on the other thread too.
        const auto records = std::make_shared<JobRecords>(std::move(read).value_or(JobRecords()));
        const std::function<Result<MatchedBatch>()> match = [matcher, records] {
            return matcher->match(std::move(*records));
        };
        batch = co_await runInBackground(match);
        const ScoreCodec own = m_queues[queue].codec;
        for (FoundJob& job : batch.matches) {
            job.queue = queue;
            if (own != codec()) {
                const std::optional<Instant> time = job.time ? own.instantOf(*job.time) : std::nullopt;
                job.time = time ? std::optional(codec().scoreOf(*time)) : std::nullopt;
            }
        }
    }
    const qint64 matched = batch.matches.size();
    if (matched > 0) {
        co_await receive(std::move(batch.matches));
    }
    m_coverage.matched += matched;
    m_coverage.searched += batch.searched;
    m_coverage.tooLargeToDecode += batch.tooLargeToDecode;
    m_coverage.hasEnded = m_started.empty() && m_unstarted.isEmpty();
    co_return Batch{.handled = batch.searched, .isLast = m_coverage.hasEnded};
}

/// Fails if the rest cannot be searched either.
Result<Done> JobSearch::noteGap(const QString& place, const Error& error)
{
    if (error.kind == ErrorKind::Unreachable || error.kind == ErrorKind::Stopped) {
        return fail(error);
    }
    m_coverage.gaps.append(error.withCause(tr("%1 was not searched: %2").arg(place, error.cause)));
    return Done{};
}

QueueAddress addressOf(const FoundJob& job, const DescribedQueue& searched)
{
    QueueAddress address = searched.address;
    if (address.isInstallation()) {
        address.name = job.queueName;
    }
    return address;
}

} // namespace scoreline::queues
