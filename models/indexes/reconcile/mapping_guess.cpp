#include "models/indexes/reconcile/mapping_guess.h"

#include "models/base/values/number_text.h"

#include <QMap>
#include <QRegularExpression>

namespace scoreline::indexes {
namespace {

constexpr int maxScanSteps = 50;
constexpr qsizetype maxKeysJudged = 3000;
constexpr qsizetype maxShapes = 16;
constexpr qsizetype maxHashes = 8;
constexpr qsizetype maxFinalists = 3;
constexpr qint64 membersTried = 10;
constexpr qint64 membersMatched = 100;
constexpr qsizetype recordsOpened = 4;
constexpr qsizetype maxKeyLength = 300;

bool isSeparator(char byte)
{
    return QByteArrayView(":/|#{}").contains(byte);
}

struct KeySample {
    QList<QByteArray> keys;
    bool isEverything = false;
};

Task<KeySample> sampleKeys(Session& session)
{
    const Policy policy = session.client.policy();
    FullScan walk = FullScan::overKeys(policy.scope.size() == 1 ? policy.scope.first() : "*");
    KeySample sample;
    for (int step = 0; step < maxScanSteps && !walk.isFinished(); ++step) {
        const Result<QList<Member>> found = co_await attempt(walk.step(session));
        if (!found) {
            break;
        }
        for (const Member& key : *found) {
            if (policy.covers(key.name) && key.name.size() <= maxKeyLength && !key.name.contains('*')) {
                sample.keys.append(key.name);
            }
        }
    }
    sample.isEverything = walk.isFinished();
    co_return sample;
}

/// The key with one part, or everything from one part on, replaced by `*`.
QSet<QByteArray> keyPatternsOf(const QByteArray& key)
{
    QSet<QByteArray> shapes;
    for (qsizetype start = 0; start < key.size();) {
        const qsizetype end = std::find_if(key.begin() + start, key.end(), isSeparator) - key.begin();
        shapes << key.left(start) + '*' << key.left(start) + '*' + key.mid(end);
        start = end + 1;
    }
    return shapes;
}

/// The most frequent first.
QList<QByteArray> ranked(const QMap<QByteArray, qint64>& counts, qsizetype maximum)
{
    QList<QByteArray> names = counts.keys();
    std::stable_sort(names.begin(), names.end(),
                     [&](const QByteArray& a, const QByteArray& b) { return counts[a] > counts[b]; });
    return names.mid(0, maximum);
}

/// The members' common prefix as a pattern such as `order:*`, if they have one, and `*`.
QList<QByteArray> memberPatterns(const QList<Member>& members)
{
    QByteArray shared = members.first().name.left(maxKeyLength);
    for (const Member& member : members) {
        while (!shared.isEmpty() && (!member.name.startsWith(shared) || !isSeparator(shared.back()))) {
            shared.chop(1);
        }
    }
    return shared.isEmpty() ? QList<QByteArray>{"*"} : QList<QByteArray>{shared + '*', "*"};
}

/// A hash of records has few sibling keys, and shares a long prefix with the index.
QList<QByteArray> likelyHashes(const QList<QByteArray>& keys, const QByteArray& index)
{
    const auto family = [](const QByteArray& key) { return key.left(key.lastIndexOf(':') + 1); };
    QMap<QByteArray, qint64> sizes;
    for (const QByteArray& key : keys) {
        ++sizes[family(key)];
    }
    QMap<QByteArray, qint64> nearness;
    for (const QByteArray& key : keys) {
        if (key != index && sizes[family(key)] <= 4 * maxHashes) {
            nearness[key] =
                std::mismatch(key.begin(), key.end(), index.begin(), index.end()).first - key.begin();
        }
    }
    return ranked(nearness, maxHashes);
}

QList<RecordMapping> candidatesFor(const QByteArray& index, const QList<Member>& members,
                                   const QList<QByteArray>& keys)
{
    QMap<QByteArray, qint64> counts;
    for (const QByteArray& key : keys.mid(0, maxKeysJudged)) {
        for (const QByteArray& shape : keyPatternsOf(key)) {
            ++counts[shape];
        }
    }
    // Patterns of keys that end in a sampled member's id come first, however rare they are.
    const QList<QByteArray> patterns = memberPatterns(members);
    for (const Member& member : members) {
        const QByteArray id = member.name.mid(patterns.first().size() - 1);
        for (const QByteArray& key : keys) {
            if (!id.isEmpty() && key.endsWith(id)) {
                counts[key.chopped(id.size()) + '*'] += maxKeysJudged;
            }
        }
    }
    QList<RecordMapping> candidates;
    const auto add = [&](const Result<RecordMapping>& mapping) {
        if (mapping) {
            candidates.append(*mapping);
        }
    };
    const QList<QByteArray> shapes = ranked(counts, maxShapes);
    const QList<QByteArray> hashes = likelyHashes(keys, index);
    for (const QByteArray& pattern : patterns) {
        for (const QByteArray& shape : shapes) {
            add(RecordMapping::make(pattern, shape));
        }
        for (const QByteArray& hash : hashes) {
            add(RecordMapping::make(pattern, "*", hash));
        }
    }
    return candidates;
}

/// The words of a name, without a plural "s".
QStringList wordsOf(const QByteArray& name)
{
    static const QRegularExpression gap("s?([^a-z]+|$)");
    return QString::fromLatin1(name.toLower()).split(gap, Qt::SkipEmptyParts);
}

/// The entity name: the last word of the members' common prefix, or else of the index key.
QString entityNameOf(const QByteArray& index, const QList<Member>& members)
{
    const QStringList words = wordsOf(index) + wordsOf(memberPatterns(members).first());
    return words.isEmpty() ? QString() : words.last();
}

struct MappingCandidate {
    [[nodiscard]] qint64 quality() const
    {
        return found.size() + membersTried * ((matchesEntityName ? 1 : 0) + 2 * agreeing);
    }

