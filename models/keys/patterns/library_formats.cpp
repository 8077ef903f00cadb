#include "models/keys/patterns/library_formats.h"

#include <QRegularExpression>

#include <cmath>

namespace scoreline::inline keys {
namespace {

constexpr double prioritySize = 0x1p32;

bool belongsTo(const Pattern& pattern, const char* library)
{
    return pattern.library && pattern.library->name == library;
}

/// Any other mapping is the user's own and must get the whole member, because a sweep deletes its target.
bool mapsToJobRecords(const RecordMapping& records)
{
    return records.memberPattern() == "*" && records.recordPattern().endsWith(":job:*") && !records.hash();
}

} // namespace

QByteArray recordIdIn(const QByteArray& member, const Pattern& pattern)
{
    if (!pattern.records || !mapsToJobRecords(*pattern.records)) {
        return member;
    }
    const qsizetype colon = member.lastIndexOf(':');
    if (belongsTo(pattern, "hangfire")) {
        return member.mid(colon + 1);
    }
    // RQ 1 allows colons in a job's own id, so only the form of an execution's id is cut off.
    static const QRegularExpression execution(R"(^:[0-9a-f]{32}\z)");
    const bool namesAnExecution = belongsTo(pattern, "rq") && pattern.meaning == Meaning::LeaseDeadline &&
                                  colon > 0 && QString::fromLatin1(member.mid(colon)).contains(execution);
    return namesAnExecution ? member.left(colon) : member;
}

std::optional<PackedPriority> priorityIn(double score, const Pattern& pattern)
{
    const bool isPacked = belongsTo(pattern, "bullmq") && pattern.meaning == Meaning::Priority &&
                          score >= 0 && score < prioritySize * prioritySize && score == std::floor(score);
    if (!isPacked) {
        return std::nullopt;
    }
    return PackedPriority{static_cast<qint64>(score / prioritySize),
                          static_cast<qint64>(std::fmod(score, prioritySize))};
}

} // namespace scoreline::inline keys
