// The part of LibrarySource that finds one job.

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/libraries/library_source.h"

#include <algorithm>

namespace scoreline::queues {
namespace {

constexpr qint64 mostScannedForAnId = qint64{640} * 1024 * 1024;
/// Nobody has asked for this search: the chosen job has just left its place.
constexpr qint64 mostScannedAfterDeparture = qint64{32} * 1024 * 1024;
/// After a long search has failed, only shelves so small are searched again.
constexpr qint64 membersOfASmallShelf = 200;
constexpr qint64 bytesOfASmallShelf = qint64{256} * 1024;

void askWhere(Questions& questions, const Shelf& shelf, const QByteArray& member)
{
    const QByteArray name = "where " + shelf.key;
    if (shelf.kind == Shelf::Kind::SortedSet) {
        questions.ask(name, Command("ZSCORE", shelf.key, member));
        questions.ask("rank " + shelf.key, Command("ZRANK", shelf.key, member));
    } else if (shelf.kind == Shelf::Kind::Set) {
        questions.ask(name, Command("SISMEMBER", shelf.key, member));
    } else if (shelf.isList()) {
        const int direction = shelf.kind == Shelf::Kind::ListTakenFromLeft ? 1 : -1;
        questions.ask(name,
                      Command("LPOS", shelf.key, member, "RANK", direction, "MAXLEN", deepestListPlace));
    }
}

std::optional<ShelfItem> itemOn(const Shelf& shelf, qint64 size, const QByteArray& member,
                                const Answers& answers)
{
    const Reply& where = answers.at("where " + shelf.key);
    if (where.isNil() || (shelf.kind == Shelf::Kind::Set && where.integer == 0)) {
        return std::nullopt;
    }
    ShelfItem item{.key = shelf.key, .member = member};
    if (shelf.kind == Shelf::Kind::SortedSet) {
        item.score = where.score();
        item.place = answers.count("rank " + shelf.key);
    } else if (shelf.isList()) {
        item.place = shelf.kind == Shelf::Kind::ListTakenFromLeft
                         ? where.integer
                         : std::max<qint64>(size - 1 - where.integer, 0);
    }
    return item;
}

} // namespace

Task<Job> LibrarySource::readJob(QByteArray id)
{
    Lookup lookup = co_await examine(id);
    Job& job = lookup.sighting.job;
    Outlook outlook;
    if (job.state == JobState::Scheduled || lookup.sighting.hasLostLock) {
        const Concern concern{lookup.sighting, m_layout[*job.lane].meaning == Meaning::Due};
        outlook = co_await survey(lookup.answers, concern);
    }
    job.why = explain(lookup.sighting, job.lane ? &m_layout[*job.lane] : nullptr, outlook, shownNow());
    co_return job;
}

Task<RunNowPlan> LibrarySource::planRunNow(QByteArray id)
{
    const Lookup lookup = co_await examine(id);
    const Sighting& sighting = lookup.sighting;
    if (sighting.recordFailure) {
        co_return fail(*sighting.recordFailure);
    }
    if (!sighting.job.canRunNow) {
        const LibraryLane* lane = sighting.job.lane ? &m_layout[*sighting.job.lane] : nullptr;
        co_return fail(ErrorKind::BadInput,
                       tr("Scoreline cannot make the job %1 run now. %2")
                           .arg(previewText(id), explain(sighting, lane, Outlook(), shownNow())));
    }
    RunNowPlan plan = co_await planFor(sighting, lookup.answers);
    const Concern onceReady{.job = sighting};
    const Outlook outlook = co_await survey(lookup.answers, onceReady);
    plan.cautions = outlook.obstacles + plan.cautions + outlook.blindSpots;
    co_return plan;
}

Task<RunNowPlan> LibrarySource::planFor(Sighting sighting, Answers /*answers*/)
{
    co_return co_await JobSource::planRunNow(sighting.job.id);
}

bool LibrarySource::standsFor(const QByteArray& member, const QByteArray& id) const
{
    return idIn(member) == id;
}

Task<LibrarySource::Lookup> LibrarySource::examine(QByteArray id)
{
    if (id.isEmpty()) {
        co_return fail(ErrorKind::BadInput, tr("The job's id is empty."), tr("Give the id of a job."));
    }
    if (const Origin origin = co_await currentOrigin(); origin == Origin::User) {
        m_fruitless.outcome = ShelfSearch();
    }
    co_await findShelves();
    Lookup lookup = co_await locate(id);
    if (!lookup.sighting.job.lane && !lookup.doubt && !lookup.longLane) {
        // The lanes are not read at one instant, so a job that moves can slip between them.
        lookup = co_await locate(id);
    }
    Job& job = lookup.sighting.job;
    if (job.lane && m_fruitless.id == id) {
        m_fruitless = FruitlessSearch();
    }
    const QString departure = m_fruitless.id == id ? m_fruitless.departure : QString();
    if (!job.lane && lookup.doubt) {
        const QString doubt = cannotTellText(tr("where the job %1 is").arg(previewText(id)), *lookup.doubt);
        co_return fail(lookup.doubt->kind, (departure + u' ' + doubt).trimmed(), lookup.doubt->remedy);
    }
    if (!departure.isEmpty()) {
        lookup.sighting.notes << departure;
    }
    const bool isPresumed = !job.lane && lookup.longLane;
    if (isPresumed) {
        job.lane = lookup.longLane;
        job.state = m_layout[*job.lane].shown.state;
        lookup.sighting.notes << tr("That is a guess from its record: it is in no other lane, and the search "
                                    "gave up after the first %1 jobs of this one.")
                                     .arg(countText(deepestListPlace));
    }
    const QList<Sighting> alone{lookup.sighting};
    const QList<Sighting> described = co_await describe(alone, Depth::Whole);
    lookup.sighting = described.first();
    if (isPresumed && lookup.sighting.record != Presence::Present) {
        co_return fail(ErrorKind::BadInput,
                       tr("Cannot tell where the job %1 is: no record of it was read, and the search gave up "
                          "after the first %2 jobs of a list.")
                           .arg(previewText(id), countText(deepestListPlace)));
    }
    co_return lookup;
}

Task<LibrarySource::Lookup> LibrarySource::locate(QByteArray id)
{
    const ShelfItem* remembered = m_members.object(id);
    const ShelfItem wanted = remembered != nullptr ? *remembered : ShelfItem{.member = id};
    Questions questions = queueQuestions();
    for (const LibraryLane& lane : std::as_const(m_layout)) {
        for (const Shelf& shelf : lane.shelves) {
            if (!lane.isSearched || shelf.kind == Shelf::Kind::SortedSet || shelf.key == wanted.key) {
                askWhere(questions, shelf, wanted.member);
            }
        }
    }
    Lookup lookup{.sighting = {.job = {.id = id}}};
    lookup.answers = co_await m_reader.read(questions);
    pickOut(lookup, wanted);
    if (lookup.sighting.job.lane) {
        co_return lookup;
    }
    co_return co_await search(lookup);
}

void LibrarySource::pickOut(Lookup& lookup, const ShelfItem& wanted)
{
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        const LibraryLane& layout = m_layout[lane];
        lookup.doubt = lookup.doubt ? lookup.doubt : layout.failure;
        for (const Shelf& shelf : layout.shelves) {
            const qint64 size = sizeOf(shelf, lookup.answers);
            if (const std::optional<ShelfItem> item = itemOn(shelf, size, wanted.member, lookup.answers)) {
                place(lookup, *item);
                return;
            }
            lookup.doubt = lookup.doubt ? lookup.doubt : lookup.answers.failure("where " + shelf.key);
            if (shelf.isList() && !layout.isSearched && size > deepestListPlace) {
                lookup.longLane = lane;
            }
        }
    }
}