    RecordMapping mapping;
    bool matchesEntityName = false;
    /// The members whose record exists.
    QList<Member> found;
    std::optional<QByteArray> field;
    qint64 agreeing = 0;
};

/// Tries all candidates in one round trip. Returns those that match a quarter of the members, best first.
Task<QList<MappingCandidate>> tryMappings(Session& session, KeyFacts facts, QList<RecordMapping> candidates,
                                          QList<Member> members)
{
    QList<MappingCandidate> trials;
    QList<std::pair<qsizetype, Member>> asked;
    QList<Command> reads;
    const QString kind = entityNameOf(facts.key, members);
    for (const RecordMapping& mapping : std::as_const(candidates)) {
        const IndexRecords records(facts, mapping, std::nullopt);
        for (const Member& member : std::as_const(members)) {
            if (const std::optional<RecordLocation> place = records.recordOf(member.name)) {
                asked.append({trials.size(), member});
                reads.append(place->field ? Command("HGET", place->key, *place->field)
                                          : Command("TYPE", place->key));
            }
        }
        trials.append({mapping, wordsOf(mapping.hash().value_or(mapping.recordPattern())).contains(kind)});
    }
    const QList<Result<Reply>> replies = co_await session.client.callEach(reads);
    for (qsizetype index = 0; index < replies.size(); ++index) {
        if (replies[index] && !replies[index]->isNil() && replies[index]->bytes != "none") {
            trials[asked[index].first].found.append(asked[index].second);
        }
    }
    trials.removeIf(
        [&](const MappingCandidate& candidate) { return 4 * candidate.found.size() < members.size(); });
    std::stable_sort(trials.begin(), trials.end(), [](const MappingCandidate& a, const MappingCandidate& b) {
        return a.quality() > b.quality();
    });
    co_return trials;
}

QList<std::pair<QByteArray, QByteArray>> fieldsOf(const Record& record)
{
    QList<std::pair<QByteArray, QByteArray>> fields = record.fields;
    const QByteArray document = record.value.value_or(QByteArray());
    for (const QByteArray& name : jsonFieldNames(document).mid(0, 200)) {
        fields.append({name, jsonField(document, name).value_or(QByteArray())});
    }
    return fields;
}

/// Picks the field that matches the most scores, if it matches at least half.
Task<MappingCandidate> withBestField(Session& session, KeyFacts facts, MappingCandidate candidate)
{
    const IndexRecords records(facts, candidate.mapping, std::nullopt);
    const QList<Member> opened =
        candidate.found.mid(std::max<qsizetype>(candidate.found.size() - recordsOpened, 0));
    QMap<QByteArray, qint64> agreeing;
    for (const Member& member : opened) {
        const Result<Record> record = co_await attempt(readRecord(session, *records.recordOf(member.name)));
        for (const auto& [name, text] : fieldsOf(record.value_or(Record()))) {
            const std::optional<FieldScore> score = records.scoreIn(text);
            agreeing[name] += score && score->agreesWith(member.score) ? 1 : 0;
        }
    }
    for (const QByteArray& name : ranked(agreeing, 1)) {
        if (2 * agreeing[name] >= opened.size()) {
            candidate.field = name;
            candidate.agreeing = agreeing[name];
        }
    }
    co_return candidate;
}

} // namespace

Task<MappingGuess> guessMapping(Session& session, KeyFacts facts)
{
    const QList<Member> members = co_await sampleMembers(session, facts.key, facts.members, membersTried);
    const KeySample sample = co_await sampleKeys(session);
    MappingGuess guess{.mapping = facts.pattern.records, .sawEveryKey = sample.isEverything};
    if (members.isEmpty()) {
        co_return guess;
    }
    const QList<RecordMapping> candidates =
        guess.mapping ? QList<RecordMapping>{*guess.mapping} : candidatesFor(facts.key, members, sample.keys);
    const QList<MappingCandidate> trials = co_await tryMappings(session, facts, candidates, members);
    // Ids such as 17 match many kinds of record. Prefer a field that matches the scores, and then the
    // records' name: the match count alone would favour any kind that has no orphans.
    qint64 bestQuality = 0;
    for (const MappingCandidate& found : trials.mid(0, maxFinalists)) {
        const MappingCandidate candidate = co_await withBestField(session, facts, found);
        if (candidate.quality() > bestQuality) {
            bestQuality = candidate.quality();
            guess.mapping = candidate.mapping;
            guess.scoreField = candidate.field;
        }
    }
    co_return guess;
}

Task<MatchCounts> matchSample(Session& session, IndexRecords records)
{
    const QList<Member> members =
        co_await sampleMembers(session, records.index(), records.facts().members, membersMatched);
    const CheckResult checked = co_await checkMembersAgainstRecords(session, records, members);
    co_return checked.matches;
}

QString matchText(const MatchCounts& counts, bool hasScoreField)
{
    if (counts.members == 0) {
        return tr("There are no members to test it on.");
    }
    QStringList parts{
        tr("%1 of %2 sampled have a record").arg(countText(counts.present), countText(counts.members))};
    if (hasScoreField && counts.present > 0) {
        parts.append(counts.compared == 0
                         ? tr("none has that field")
                         : countText(counts.agreeing, tr("%1 score matches"), tr("%1 scores match")));
    }
    if (counts.unknown > 0) {
        parts.append(tr("no permission to read %1").arg(countText(counts.unknown)));
    }
    return parts.join("; ") + u'.';
}

} // namespace scoreline::indexes
