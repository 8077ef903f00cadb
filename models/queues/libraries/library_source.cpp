#include "models/queues/libraries/library_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <algorithm>
#include <cmath>

namespace scoreline::queues {
namespace {

constexpr qsizetype rememberedBytes = qsizetype{32} * 1024 * 1024;
constexpr qsizetype bytesPerRememberedMember = 200;
constexpr qsizetype longestShownArgument = qsizetype{16} * 1024;

QList<JobLane> shownLanes(const QList<LibraryLane>& lanes)
{
    QList<JobLane> shown;
    for (const LibraryLane& lane : lanes) {
        shown.append(lane.shown);
    }
    return shown;
}

std::optional<qint64> sum(std::optional<qint64> one, std::optional<qint64> other)
{
    return one && other ? std::optional(*one + *other) : std::nullopt;
}

} // namespace

LibrarySource::LibrarySource(Session& session, QList<LibraryLane> lanes)
    : JobSource(session, ScoreCodec(Unit::Milliseconds), shownLanes(lanes)), m_layout(std::move(lanes)),
      m_reader(session.sizes), m_members(rememberedBytes)
{
}

Task<QueueStatus> LibrarySource::readStatus()
{
    co_await findShelves();
    QueueStatus status{.now = shownNow(), .due = 0};
    Questions questions = queueQuestions();
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        askAboutTimes(questions, lane);
    }
    const Answers answers = co_await m_reader.read(questions);

    Concern concern;
    Outlook counting;
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        countLane(status, counting, lane, answers);
        concern.hasTimedJobs |= m_layout[lane].meaning == Meaning::Due && status.laneSizes.last() != 0;
    }
    const Outlook outlook = co_await survey(answers, concern);
    status.obstacles = outlook.obstacles;
    status.blindSpots = outlook.blindSpots + counting.blindSpots;
    status.expiredLeases = sum(outlook.expiredLeases, counting.expiredLeases);
    status.firstDue = co_await readFirstDue(answers);
    status.finishedSoFar = co_await readFinished(answers);
    co_return status;
}

Questions LibrarySource::queueQuestions() const
{
    Questions questions;
    for (const LibraryLane& lane : m_layout) {
        for (const Shelf& shelf : lane.shelves) {
            questions.ask("size " + shelf.key, shelf.readSize());
        }
    }
    askAboutQueue(questions);
    return questions;
}

void LibrarySource::askAboutTimes(Questions& questions, qsizetype lane) const
{
    const LibraryLane& layout = m_layout[lane];
    if (layout.meaning == Meaning::Due || layout.meaning == Meaning::LeaseDeadline) {
        const double upTo = layout.shown.codec.lastScoreLike(scoreOf(lane, shownNow()));
        questions.ask("past", Command("ZCOUNT", *layout.shown.key, "-inf", upTo), lane);
    }
    if (layout.meaning == Meaning::Due || layout.isReady) {
        for (const Shelf& shelf : layout.shelves) {
            questions.ask("head " + shelf.key, shelf.readRange(0, 1));
        }
    }
}

void LibrarySource::countLane(QueueStatus& status, Outlook& outlook, qsizetype lane,
                              const Answers& answers) const
{
    const LibraryLane& layout = m_layout[lane];
    const Result<qint64> size = sizeOf(lane, answers);
    status.laneSizes.append(valueOf(size));
    if (!size) {
        outlook.cannotTell(tr("what is in the lane %1").arg(layout.shown.title), size.error());
    }
    if (layout.isReady) {
        status.due = sum(status.due, valueOf(size));
    } else if (layout.meaning == Meaning::Due) {
        status.due = sum(status.due, answers.count("past", lane));
    } else if (layout.meaning == Meaning::LeaseDeadline) {
        outlook.expiredLeases = answers.count("past", lane);
    }
}

Task<std::optional<double>> LibrarySource::readFirstDue(Answers answers)
{
    QList<Sighting> timed;
    QList<Sighting> ready;
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        for (const Shelf& shelf : std::as_const(m_layout[lane].shelves)) {
            for (const ShelfItem& item : itemsOfRange(shelf, 0, answers.at("head " + shelf.key))) {
                (m_layout[lane].isReady ? ready : timed).append(sightingOf(lane, item));
            }
        }
    }
    ready = co_await describe(ready, Depth::Row);
    timed += ready;
    std::optional<double> first;
    for (const Sighting& head : std::as_const(timed)) {
        if (head.job.time && (!first || *head.job.time < *first)) {
            first = head.job.time;
        }
    }
    co_return first;
}

Task<std::optional<qint64>> LibrarySource::readFinished(Answers answers)
{
    QList<qsizetype> finished;
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        const JobState state = m_layout[lane].shown.state;
        if (state == JobState::Done || state == JobState::Dead) {
            if (m_layout[lane].meaning != Meaning::Finished || !sizeOf(lane, answers)) {
                co_return std::optional<qint64>();
            }
            finished.append(lane);
        }
    }
    const std::optional<Error> counting = answers.failure("past");
    if (finished.isEmpty() || (counting && counting->kind == ErrorKind::CommandDenied)) {
        co_return std::optional<qint64>();
    }
    co_return co_await countFinished(finished);
}

