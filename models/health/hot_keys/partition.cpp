#include "models/health/hot_keys/partition.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/health/capacity/plan.h"
#include "models/keys/timeline/axis.h"
#include "models/server/redis/key_slots.h"

#include <QDateTime>
#include <QRandomGenerator>

#include <cmath>

namespace scoreline::health {
namespace {

constexpr qint64 stretchesSampled = 250;
constexpr qint64 passes = 10;
constexpr qint64 maxSampleBytes = qint64{8} * 1024 * 1024;
constexpr qint64 maxSegments = 16;
constexpr qsizetype maxPrefixLength = 200;
constexpr double defaultBucketCount = 12;

/// The CRC-32 of zlib, which every language has.
quint32 crc32(const QByteArray& bytes)
{
    quint32 crc = ~0U;
    for (const char byte : bytes) {
        crc ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) {
            crc = (crc >> 1U) ^ ((crc & 1U) != 0 ? 0xEDB88320U : 0U);
        }
    }
    return ~crc;
}

QByteArray prefixOf(const QByteArray& member, qint64 segments)
{
    qsizetype end = -1;
    for (qint64 segment = 0; segment < segments && member.indexOf(':', end + 1) >= 0; ++segment) {
        end = member.indexOf(':', end + 1);
    }
    return end < 0 ? QByteArray("other") : member.left(std::min(end, maxPrefixLength));
}

Part partOf(const QByteArray& key, const QByteArray& label, qint64 members)
{
    const QByteArray name = key + ':' + label;
    return {name, slotOf(name), members};
}

/// Reads a short run from each of many equal rank ranges. Each pass spans the whole set, so the sample is
/// still spread out if large members end it early.
Task<QList<QByteArray>> sampleMembers(Session& session, QByteArray key, qint64 members)
{
    QRandomGenerator random(1);
    QList<QByteArray> names;
    qint64 bytes = 0;
    MemberSizes& sizes = session.sizes;
    const QList<QByteArray> keys{key};
    co_await sizes.measure(keys);
    const qint64 perPass = sizes.fitting(key, membersSampledForPartition / passes);
    const qint64 longestRun = std::max<qint64>(perPass * passes / stretchesSampled, 1);
    const qint64 stride = std::max(passes, stretchesSampled / perPass);
    for (qint64 pass = 0; pass < stride && bytes < maxSampleBytes; ++pass) {
        QList<Command> reads;
        for (qint64 stretch = pass; stretch < stretchesSampled; stretch += stride) {
            const qint64 start = members * stretch / stretchesSampled;
            const qint64 size = (members * (stretch + 1) / stretchesSampled) - start;
            const qint64 run = std::min(size, longestRun);
            if (run > 0) {
                const qint64 first = start + random.bounded(size - run + 1);
                reads << Command("ZRANGE", key, first, first + run - 1);
            }
        }
        if (reads.isEmpty()) {
            continue;
        }
        const QList<Reply> replies = co_await sizes.readAll(reads);
        for (const Reply& reply : replies) {
            bytes += reply.byteCount();
            for (const Reply& item : reply.items) {
                names.append(item.bytes);
            }
        }
    }
    co_return names;
}

Partition byName(const KeyFacts& facts, const PartitionRule& rule, const QList<QByteArray>& names)
{
    Partition partition{.members = facts.members};
    if (names.size() < facts.members) {
        partition.sampled = names.size();
    }
    const bool isByHash = rule.by == PartitionRule::By::Hash;
    QMap<QByteArray, qint64> counts;
    for (const QByteArray& name : names) {
        ++counts[isByHash ? QByteArray::number(crc32(name) % rule.parts) : prefixOf(name, rule.segments)];
    }
    QList<QByteArray> labels = isByHash ? QList<QByteArray>() : counts.keys();
    std::stable_sort(labels.begin(), labels.end(),
                     [&](const QByteArray& a, const QByteArray& b) { return counts[a] > counts[b]; });
    for (qint64 part = 0; isByHash && part < rule.parts; ++part) {
        labels.append(QByteArray::number(part));
    }
    // Rounding the running sum makes the parts add up to the whole.
    qint64 seen = 0;
    qint64 placed = 0;
    for (const QByteArray& label : std::as_const(labels)) {
        seen += counts.value(label);
        const qint64 upToHere = facts.members * seen / std::max<qint64>(names.size(), 1);
        partition.parts.append(partOf(facts.key, label, upToHere - std::exchange(placed, upToHere)));
    }
    return partition;
}

QByteArray bucketLabel(double start, const Span& bucket, ScoreCodec codec)
{
    const Duration* length = get_if<Duration>(&bucket);
    const std::optional<Instant> time = codec.instantOf(start);
    if (length == nullptr || !time) {
        return scoreText(start);
    }
    QString form = "yyyy-MM-dd";
    for (const auto& [unit, digits] :
         QList<std::pair<Duration, const char*>>{{24h, "'T'HH"}, {1h, "mm"}, {1min, "ss"}, {1s, ".zzz"}}) {
        form += *length % unit != Duration() ? digits : "";
    }
    const auto epoch = std::chrono::round<std::chrono::milliseconds>(time->time_since_epoch());
    return QDateTime::fromMSecsSinceEpoch(epoch.count(), Qt::UTC).toString(form).toLatin1();
}

Span roundBucket(const KeyFacts& facts)
{
    const double perSecond = facts.codec.unitsPerSecond();
    const double length =
        roundStep(std::max({facts.extent->width() / defaultBucketCount, perSecond, 1.0}), facts.codec);
    return facts.codec.isTime() ? Span(durationOf(length / perSecond)) : Span(RawScore{length});
}

Task<Partition> byTime(Session& session, KeyFacts facts, std::optional<Span> wanted)
{
    if (!facts.extent) {
        co_return fail(ErrorKind::BadInput, tr("The key has no finite score to make buckets from."));
    }
    const Span bucket = wanted ? *wanted : roundBucket(facts);
    const double length = std::abs(co_await facts.codec.lengthOf(bucket));
    const double first = std::floor(facts.extent->from / length);
    const double count = std::floor(facts.extent->to / length) - first + 1;
    if (!std::isfinite(count) || count > maxParts) {
        co_return fail(ErrorKind::BadInput,
                       tr("The scores span %1, which makes more than %2 such buckets.")
                           .arg(facts.codec.lengthText(facts.extent->width()), countText(maxParts)),
                       tr("Use a longer bucket."));
    }
    const auto edge = [=](qint64 index) { return (first + static_cast<double>(index)) * length; };
    const auto buckets = static_cast<qint64>(count);
    QList<Command> reads;
    for (qint64 index = 0; index < buckets; ++index) {
        reads << Command("ZCOUNT", facts.key, edge(index), exclusiveBound(edge(index + 1)));
    }
    reads << Command("ZCOUNT", facts.key, "-inf", exclusiveBound(edge(0)))
          << Command("ZCOUNT", facts.key, edge(buckets), "+inf");
    const QList<Reply> replies = co_await session.client.callAll(reads);

    Partition partition{.bucket = bucket};
    for (qint64 index = 0; index < buckets; ++index) {
        // An empty bucket would not create a key.
        if (const qint64 members = replies[index].integer; members > 0) {
            partition.parts.append(partOf(facts.key, bucketLabel(edge(index), bucket, facts.codec), members));
        }
    }
    if (const qint64 outside = replies[buckets].integer + replies[buckets + 1].integer; outside > 0) {
        partition.parts.append(partOf(facts.key, "other", outside));
    }
    for (const Part& part : std::as_const(partition.parts)) {
        partition.members += part.members;
    }
    co_return partition;
}

QString evennessText(const Partition& partition)
{
    const auto parts = static_cast<double>(partition.parts.size());
    const double unevenness = partition.unevenness();
    if (partition.parts.size() == 1) {
        return tr("All members would end up in one part.");
    }
    // A part's count in a sample deviates by about the square root of its expected count.
    const double chance =
        partition.sampled ? 4 / std::sqrt(static_cast<double>(*partition.sampled) / parts) : 0;
    QString verdict = unevenness <= 1.25 ? tr("Even") : tr("Uneven");
    if (unevenness > 1.25 && unevenness <= 1 + chance) {
        verdict = tr("Any unevenness is within sampling error");
    }
    return tr("%1: the largest of %2 parts holds %3% of the members, %4 times the average.")
        .arg(verdict, countText(partition.parts.size()), QString::number(100 * unevenness / parts, 'f', 1),
             QString::number(unevenness, 'f', 1));
}

} // namespace

