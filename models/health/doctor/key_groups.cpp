#include "models/health/doctor/key_groups.h"

#include "models/base/values/bytes.h"

#include <cmath>

namespace scoreline::health {
namespace {

SubjectKind kindOf(const KeyEvidence& key)
{
    if (key.is(Role::Window)) {
        return SubjectKind::Limiter;
    }
    const KeyFacts& facts = key.facts;
    const bool hasTimes = facts.codec.hasDates() && facts.extent && !facts.mayBeGeohashes();
    return hasTimes || key.is(Role::Index) || key.is(Role::Expiry) ? SubjectKind::Index : SubjectKind::Set;
}

std::optional<qint64> memoryWithRecords(const KeyEvidence& key)
{
    return key.bytes ? std::optional(*key.bytes + key.recordBytes.value_or(0) * key.facts.members)
                     : std::nullopt;
}

std::optional<bool> isThrottled(const KeyEvidence& key)
{
    const Result<Tally> inWindow = key.tally(Probe::InWindow);
    const std::optional<qint64> limit = key.facts.pattern.limit;
    return limit && key.window() && key.now && inWindow ? std::optional(inWindow->count >= *limit)
                                                        : std::nullopt;
}

QString geoDescription(const KeyEvidence& key)
{
    if (!key.facts.mayBeGeohashes()) {
        return {};
    }
    if (key.position.isEmpty()) {
        return tr("Its scores may be geohashes, and not times.");
    }
    return tr("Its scores may be geohashes, and not times: %1 would be at %2.")
        .arg(previewText(key.sample->first().name, 60), key.position);
}

std::optional<qint64> sumIfKnown(std::optional<qint64> total, std::optional<qint64> part)
{
    return total && part ? std::optional(*total + *part) : std::nullopt;
}

} // namespace

QByteArray KeyGroup::seriesName() const
{
    // Sorted sets and counters may have the same glob.
    return isFamily() ? history::seriesNameOfFamily(isStoredLimiter() ? id : name) : key;
}

QByteArray KeyGrouping::add(const KeyEvidence& key, const KeyGaps& gaps)
{
    const KeyFacts& facts = key.facts;
    const SubjectKind kind = kindOf(key);
    const qint64 familySize = m_families.sizeOfFamily(facts.key);
    // A key that was described, or is named for its role, stands out from those beside it.
    const bool standsOut = facts.role && KeyFamilies::familyOf(facts.key).endsWith('a');
    const bool isInFamily =
        kind == SubjectKind::Limiter ? facts.key.contains(':') : familySize >= minKeysInAFamily && !standsOut;
    const QByteArray name = isInFamily ? KeyFamilies::globOf(facts.key) : facts.key;
    const QByteArray id = QByteArray::number(static_cast<int>(kind)) + (isInFamily ? '*' : '=') + name;

    Tally& tally = m_tallies[id];
    KeyGroup& group = tally.group;
    const std::optional<bool> throttled = isThrottled(key);
    if (group.keysChecked++ == 0) {
        const std::optional<Library>& library = facts.pattern.library;
        group = {.id = id,
                 .kind = kind,
                 .name = name,
                 .library = library ? library->name : QString(),
                 .isGuess = facts.roleIsGuess(),
                 .isInternal = library && library->isNamespaceOnly,
                 .keysChecked = 1,
                 .recordsSource = key.recordBytes ? std::optional(facts.recordsSource) : std::nullopt,
                 .rule = {facts.pattern.limit, facts.pattern.window},
                 .throttled = 0,
                 .description = geoDescription(key)};
    } else if (group.rule.limit != facts.pattern.limit || group.rule.window != facts.pattern.window) {
        group.rule = {};
    }
    if (const qint64 rank = throttled == true ? std::numeric_limits<qint64>::max() : facts.members;
        rank > tally.largest) {
        tally.largest = rank;
        group.key = facts.key;
        group.example = kind == SubjectKind::Limiter ? std::optional(facts) : std::nullopt;
    }
    group.members += facts.members;
    group.bytes = sumIfKnown(group.bytes, memoryWithRecords(key));
    group.throttled = sumIfKnown(group.throttled, throttled);
    group.denial = group.denial ? group.denial : gaps.denial;
    group.orphansSample = group.orphansSample ? group.orphansSample : gaps.orphansSample;

    const QByteArray family = KeyFamilies::familyOf(facts.key);
    m_coverage[family] = {m_coverage[family].first + 1, familySize};
    if (isInFamily) {
        ++tally.checked[family];
    }
    return id;
}

QList<KeyGroup> KeyGrouping::groups(bool isTruncated) const
{
    return mapped(m_tallies, [&](const Tally& tally) {
        KeyGroup group = tally.group;
        double keys = 0;
        for (const auto [family, checked] : tally.checked.asKeyValueRange()) {
            const auto [checkedInFamily, familySize] = m_coverage[family];
            keys += static_cast<double>(checked * familySize) / static_cast<double>(checkedInFamily);
        }
        // Without the key limit, the keys that were not checked have expired since the scan.
        group.keyCount =
            isTruncated ? std::max<qint64>(std::llround(keys), group.keysChecked) : group.keysChecked;
        const auto scaled = [&](qint64 sum) {
            return std::llround(static_cast<double>(sum) * static_cast<double>(group.keyCount) /
                                static_cast<double>(group.keysChecked));
        };
        group.members = scaled(group.members);
        group.bytes = group.bytes ? std::optional<qint64>(scaled(*group.bytes)) : std::nullopt;
        if (group.keyCount == 1 && group.kind != SubjectKind::Limiter) {
            group.name = group.key;
        }
        return group;
    });
}

} // namespace scoreline::health