Task<JobPage> LibrarySource::readJobs(qsizetype lane, PageRequest request)
{
    if (lane < 0 || lane >= m_layout.size()) {
        co_return fail(ErrorKind::BadInput, tr("This queue has no such lane."));
    }
    JobPage page;
    QList<ShelfItem> items;
    if (const std::optional<QByteArray> key = m_layout[lane].shown.key) {
        // The page's own reads would be denied anew each time. This one is not repeated.
        co_await m_reader.readOne(Command("ZCOUNT", *key, 0, 0));
        const MemberPage members = co_await readMembers(lane, request);
        page = {.total = members.inRange, .offset = members.offset};
        for (const MemberRow& row : members.rows) {
            items.append({*key, row.member.name, row.member.score, row.rank});
        }
    } else {
        items = co_await readListed(lane, request, page);
    }
    QList<Sighting> sightings;
    for (const ShelfItem& item : std::as_const(items)) {
        sightings.append(sightingOf(lane, item));
    }
    sightings = co_await describe(sightings, Depth::Row);
    for (const Sighting& sighting : std::as_const(sightings)) {
        page.jobs.append(sighting.job);
    }
    co_return page;
}

Task<QList<ShelfItem>> LibrarySource::readListed(qsizetype lane, PageRequest request, JobPage& page)
{
    if (request.startRank.value_or(request.offset) < 0 || request.count < 1 || request.count > maxPageRows) {
        co_return fail(ErrorKind::BadInput, tr("The rows asked for are out of range."),
                       tr("Ask for 1 to %1 rows, from row 0 on.").arg(countText(maxPageRows)));
    }
    co_await findShelves();
    const QList<Shelf> shelves = m_layout[lane].shelves;
    Questions questions;
    for (const Shelf& shelf : shelves) {
        questions.ask("size " + shelf.key, shelf.readSize());
    }
    const Answers answers = co_await m_reader.read(questions);
    page.total = co_await sizeOf(lane, answers);
    page.offset = request.offset;
    if (request.startRank) {
        page.offset =
            std::max<qint64>(request.reversed ? page.total - 1 - *request.startRank : *request.startRank, 0);
    }
    const qint64 count = std::clamp<qint64>(page.total - page.offset, 0, request.count);
    qint64 first = request.reversed ? page.total - page.offset - count : page.offset;

    QList<ShelfSlice> slices;
    for (const Shelf& shelf : shelves) {
        const qint64 from = std::max<qint64>(first, 0);
        const qint64 to = std::min(first + count, sizeOf(shelf, answers));
        if (from < to) {
            slices.append({shelf, from, to - from});
        }
        first -= sizeOf(shelf, answers);
    }
    QList<ShelfItem> items = co_await readSlices(m_reader, slices);
    if (request.reversed) {
        std::reverse(items.begin(), items.end());
    }
    co_return items;
}

Sighting LibrarySource::sightingOf(qsizetype lane, const ShelfItem& item)
{
    const LibraryLane& layout = m_layout[lane];
    Sighting sighting{.job = {.id = idOf(item.member), .state = layout.shown.state, .lane = lane},
                      .item = item};
    if (ShelfItem* remembered = m_members.object(sighting.job.id)) {
        remembered->key = item.key;
    }
    // Outside the due times, infinity and -1 stand for "never".
    if (layout.shown.key && item.score &&
        (layout.meaning == Meaning::Due || (std::isfinite(*item.score) && *item.score > 0))) {
        sighting.job.time = timeIn(lane, *item.score);
    }
    return sighting;
}

double LibrarySource::timeIn(qsizetype lane, double score) const
{
    const bool hasSequence = m_layout[lane].shown.codec.unit() == Unit::MillisecondsWithSequence;
    return hasSequence ? std::floor(timeOf(lane, score)) : timeOf(lane, score);
}

QByteArray LibrarySource::idOf(const QByteArray& member)
{
    QByteArray id = idIn(member);
    const ShelfItem* known = id != member ? m_members.object(id) : nullptr;
    if (id != member && (known == nullptr || known->member != member)) {
        m_members.insert(id, new ShelfItem{.member = member}, member.size() + bytesPerRememberedMember);
    }
    return id;
}

Result<qint64> LibrarySource::sizeOf(qsizetype lane, const Answers& answers) const
{
    if (m_layout[lane].failure) {
        return fail(*m_layout[lane].failure);
    }
    qint64 size = 0;
    for (const Shelf& shelf : m_layout[lane].shelves) {
        if (const std::optional<Error> failure = answers.failure("size " + shelf.key)) {
            return fail(*failure);
        }
        size += sizeOf(shelf, answers);
    }
    return size;
}

qint64 LibrarySource::sizeOf(const Shelf& shelf, const Answers& answers)
{
    return answers.count("size " + shelf.key).value_or(0);
}

Task<Done> LibrarySource::findShelves()
{
    co_return Done{};
}

double LibrarySource::realNow() const
{
    return std::floor(codec().scoreOf(session().clock.runningTime()));
}

QStringList LibrarySource::linesOf(const QList<Command>& commands)
{
    QStringList lines;
    for (const Command& command : commands) {
        QStringList words;
        for (const QByteArray& argument : command.arguments()) {
            words.append(quotedArgument(argument.left(longestShownArgument)));
            if (argument.size() > longestShownArgument) {
                words.last() += tr("… (%1 in all)").arg(byteSizeText(argument.size()));
            }
        }
        lines.append(words.join(u' '));
    }
    return lines;
}

} // namespace scoreline::queues
