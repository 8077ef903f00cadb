#include "models/traces/faults/trace_finding.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/traces/steps/step_text.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

/// An occurrence's steps, read from the store.
struct Proof {
    Proof(const Trace& source, const Occurrence& occurrence)
        : trace(source),
          steps(mapped(occurrence.steps, [&](qint64 number) { return source.steps.at(number); })),
          member(previewText(occurrence.member, 60))
    {
    }

    [[nodiscard]] QString sender(const Step& step) const { return trace.clientTitle(step.client); }
    [[nodiscard]] const Step& last() const { return steps.last(); }
    /// The write before the last step, in a race.
    [[nodiscard]] const Step& rival() const
    {
        return *std::find_if(std::next(steps.rbegin()), std::prev(steps.rend()), std::mem_fn(&Step::isWrite));
    }
    [[nodiscard]] bool isOneConnection() const { return rival().client == last().client; }

    const Trace& trace;
    QList<Step> steps;
    QString member;
};

std::optional<qint64> countedBy(const Step& step)
{
    return step.isKnown && step.name() == "GET" ? std::optional(step.text.value_or("0").toLongLong())
                                                : step.count;
}

QString raceHeadline(const Proof& proof, const TraceFinding& finding, const Occurrence& occurrence)
{
    QList<std::optional<qint64>> counts;
    for (const Step& step : proof.steps) {
        if (!step.isWrite) {
            counts.append(countedBy(step));
        }
    }
    const QString who = proof.isOneConnection() ? tr("Two requests on one connection") : tr("Two clients");
    QString what = tr("A request was added between one client's count and its own add");
    if (counts.size() == 2 && counts[0] && counts[0] == counts[1]) {
        what = tr("%1 both counted %2 and both added a request").arg(who, countText(*counts[0]));
        if (!proof.isOneConnection() && occurrence.amount > *counts[0] + 2) {
            what = tr("Several clients counted %1 and then added a request").arg(countText(*counts[0]));
        }
    }
    return finding.isOverLimit(occurrence)
               ? tr("%1, so %2 were allowed at a limit of %3.")
                     .arg(what, countText(*occurrence.amount), countText(*finding.limit))
               : what + u'.';
}

QString clockText(const Occurrence& occurrence)
{
    const QString length = durationText(Duration(*occurrence.amount));
    return *occurrence.amount > 0 ? tr("%1 ahead of").arg(length) : tr("%1 behind").arg(length);
}

} // namespace

QString faultId(Fault fault)
{
    static const QStringList ids{"limiter-race", "double-claim", "unread-range-delete", "client-clock",
                                 "unpaired-write"};
    return ids[static_cast<qsizetype>(fault)];
}

QString faultTitle(Fault fault)
{
    const QStringList titles{tr("Count and add are not atomic"), tr("Two workers read the same job"),
                             tr("A range delete took unread members"), tr("A client's clock is off"),
                             tr("Index and record are written separately")};
    return titles[static_cast<qsizetype>(fault)];
}

QString faultCure(Fault fault)
{
    const QStringList cures{
        tr("Prune, count and add in one Lua script. For a counter, use the reply of INCR instead of GET."),
        tr("Find and remove the job in one Lua script, which also gives it a lease. At the least, run a job "
           "only "
           "if ZREM returned 1."),
        tr("Remove with ZREM exactly the members that were read, or read and remove them in one Lua script."),
        tr("Take the time from the server, with TIME in a Lua script. Also check NTP on that client's host."),
        tr("Send both writes in one MULTI or one Lua script. On a cluster, give both keys the same hash "
           "tag.")};
    return cures[static_cast<qsizetype>(fault)];
}

QString cureScript(Fault fault)
{
    if (fault == Fault::UnpairedWrite) {
        return {};
    }
    const bool isOfJobs = fault == Fault::DoubleClaim || fault == Fault::UnreadRangeDelete;
    return QString::fromUtf8(Script(isOfJobs ? "trace/take_due" : "window/admit").source());
}

QString labAbout(Fault fault)
{
    static const QStringList labs{"atomic-limiter", "discovery-is-not-delivery", "discovery-is-not-delivery",
                                  "clock-skew", "stale-index"};
    return labs[static_cast<qsizetype>(fault)];
}

