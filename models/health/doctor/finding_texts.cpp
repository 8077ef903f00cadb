#include "models/health/doctor/finding.h"

#include <algorithm>
#include <array>

namespace scoreline::health {
namespace {

struct CheckTexts {
    const char* id;
    const char* title;
    const char* passedTitle;
    const char* description;
};

constexpr std::array<CheckTexts, 36> checks{{
    {"no-ttl", QT_TRANSLATE_NOOP("scoreline", "Rate-limit key never expires"),
     QT_TRANSLATE_NOOP("scoreline", "Rate-limit keys expire"),
     QT_TRANSLATE_NOOP("scoreline",
                       "A rate-limit key with no TTL, which stays in memory after its last request.")},
    {"ttl-shorter-than-window", QT_TRANSLATE_NOOP("scoreline", "TTL shorter than the window"),
     QT_TRANSLATE_NOOP("scoreline", "No TTL is too short"),
     QT_TRANSLATE_NOOP("scoreline", "A rate-limit key that expires too soon, which resets its limit early.")},
    {"never-pruned", QT_TRANSLATE_NOOP("scoreline", "Old requests not pruned"),
     QT_TRANSLATE_NOOP("scoreline", "Old requests are pruned"),
     QT_TRANSLATE_NOOP("scoreline",
                       "A rate-limit key that still holds requests from long before its window.")},
    {"member-is-score", QT_TRANSLATE_NOOP("scoreline", "Timestamps used as members"),
     QT_TRANSLATE_NOOP("scoreline", "Requests have unique members"),
     QT_TRANSLATE_NOOP("scoreline", "A rate-limit key that uses timestamps as members.")},
    {"mixed-units", QT_TRANSLATE_NOOP("scoreline", "Mixed time units"),
     QT_TRANSLATE_NOOP("scoreline", "Scores use one unit"),
     QT_TRANSLATE_NOOP("scoreline", "Timestamps in different units within one set.")},
    {"precision-lost", QT_TRANSLATE_NOOP("scoreline", "Scores lose precision"),
     QT_TRANSLATE_NOOP("scoreline", "Scores are exact"),
     QT_TRANSLATE_NOOP("scoreline", "Scores so large that Redis rounds them.")},
    {"overdue", QT_TRANSLATE_NOOP("scoreline", "Overdue members"),
     QT_TRANSLATE_NOOP("scoreline", "Nothing is overdue"),
     QT_TRANSLATE_NOOP("scoreline",
                       "Jobs that no worker picks up, and expired members that are not removed.")},
    {"lease-expired", QT_TRANSLATE_NOOP("scoreline", "Expired leases"),
     QT_TRANSLATE_NOOP("scoreline", "Leases are current"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs whose lease or lock has expired.")},
    {"orphans", QT_TRANSLATE_NOOP("scoreline", "Members without a record"),
     QT_TRANSLATE_NOOP("scoreline", "Members have records"),
     QT_TRANSLATE_NOOP("scoreline", "Members whose record is gone.")},
    {"growing", QT_TRANSLATE_NOOP("scoreline", "Steady growth"),
     QT_TRANSLATE_NOOP("scoreline", "Sets are not growing"),
     QT_TRANSLATE_NOOP("scoreline", "A set that has grown steadily in the last day's samples.")},
    {"over-plan", QT_TRANSLATE_NOOP("scoreline", "Over the capacity plan"),
     QT_TRANSLATE_NOOP("scoreline", "Sets are within their plan"),
     QT_TRANSLATE_NOOP("scoreline", "A set that exceeds its capacity plan.")},
    {"hot-key", QT_TRANSLATE_NOOP("scoreline", "Hot key"), QT_TRANSLATE_NOOP("scoreline", "No hot key"),
     QT_TRANSLATE_NOOP("scoreline", "One key with more inserts or members than one node should handle.")},
    {"hot-slot", QT_TRANSLATE_NOOP("scoreline", "Hot slot"), QT_TRANSLATE_NOOP("scoreline", "No hot slot"),
     QT_TRANSLATE_NOOP("scoreline", "One hash tag that puts most keys into one slot.")},
    {"clock-skew", QT_TRANSLATE_NOOP("scoreline", "Clock skew"),
     QT_TRANSLATE_NOOP("scoreline", "Clocks agree"),
     QT_TRANSLATE_NOOP("scoreline", "A writer's clock, or this machine's, that differs from the server's.")},
    {"evictable", QT_TRANSLATE_NOOP("scoreline", "May be evicted"),
     QT_TRANSLATE_NOOP("scoreline", "Keys are safe from eviction"),
     QT_TRANSLATE_NOOP("scoreline", "A queue or an expiration index that the server may evict.")},
    {"no-persistence", QT_TRANSLATE_NOOP("scoreline", "No persistence"),
     QT_TRANSLATE_NOOP("scoreline", "Persistence is on"),
     QT_TRANSLATE_NOOP("scoreline", "A queue or an expiration index that a restart would lose.")},
    {"composite-members", QT_TRANSLATE_NOOP("scoreline", "Composite members"),
     QT_TRANSLATE_NOOP("scoreline", "No data packed into members"),
     QT_TRANSLATE_NOOP("scoreline",
                       "Members that combine several filter fields, which Redis Search handles better.")},
    {"ttl-longer-than-window", QT_TRANSLATE_NOOP("scoreline", "TTL far longer than the window"),
     QT_TRANSLATE_NOOP("scoreline", "No TTL is too long"),
     QT_TRANSLATE_NOOP("scoreline", "A rate-limit key that stays in memory long after its window.")},
    {"no-worker", QT_TRANSLATE_NOOP("scoreline", "No worker"),
     QT_TRANSLATE_NOOP("scoreline", "Queues have workers"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs that wait in a queue that no worker serves.")},
    {"idle-workers", QT_TRANSLATE_NOOP("scoreline", "Workers take no jobs"),
     QT_TRANSLATE_NOOP("scoreline", "Workers take jobs"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs that wait although their workers have nothing to do.")},
    {"paused", QT_TRANSLATE_NOOP("scoreline", "Paused"), QT_TRANSLATE_NOOP("scoreline", "No queue is paused"),
     QT_TRANSLATE_NOOP("scoreline", "A queue that is paused.")},
    {"no-scheduler", QT_TRANSLATE_NOOP("scoreline", "Delayed jobs not moved"),
     QT_TRANSLATE_NOOP("scoreline", "Delayed jobs are moved"),
     QT_TRANSLATE_NOOP("scoreline", "Due jobs that no process moves to their queue.")},
    {"rate-limited", QT_TRANSLATE_NOOP("scoreline", "Rate limited"),
     QT_TRANSLATE_NOOP("scoreline", "No rate limit holds jobs"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs that a queue's rate limit holds back.")},
    {"concurrency-limit", QT_TRANSLATE_NOOP("scoreline", "At its concurrency limit"),
     QT_TRANSLATE_NOOP("scoreline", "No concurrency limit holds jobs"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs that a queue's concurrency limit holds back.")},
    {"hung-jobs", QT_TRANSLATE_NOOP("scoreline", "Jobs do not finish"),
     QT_TRANSLATE_NOOP("scoreline", "Active jobs finish"),
     QT_TRANSLATE_NOOP("scoreline", "Workers that are all taken up by jobs that have run for over an hour.")},
    {"backlog", QT_TRANSLATE_NOOP("scoreline", "Backlog"), QT_TRANSLATE_NOOP("scoreline", "Workers keep up"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs that wait long, or pile up, although workers are running.")},
    {"starved", QT_TRANSLATE_NOOP("scoreline", "Starved"),
     QT_TRANSLATE_NOOP("scoreline", "No job is starved"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs that wait because others always go first.")},
    {"blocked", QT_TRANSLATE_NOOP("scoreline", "Blocked by a failed job"),
     QT_TRANSLATE_NOOP("scoreline", "No job is blocked"),
     QT_TRANSLATE_NOOP("scoreline", "A job that waits for a child or a dependency that has failed.")},
    {"schedule-stopped", QT_TRANSLATE_NOOP("scoreline", "Schedule stopped"),
     QT_TRANSLATE_NOOP("scoreline", "Schedules are running"),
     QT_TRANSLATE_NOOP("scoreline", "A repeating job that has no next run.")},
    {"schedule-duplicated", QT_TRANSLATE_NOOP("scoreline", "Schedule runs twice"),
     QT_TRANSLATE_NOOP("scoreline", "Schedules run once"),
     QT_TRANSLATE_NOOP("scoreline", "Two schedules that add the same job.")},
    {"delivered-twice", QT_TRANSLATE_NOOP("scoreline", "Delivered twice"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs are delivered once"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs that are delivered again while a worker still holds them.")},
    {"failing", QT_TRANSLATE_NOOP("scoreline", "Failing"), QT_TRANSLATE_NOOP("scoreline", "Few jobs fail"),
     QT_TRANSLATE_NOOP("scoreline", "Many failed jobs, and the error that they share.")},
    {"retry-flood", QT_TRANSLATE_NOOP("scoreline", "Many retries"),
     QT_TRANSLATE_NOOP("scoreline", "Few jobs are retried"),
     QT_TRANSLATE_NOOP("scoreline", "Many jobs that wait for a retry, and the error that they share.")},
    {"idle-consumers", QT_TRANSLATE_NOOP("scoreline", "Idle consumers"),
     QT_TRANSLATE_NOOP("scoreline", "Consumers are in use"),
     QT_TRANSLATE_NOOP("scoreline", "Many consumers of a stream that have been idle for over a day.")},
    {"never-trimmed", QT_TRANSLATE_NOOP("scoreline", "Never trimmed"),
     QT_TRANSLATE_NOOP("scoreline", "Old members are removed"),
     QT_TRANSLATE_NOOP("scoreline",
                       "Finished jobs or old members that nothing removes, and the memory that they hold.")},
    {"near-maxmemory", QT_TRANSLATE_NOOP("scoreline", "Memory nearly full"),
     QT_TRANSLATE_NOOP("scoreline", "Memory has room"),
     QT_TRANSLATE_NOOP("scoreline", "A server that is close to maxmemory and cannot evict.")},
}};

QString textOfCheck(const QString& id, const char* CheckTexts::*text)
{
    const auto found = std::ranges::find(checks, id, &CheckTexts::id);
    return found != checks.end() ? tr(found->*text) : QString();
}

} // namespace

QStringList findingIds()
{
    return mappedTo<QStringList>(checks, &CheckTexts::id);
}

QString findingTitle(const QString& id)
{
    return id == everyCheck ? tr("Every check") : textOfCheck(id, &CheckTexts::title);
}

QString findingLabel(const QString& id)
{
    return id == everyCheck ? findingTitle(id) : tr("%1 (%2)").arg(findingTitle(id), id);
}

QString findingLabel(const Finding& finding)
{
    return tr("%1 (%2)").arg(findingTitle(finding.kind()), finding.id);
}

QString passedCheckTitle(const QString& id)
{
    return textOfCheck(id, &CheckTexts::passedTitle);
}

QString checkDescription(const QString& id)
{
    return textOfCheck(id, &CheckTexts::description);
}

} // namespace scoreline::health
