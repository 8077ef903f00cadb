#include "models/keys/expiry_events/feed_text.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

namespace scoreline::inline keys {
namespace {

FeedStatus switchedOff(const ExpiryFeed& feed)
{
    const QByteArray missing = feed.missingFlags();
    const QString lack = missing.size() == 1
                             ? tr("the flag %1").arg(QChar(missing[0]))
                             : tr("the flags %1 and %2").arg(QChar(missing[0]), QChar(missing[1]));
    return {tr("Expiry notifications are off."),
            tr("notify-keyspace-events is \"%1\", and lacks %2.").arg(previewText(*feed.flags()), lack),
            true};
}

FeedStatus undecided(const ExpiryFeed& feed)
{
    const Subscription& subscription = feed.subscription();
    QStringList enough;
    for (const ExpiryChannel channel : {ExpiryChannel::Keyspace, ExpiryChannel::Keyevent}) {
        if (subscription.includes(channel)) {
            enough.append(QString::fromLatin1(flagsMissingFor(channel, {})));
        }
    }
    return {tr("Listening, but cannot tell whether notifications are on."),
            tr("They need the flags %1. %2").arg(enough.join(tr(" or ")), feed.flags().error().message())};
}

FeedStatus eventSummary(const EventLog::Totals& totals)
{
    FeedStatus answer{totals.expiries == 0 ? tr("Listening. No key has expired yet.")
                                           : countText(totals.expiries, tr("%1 key has expired."),
                                                       tr("%1 keys have expired."))};
    QStringList details;
    if (totals.timed > 0) {
        details.append(countText(totals.timed, tr("The %1 with a known expiry time was %2 late."),
                                 tr("The %1 with a known expiry time were up to %2 late."))
                           .arg(durationText(totals.worstLateness)));
    }
    if (totals.gaps > 0) {
        details.append(countText(totals.gaps, tr("Other events may have been missed during %1 gap."),
                                 tr("Other events may have been missed during %1 gaps.")));
    }
    answer.detail = details.join(u' ');
    return answer;
}

} // namespace

FeedStatus answerOf(const ExpiryFeed& feed)
{
    switch (feed.state()) {
    case ExpiryFeed::State::Stopped:
        return {tr("Not listening."), tr("Redis keeps no events for later.")};
    case ExpiryFeed::State::Starting:
        return {{}, tr("Subscribing…")};
    case ExpiryFeed::State::Disconnected:
        return {tr("Disconnected: events are being lost."), tr("%1 Trying again…").arg(feed.problem()->cause),
                true};
    case ExpiryFeed::State::Refused:
        return {feed.problem()->cause, feed.problem()->remedy, true};
    case ExpiryFeed::State::Listening:
        break;
    }
    const std::optional<bool> areOn = feed.areNotificationsOn();
    if (!areOn && feed.log().totals().expiries == 0) {
        return undecided(feed);
    }
    return areOn.value_or(true) ? eventSummary(feed.log().totals()) : switchedOff(feed);
}

QString channelText(const ExpiryFeed& feed, const Client& client)
{
    if (feed.state() != ExpiryFeed::State::Listening) {
        return {};
    }
    QStringList sentences{
        tr("Subscribed to %1.").arg(previewText(feed.subscription().names().join(", "), 300))};
    if (client.policy().scope.isEmpty()) {
        sentences.append(tr("This reports every key in the database, even outside the user's ACL key "
                            "pattern. Set a scope to narrow it."));
    } else if (feed.subscription().includes(ExpiryChannel::Keyevent)) {
        sentences.append(tr("The keyevent channel also reveals keys outside the scope and the user's ACL key "
                            "pattern. They are dropped: %1 so far.")
                             .arg(countText(feed.droppedOutsideScope())));
    }
    if (!client.server().knowsAllPrimaries) {
        sentences.append(tr("Only one cluster node is subscribed to. To listen to all of them, add the ACL "
                            "rule +cluster|slots."));
    }
    return sentences.join(u' ');
}

QString gapText(const Gap& gap)
{
    return gap.to ? tr("Gap of %1: its events are lost. %2").arg(durationText(*gap.to - gap.from), gap.cause)
                  : tr("Ongoing gap. %1").arg(gap.cause);
}

} // namespace scoreline::inline keys
