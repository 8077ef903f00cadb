#include "models/health/doctor/evidence.h"

#include "models/health/doctor/checks.h"
#include "models/keys/session/read_batch.h"

namespace scoreline::health {

using namespace history;

namespace {

using AllEvidence = QList<Result<KeyEvidence>>;

void askForTally(ReadBatch& batch, KeyEvidence& key, Probe probe, ScoreRange range)
{
    const KeyFacts& facts = key.facts;
    if (!facts.finiteRange || range.to < facts.finiteRange->from || range.from > facts.finiteRange->to) {
        return;
    }
    const QByteArray& name = facts.key;
    Result<Tally>& place = key.tallies[probe];
    batch.requestInto(Command("ZCOUNT", name, range.from, range.to), place,
                      [](Tally& tally, const Reply& count) { tally.count = count.integer; });
    batch.requestInto(Command("ZRANGE", name, range.from, range.to, "BYSCORE", "LIMIT", 0, 1, "WITHSCORES"),
                      place, [](Tally& tally, const Reply& first) {
                          // The members may have been removed between the two commands.
                          tally = first.size() == 0 ? Tally() : Tally{tally.count, membersOf(first).value(0)};
                      });
}

void askForSample(ReadBatch& batch, KeyEvidence& key, qint64 count)
{
    const qint64 members = key.facts.members;
    const bool isSmall = members <= count || count < 3;
    const qint64 length = isSmall ? count : count / 3;
    const QList<qint64> starts =
        isSmall ? QList<qint64>{0} : QList<qint64>{0, (members - length) / 2, members - length};
    for (const qint64 start : starts) {
        batch.requestInto(Command("ZRANGE", key.facts.key, start, start + length - 1, "WITHSCORES"),
                          key.sample,
                          [](QList<Member>& sample, const Reply& page) { sample += membersOf(page); });
    }
}

void askAbout(ReadBatch& batch, KeyEvidence& key, const MemberSizes& sizes)
{
    batch.requestInto(Command("PTTL", key.facts.key), key.ttl,
                      [](qint64& ttl, const Reply& left) { ttl = left.integer; });
    // Some libraries keep whole jobs as members, and no check needs those.
    if (!key.isThirdParty() || key.is(Role::Window) || key.facts.pattern.records) {
        askForSample(batch, key, sizes.fitting(key.facts.key, membersSampledForFindings, maxBatchBytes));
    }
    for (const Probes& probes : {limiterProbes(key), queueProbes(key), scoreProbes(key), sizeProbes(key)}) {
        for (const auto& [probe, range] : probes) {
            askForTally(batch, key, probe, range);
        }
    }
}

struct OrphanCandidate {
    KeyEvidence* key = nullptr;
    Member member;
    RecordLocation record;
};

QList<OrphanCandidate> membersWithRecords(KeyEvidence& key)
{
    QList<OrphanCandidate> suspects;
    for (const Member& member : key.sample.value_or(QList<Member>())) {
        const std::optional<RecordLocation> record = key.facts.recordOf(member.name);
        if (record && needsRecord(key, member)) {
            suspects.append({&key, member, *record});
        }
    }
    key.orphans = Orphans{.lookedUp = suspects.size()};
    return suspects;
}

Task<QList<OrphanCandidate>> keepThoseWithoutRecord(Session& session, QList<OrphanCandidate> suspects)
{
    const QList<RecordLocation> places = mapped(suspects, &OrphanCandidate::record);
    const QList<RecordSummary> records = co_await summarizeRecords(session, places);
    QList<OrphanCandidate> kept;
    for (qsizetype index = 0; index < records.size(); ++index) {
        Result<Orphans>& orphans = suspects[index].key->orphans;
        if (records[index].presence == Presence::Missing) {
            kept.append(suspects[index]);
        } else if (records[index].presence == Presence::Unknown && orphans) {
            orphans = fail(ErrorKind::KeyDenied, records[index].unknownReason);
        }
    }
    co_return kept;
}

/// Reads twice: a job that finishes meanwhile, or whose record is written just after it, is not an orphan.
Task<Done> findOrphans(Session& session, QList<OrphanCandidate> suspects)
{
    const QList<OrphanCandidate> once = co_await keepThoseWithoutRecord(session, suspects);
    const QList<OrphanCandidate> twice = co_await keepThoseWithoutRecord(session, once);
    ReadBatch stillListed;
    for (const OrphanCandidate& suspect : twice) {
        stillListed.requestInto(Command("ZSCORE", suspect.key->facts.key, suspect.member.name),
                                suspect.key->orphans,
                                [member = suspect.member](Orphans& orphans, const Reply& score) {
                                    if (score.score() == member.score) {
                                        orphans.members.append(member);
                                    }
                                });
    }
    co_await stillListed.send(session.sizes);
    co_return Done{};
}

QString positionText(const Reply& position)
{
    const double longitude = position.at(0).score().value_or(0);
    const double latitude = position.at(1).score().value_or(0);
    return QStringLiteral("%1 %2, %3 %4")
        .arg(QString::number(std::abs(latitude), 'f', 3), latitude < 0 ? tr("S") : tr("N"),
             QString::number(std::abs(longitude), 'f', 3), longitude < 0 ? tr("W") : tr("E"));
}

/// What the overview says about a key beyond its findings.
Task<Done> describeContents(Session& session, QList<KeyEvidence*> keys)
{
    ReadBatch batch;
    for (KeyEvidence* key : std::as_const(keys)) {
        key->bytes = session.sizes.memoryOf(key->facts.key);
        const QList<Member> sample = key->sample.value_or(QList<Member>());
        if (key->facts.mayBeGeohashes() && !sample.isEmpty()) {
            batch.request(
                Command("GEOPOS", key->facts.key, sample.first().name), [key](const Result<Reply>& reply) {
                    key->position = reply && !reply->at(0).isNil() ? positionText(reply->at(0)) : QString();
                });
        }
        if (key->bytes && key->facts.pattern.records && !key->is(Role::Queue)) {
            requestRecordSize(batch, key->facts, sample, key->recordBytes);
        }
    }
    co_await batch.send(session.sizes);
    co_return Done{};
}

Task<Done> loadHistory(SampleStore* store, KeyEvidence* key)
{
    const Instant since = key->runningTime - historyForFindings;
    key->history = co_await attempt(store->read(key->facts.key, since));
    if (key->plansMoreThanSize()) {
        key->marks = (co_await attempt(store->readMarks(key->facts.key))).value_or(QList<Mark>());
        key->marks.removeIf([since](const Mark& mark) { return mark.time < since; });
    }
    co_return Done{};
}

Task<Done> readPlannedFigures(Session& session, QList<KeyEvidence*> keys)
{
    keys.removeIf([](const KeyEvidence* key) { return !key->plansMoreThanSize(); });
    const QList<KeyFacts> facts = mapped(keys, &KeyEvidence::facts);
    const QList<CapacityReading> readings = co_await readCapacities(session, facts);
    for (qsizetype index = 0; index < readings.size(); ++index) {
        keys[index]->reading = readings[index];
    }
    co_return Done{};
}

} // namespace

std::optional<qint64> KeyEvidence::plannedMaximum() const
{
    return plan.contains(Figure::MaxMembers) ? std::optional(static_cast<qint64>(plan[Figure::MaxMembers]))
                                             : std::nullopt;
}

bool KeyEvidence::plansMoreThanSize() const
{
    return plan.size() > plan.count(Figure::MaxMembers);
}

bool KeyEvidence::is(Role role) const
{
    return facts.role == role && (!facts.roleIsGuess() || facts.codec.isTime());
}

bool KeyEvidence::isThirdParty() const
{
    return facts.pattern.library || !facts.suspectedLibrary.isEmpty();
}

std::optional<double> KeyEvidence::window() const
{
    return facts.pattern.window ? valueOf(facts.codec.lengthOf(*facts.pattern.window)) : std::nullopt;
}

void requestRecordSize(ReadBatch& batch, const KeyFacts& facts, const QList<Member>& sample,
                       std::optional<qint64>& meanBytes)
{
    constexpr qsizetype recordsMeasured = 8;
    const qsizetype count = std::min(sample.size(), recordsMeasured);
    meanBytes = count > 0 ? std::optional<qint64>(0) : std::nullopt;
    for (qsizetype index = 0; index < count; ++index) {
        if (const std::optional<RecordLocation> record =
                facts.recordOf(sample[index * sample.size() / count].name)) {
            batch.request(record->field ? Command("HSTRLEN", record->key, *record->field)
                                        : Command("MEMORY", "USAGE", record->key),
                          [&meanBytes, count](const Result<Reply>& size) {
                              meanBytes = meanBytes && size
                                              ? std::optional(*meanBytes + size->integer / count)
                                              : std::nullopt;
                          });
        }
    }
}

Task<AllEvidence> gatherEvidence(Session& session, QList<QByteArray> keys, LocalData known)
{
    const QList<Result<KeyFacts>> described = co_await describeKeys(session, keys);
    AllEvidence all;
    for (const Result<KeyFacts>& outcome : described) {
        all.append(outcome.map([&](const KeyFacts& facts) {
            return KeyEvidence{.facts = facts,
                               .now = session.clock.now(facts.codec),
                               .clockSource = session.clock.source(),
                               .plan = planFor(facts.key, facts.pattern, known.plans)};
        }));
    }
    QList<KeyEvidence*> readable;
    ReadBatch batch;
    for (Result<KeyEvidence>& key : all) {
        if (key) {
            readable.append(&*key);
            askAbout(batch, *key, session.sizes);
        }
    }
    co_await batch.send(session.sizes);
    QList<OrphanCandidate> suspects;
    for (KeyEvidence* key : std::as_const(readable)) {
        key->runningTime = session.clock.runningTime();
        suspects += membersWithRecords(*key);
        // The sample may have revealed large members that the first and last members did not.
        key->facts.isTooLargeToSample |= !session.sizes.check(key->facts.key);
    }
    co_await findOrphans(session, suspects);
    co_await describeContents(session, readable);
    co_await readPlannedFigures(session, readable);
    for (KeyEvidence* key : std::as_const(readable)) {
        if (known.reconciliations != nullptr && known.reconciliations->contains(key->facts.key)) {
            key->reconciled = co_await known.reconciliations->recall(session, key->facts.key);
        }
        if (known.store != nullptr && needsHistory(*key)) {
            co_await loadHistory(known.store, key);
        }
    }
    co_return all;
}

} // namespace scoreline::health