QString LibrarySource::noteDeparture(const QByteArray& id)
{
    const std::unique_ptr<ShelfItem> last(m_members.take(id));
    if (!last) {
        return {};
    }
    for (const LibraryLane& lane : std::as_const(m_layout)) {
        if (std::ranges::find(lane.shelves, last->key, &Shelf::key) != lane.shelves.end()) {
            return tr("It has left %1.").arg(lane.shown.title);
        }
    }
    return tr("It has left its lane.");
}

Task<ShelfSearch> LibrarySource::searchLanes(QByteArray id, Answers answers)
{
    const bool isRepeat = m_fruitless.id == id && m_fruitless.outcome.wasLong;
    QList<Shelf> shelves;
    for (const LibraryLane& lane : std::as_const(m_layout)) {
        for (const Shelf& shelf : lane.shelves) {
            const std::optional<qint64> size = answers.count("size " + shelf.key);
            const bool isSmall = size && *size <= membersOfASmallShelf &&
                                 m_reader.sizes().bytesOf(shelf.key, *size) <= bytesOfASmallShelf;
            if (lane.isSearched && size != 0 && (isSmall || !isRepeat)) {
                shelves.append(shelf);
            }
        }
    }
    const std::function<bool(const QByteArray&)> fits = [this, id](const QByteArray& member) {
        return standsFor(member, id);
    };
    const qint64 mostScanned = m_members.contains(id) ? mostScannedAfterDeparture : mostScannedForAnId;
    const ShelfSearch outcome = co_await searchShelves(m_reader, shelves, id, fits, mostScanned);
    if (outcome.found) {
        co_return outcome;
    }
    if (m_fruitless.id != id) {
        m_fruitless = FruitlessSearch{.id = id};
    }
    if (const QString departure = noteDeparture(id); !departure.isEmpty()) {
        m_fruitless.departure = departure;
    }
    if (!isRepeat) {
        m_fruitless.outcome = outcome;
    }
    co_return m_fruitless.outcome;
}

