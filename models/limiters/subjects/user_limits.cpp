#include "models/limiters/subjects/user_limits.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/limiters/sliding_log/request_units.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/quota_text.h"

#include <cmath>
#include <list>

namespace scoreline::limiters {
namespace {

qint64 certainCount(const QList<UserLimit>& limits)
{
    return std::ranges::count(limits, true, &UserLimit::isCertain);
}

/// Asking for a denied key again would fill the server's ACL log.
bool isWorthReading(const UserLimit& limit)
{
    return limit.quota ||
           (!limit.quota.error().isDenied() && limit.quota.error().kind != ErrorKind::WrongType);
}

auto orderOf(const UserLimit& limit)
{
    return std::tuple(!limit.isCertain, !limit.isSameUser, !limit.blocks(),
                      -limit.blockedAtMostUntil().value_or(0), limit.allowedAt().has_value(), limit.limiter,
                      limit.subject);
}

/// When all limiters allow the user again, as far as that is known without their rules.
std::optional<QString> latestEndText(const QList<UserLimit>& limits)
{
    std::optional<Quota> latest;
    for (const UserLimit& limit : limits) {
        const Quota quota = limit.quota.value_or(Quota());
        const std::optional<double> end = limit.blockedAtMostUntil();
        if (!end || std::isinf(*end)) {
            return std::nullopt;
        }
        if (!latest || end > latest->nextAllowed) {
            latest = {.now = convertScore(quota.now, quota.codec, ScoreCodec()), .nextAllowed = end};
        }
    }
    return latest ? std::optional(momentText(*latest->nextAllowed, *latest)) : std::nullopt;
}

QString blockEndText(const UserLimit& longest, bool isOneOfSeveral, bool isEverythingKnown)
{
    const Quota& quota = *longest.quota;
    if (std::isinf(*quota.nextAllowed)) {
        return tr("The block by %1 never ends, because its counter has no TTL.")
            .arg(previewText(longest.limiter, 60));
    }
    if (!isEverythingKnown) {
        return (isOneOfSeveral ? tr("The last of these blocks ends %1.") : tr("That block ends %1."))
            .arg(momentText(*quota.nextAllowed, quota));
    }
    return tr("Every limiter allows the next request %1.").arg(momentText(*quota.nextAllowed, quota));
}

} // namespace

std::optional<double> UserLimit::allowedAt() const
{
    if (!quota || !quota->nextAllowed || !quota->codec.isTime()) {
        return std::nullopt;
    }
    return convertScore(*quota->nextAllowed, quota->codec, ScoreCodec());
}

std::optional<double> UserLimit::blockedAtMostUntil() const
{
    if (!quota || !quota->codec.isTime() || quota->nextAllowed) {
        return blocks() ? allowedAt() : std::nullopt;
    }
    return quota->clearsAt ? std::optional(convertScore(*quota->clearsAt, quota->codec, ScoreCodec()))
                           : std::nullopt;
}

QList<UserLimit> UserLimits::blocking() const
{
    QList<UserLimit> found = limits;
    found.removeIf([](const UserLimit& limit) { return !limit.isCertain || !limit.blocks(); });
    return found;
}

QList<UserLimit> UserLimits::undecided() const
{
    QList<UserLimit> found = limits;
    found.removeIf(
        [](const UserLimit& limit) { return !limit.isCertain || (limit.quota && limit.quota->nextAllowed); });
    return found;
}

QList<UserLimit> UserLimits::mayBlock() const
{
    QList<UserLimit> found = limits;
    found.removeIf(
        [](const UserLimit& limit) { return !limit.quota || (limit.quota->nextAllowed && !limit.blocks()); });
    return found;
}

std::optional<UserLimit> UserLimits::longestBlock() const
{
    const QList<UserLimit> found = blocking();
    return found.isEmpty() ? std::nullopt
                           : std::optional(*std::ranges::max_element(found, {}, &UserLimit::allowedAt));
}

QString UserLimits::headline() const
{
    const QString name = previewText(id, 60);
    const qint64 total = certainCount(limits);
    const QList<UserLimit> blocks = blocking();
    if (blocks.size() == 1) {
        return tr("%1 is blocked by %2.").arg(name, previewText(blocks.first().limiter, 60));
    }
    if (!blocks.isEmpty()) {
        return tr("%1 is blocked by %2 of %3 limiters.")
            .arg(name, countText(blocks.size()), countText(total));
    }
    if (!undecided().isEmpty()) {
        return tr("Cannot tell whether %1 is blocked.").arg(name);
    }
    if (total == 0 && !limits.isEmpty()) {
        return tr("No limiter is certain to hold %1.").arg(name);
    }
    if (total == 0) {
        return (gaps.isEmpty() ? tr("No known limiter holds %1.") : tr("No limiter that holds %1 was found."))
            .arg(name);
    }
    return (total == 1
                ? tr("The one limiter found for %1 allows the next request.").arg(name)
                : tr("All %1 limiters found for %2 allow the next request.").arg(countText(total), name));
}

QString UserLimits::detail() const
{
    QStringList sentences;
    if (const std::optional<UserLimit> longest = longestBlock()) {
        sentences << blockEndText(*longest, blocking().size() > 1, isComplete());
    }
    if (const QList<UserLimit> open = undecided(); !open.isEmpty()) {
        const bool areAllRead =
            std::ranges::all_of(open, [](const UserLimit& limit) { return limit.quota.has_value(); });
        sentences << (areAllRead ? countText(open.size(), tr("The rule of %1 limiter is not known."),
                                             tr("The rules of %1 limiters are not known."))
                                 : countText(open.size(), tr("%1 limiter cannot be read."),
                                             tr("%1 limiters cannot be read or have no known rule.")));
        QList<UserLimit> own = mayBlock();
        own.removeIf([](const UserLimit& limit) { return !limit.isSameUser; });
        const std::optional<QString> latest = areAllRead ? latestEndText(own) : std::nullopt;
        if (latest && latest != latestEndText(blocking())) {
            sentences << tr("At the latest, all that were found allow the next request %1.").arg(*latest);
        }
    }
    if (const qint64 possible = limits.size() - certainCount(limits); possible > 0) {
        const qint64 blocked = std::ranges::count_if(limits, &UserLimit::blocks) - blocking().size();
        sentences << countText(possible, tr("%1 more key, marked ?, may limit this user."),
                               tr("%1 more keys, marked ?, may limit this user."));
        if (blocked > 0) {
            sentences << tr("Throttled among those: %1.").arg(countText(blocked));
        }
    }
    if (limits.isEmpty() && gaps.isEmpty()) {
        sentences << tr("A limiter drops an idle user's key, and some store only a hash of the id.");
    }
    return (sentences + gaps).join(u' ');
}

Task<UserLimits> readUserLimits(Session& session, UserLimits user)
{
    std::vector<Task<Quota>> reads;
    for (const UserLimit& limit : std::as_const(user.limits)) {
        if (isWorthReading(limit)) {
            reads.push_back(readQuota(session, limit.facts));
        }
    }
    QList<Result<Quota>> quotas = co_await runTogether(std::move(reads));
    for (UserLimit& limit : user.limits) {
        if (isWorthReading(limit)) {
            limit.quota = quotas.takeFirst();
        }
        if (!limit.quota && limit.quota.error().kind == ErrorKind::Unreachable) {
            co_return fail(limit.quota.error());
        }
        limit.facts.key = limit.quota ? limit.quota->key : limit.facts.key;
    }
    // std::sort() gets a false -Wmaybe-uninitialized from GCC 12 here.
    std::list<UserLimit> sorted(user.limits.cbegin(), user.limits.cend());
    sorted.sort([](const UserLimit& a, const UserLimit& b) { return orderOf(a) < orderOf(b); });
    user.limits = {sorted.cbegin(), sorted.cend()};
    co_return user;
}

} // namespace scoreline::limiters