Result<PartitionRule::By> parsePartitionBy(const QString& name)
{
    const qsizetype index = QStringList{"prefix", "time", "hash"}.indexOf(name);
    if (index < 0) {
        return fail(ErrorKind::BadInput,
                    tr("\"%1\" is not a partitioning method.").arg(previewText(name.toUtf8())),
                    tr("Use prefix, time or hash."));
    }
    return static_cast<PartitionRule::By>(index);
}

Result<Done> checkRule(const PartitionRule& rule)
{
    if (rule.parts < 2 || rule.parts > maxParts) {
        return fail(ErrorKind::BadInput,
                    tr("The number of parts must be from 2 to %1.").arg(countText(maxParts)));
    }
    if (rule.segments < 1 || rule.segments > maxSegments) {
        return fail(ErrorKind::BadInput, tr("The number of segments must be from 1 to %1.").arg(maxSegments));
    }
    if (rule.bucket && (*rule.bucket == Span(RawScore()) ||
                        (holds_alternative<Duration>(*rule.bucket) && get<Duration>(*rule.bucket) < 1ms))) {
        return fail(ErrorKind::BadInput, tr("A bucket must be longer than zero, and at least 1ms."));
    }
    return Done{};
}

double Partition::unevenness() const
{
    if (parts.isEmpty() || members == 0) {
        return 1;
    }
    const qint64 largest = std::ranges::max_element(parts, {}, &Part::members)->members;
    return static_cast<double>(largest * parts.size()) / static_cast<double>(members);
}

qsizetype Partition::slotCount() const
{
    QSet<int> used;
    for (const Part& part : parts) {
        used.insert(part.slot);
    }
    return used.size();
}

QString Partition::summary() const
{
    if (members == 0 || parts.isEmpty()) {
        return tr("The key has no members to spread.");
    }
    QStringList sentences{evennessText(*this)};
    if (parts.size() > 1) {
        sentences << (slotCount() == 1
                          ? tr("The hash tag keeps all parts in one slot. Remove it to spread them.")
                          : tr("The parts use %1 slots.").arg(countText(slotCount())));
    }
    sentences << (sampled
                      ? tr("Estimated from %1 members spread evenly over the set; rare parts can be missed.")
                            .arg(countText(*sampled))
                      : tr("The counts are exact."));
    return sentences.join(u' ');
}

Task<Partition> previewPartition(Session& session, KeyFacts facts, PartitionRule rule)
{
    if (facts.isTooLargeToSample) {
        co_return fail(tooLargeToSample());
    }
    co_await checkRule(rule);
    if (facts.members == 0) {
        co_return Partition();
    }
    if (rule.by == PartitionRule::By::Time) {
        co_return co_await byTime(session, facts, rule.bucket);
    }
    const QList<QByteArray> names = co_await sampleMembers(session, facts.key, facts.members);
    co_return names.isEmpty() ? Partition() : byName(facts, rule, names);
}

} // namespace scoreline::health