Task<LibrarySource::Lookup> LibrarySource::search(Lookup lookup)
{
    ShelfSearch outcome = co_await searchLanes(lookup.sighting.job.id, lookup.answers);
    if (outcome.found && outcome.found->score && !outcome.found->place) {
        // A scan of a sorted set does not tell the rank.
        const Command ask("ZRANK", outcome.found->key, outcome.found->member);
        const Result<Reply> rank = co_await attempt(m_reader.readOne(ask));
        outcome.found->place = rank && !rank->isNil() ? std::optional(rank->integer) : std::nullopt;
    }
    if (outcome.found) {
        place(lookup, *outcome.found);
    } else if (outcome.failure) {
        lookup.doubt = outcome.failure;
    } else if (outcome.gaveUp) {
        lookup.doubt =
            Error(ErrorKind::BadInput, tr("the lanes are too long to search, so the search gave up."),
                  tr("Pick the job from its lane's list."));
    }
    co_return lookup;
}

void LibrarySource::place(Lookup& lookup, const ShelfItem& item)
{
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        // A due job will join the back of the ready ones.
        const auto ready = std::ranges::find_if(m_layout, &LibraryLane::isReady);
        const qint64 inOtherLanes = m_layout[lane].meaning == Meaning::Due && ready != m_layout.end()
                                        ? sizeOf(ready - m_layout.begin(), lookup.answers).value_or(0)
                                        : 0;
        qint64 before = 0;
        for (const Shelf& shelf : std::as_const(m_layout[lane].shelves)) {
            if (shelf.key == item.key) {
                lookup.sighting = sightingOf(lane, item);
                if (item.place) {
                    lookup.sighting.job.rank = *item.place + before;
                    // The shelves of a searched lane are separate queues, not parts of one.
                    lookup.sighting.ahead =
                        *item.place + (m_layout[lane].isSearched ? 0 : inOtherLanes + before);
                }
                return;
            }
            before += sizeOf(shelf, lookup.answers);
        }
    }
}

} // namespace scoreline::queues
