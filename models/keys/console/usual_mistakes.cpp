#include "models/keys/console/usual_mistakes.h"

#include "models/base/common.h"
#include "models/base/values/score.h"
#include "models/keys/console/range_query.h"

namespace scoreline::inline keys {
namespace {

QString mistakeInRange(const RangeQuery& query, const QByteArray& name, const Reply& reply)
{
    const QByteArray error = reply.isError() ? reply.bytes : QByteArray();
    if (query.by == RangeQuery::By::Rank && name == "ZRANGE" &&
        (error.contains("not an integer") || error.contains("LIMIT is only supported"))) {
        return tr("Without BYSCORE, ZRANGE takes positions in the set, not scores.");
    }
    if (error.contains("not valid string range item")) {
        return tr("Start each end of a range of names with [ to include it, or ( to leave it out. - and + "
                  "mean no limit.");
    }
    if (error.contains("min or max is not a float")) {
        return tr(
            "Each end of a range of scores is a number, -inf or +inf. A ( before it leaves that score out.");
    }
    if (!reply.isError() && query.by == RangeQuery::By::Score &&
        scoreOfBound(query.minimum) > scoreOfBound(query.maximum)) {
        return query.isReversed ? tr("In reverse order, the higher score comes first. This range is empty.")
                                : tr("The lower score comes first. This range is empty.");
    }
    return {};
}

} // namespace

QString usualMistakeIn(const Command& command, const Reply& reply)
{
    const QByteArray name = command.name();
    if (reply.isError() && reply.bytes.startsWith("WRONGTYPE")) {
        return tr("This command is for another type of key. TYPE tells which this one has.");
    }
    if (const std::optional<RangeQuery> query = rangeQueryOf(command)) {
        return mistakeInRange(*query, name, reply);
    }
    if (!reply.isError()) {
        return {};
    }
    if (name == "ZADD" &&
        (reply.bytes.contains("not a valid float") || reply.bytes.contains("syntax error"))) {
        return tr("ZADD takes the key, any options, and then pairs: each score comes before its member.");
    }
    if (name == "ZINCRBY" && reply.bytes.contains("not a valid float")) {
        return tr("ZINCRBY takes the amount before the member.");
    }
    return {};
}

} // namespace scoreline::inline keys