QString noFindingText(const Trace& trace)
{
    if (trace.commandCount == 0) {
        return tr("There was nothing to check.");
    }
    const bool lacksReplies = std::ranges::any_of(trace.keys, [](const TracedKey& key) {
        return key.differs || (!key.whyUnread.isEmpty() && key.type != nullptr && key.type->isSortedSet());
    });
    return lacksReplies ? tr("No fault was found. Some replies are unknown, so jobs that ran twice or were "
                             "lost may have been missed.")
                        : tr("No race, wrong clock or unpaired write was found.");
}

QString frequencyText(const Trace& trace, qint64 count)
{
    return count == 1
               ? tr("This happened once in %1.").arg(durationText(trace.length()))
               : tr("This happened %1 times in %2.").arg(countText(count), durationText(trace.length()));
}

QString TraceFinding::headline(const Trace& trace, const Occurrence& occurrence) const
{
    const Proof proof(trace, occurrence);
    const QString sender = proof.sender(proof.last());
    switch (fault) {
    case Fault::LimiterRace:
        return raceHeadline(proof, *this, occurrence);
    case Fault::DoubleClaim:
        return proof.isOneConnection() ? tr("%1 read %2 twice before it took it.").arg(sender, proof.member)
                                       : tr("%1 and %2 both read %3 before either took it.")
                                             .arg(proof.sender(proof.rival()), sender, proof.member);
    case Fault::UnreadRangeDelete:
        return occurrence.amount == 1
                   ? tr("A range delete by %1 removed %2, which no client had read.")
                         .arg(sender, proof.member)
                   : tr("A range delete by %1 removed %2 that no client had read, such as %3.")
                         .arg(sender, membersText(*occurrence.amount), proof.member);
    case Fault::ClientClock:
        return tr("The scores that %1 writes are %2 the server's clock.").arg(sender, clockText(occurrence));
    case Fault::UnpairedWrite:
        break;
    }
    return tr("%1 wrote the index entry %2 and its record in separate steps.").arg(sender, proof.member);
}

QString TraceFinding::explanation(const Trace& trace, const Occurrence& occurrence) const
{
    const Proof proof(trace, occurrence);
    const QString sender = proof.sender(proof.last());
    switch (fault) {
    case Fault::LimiterRace:
        return (proof.isOneConnection()
                    ? tr("%1 counted for a second request before it had added the first.").arg(sender)
                    : tr("%1 counted before %2 added, and added after it.")
                          .arg(sender, proof.sender(proof.rival()))) +
               u' ' + tr("So it decided on a count that was out of date.");
    case Fault::DoubleClaim:
        return tr("%1 took the job first. %2 still had it in hand, and tried to take it too. Unless the "
                  "workers check "
                  "whether that succeeded, the job ran twice.")
            .arg(proof.sender(proof.rival()), sender);
    case Fault::UnreadRangeDelete:
        return tr("%1 deleted a whole range, not the members that it had read. Whatever a LIMIT left out, or "
                  "was added after the read, is gone without having been processed.")
            .arg(sender);
    case Fault::ClientClock:
        return tr("Its scores keep the same distance from the time at which the server got them. Unless it "
                  "adds "
                  "that much on purpose, the clock of %1 is wrong, and its members leave a window too early "
                  "or "
                  "too late.")
            .arg(sender);
    case Fault::UnpairedWrite:
        break;
    }
    return tr("%1 came %2 after %3, and not in the same transaction or script. A client that reads in "
              "between, or a "
              "crash, "
              "finds a member without a record or a record without a member.")
        .arg(previewText(proof.last().name()), shortLengthText(proof.last().time - proof.steps.first().time),
             previewText(proof.steps.first().name()));
}

qsizetype TraceFinding::clearest() const
{
    const auto found =
        limit || fault != Fault::LimiterRace
            ? std::ranges::find_if(occurrences, [this](const Occurrence& each) { return isOverLimit(each); })
            : std::ranges::max_element(occurrences, {}, &Occurrence::amount);
    return found != occurrences.end() ? found - occurrences.begin() : 0;
}

QString TraceFinding::message(const Trace& trace) const
{
    return headline(trace, occurrences[clearest()]) + u' ' + frequencyText(trace, count);
}

} // namespace scoreline::traces
