#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "models/base/platform/platform.h"
#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/keys/expiry_events/feed_text.h"

#include <QJsonArray>

namespace scoreline::app {
namespace {

/// Converts local time to server time, if the offset is known.
Instant shownTime(Instant local, const Clock& clock)
{
    return local + clock.serverOffset().value_or(Duration());
}

QString lineOf(const Expiry& expiry, const Clock& clock)
{
    const std::optional<Duration> lateness = expiry.lateness();
    return tr("%1  %2%3\n")
        .arg(isoText(shownTime(expiry.time, clock)), previewText(expiry.key, 200),
             lateness ? tr("  %1 late").arg(durationText(*lateness)) : QString());
}

QJsonObject jsonOf(const Expiry& expiry, const Clock& clock)
{
    const std::optional<Duration> lateness = expiry.lateness();
    QJsonObject entry{
        {"time", timeJson(shownTime(expiry.time, clock))},
        {"late_ms", lateness ? QJsonValue(std::llround(secondsOf(*lateness) * 1000)) : QJsonValue()}};
    putBytes(entry, "key", expiry.key);
    return entry;
}

QJsonObject jsonOf(const ExpiryFeed& feed, const Clock& clock)
{
    QJsonArray events;
    QJsonArray gaps;
    for (const FeedEntry& entry : feed.log().entries()) {
        if (const auto* gap = std::get_if<Gap>(&entry)) {
            gaps.append(QJsonObject{{"from", timeJson(shownTime(gap->from, clock))},
                                    {"to", gap->to ? timeJson(shownTime(*gap->to, clock)) : QJsonValue()},
                                    {"cause", gap->cause}});
        } else {
            events.append(jsonOf(std::get<Expiry>(entry), clock));
        }
    }
    const QJsonArray channels = mappedTo<QJsonArray>(feed.subscription().names(), displayText);
    return {{"events", events},
            {"gaps", gaps},
            {"total", feed.log().totals().expiries},
            {"outside_scope", feed.droppedOutsideScope()},
            {"notifications_on", orNull(feed.areNotificationsOn())},
            {"channels", channels}};
}

/// Completes once the feed is listening or has failed to start.
Task<Done> startFeed(ExpiryFeed* feed)
{
    const Completion<Done> settled;
    const QObject context;
    QObject::connect(feed, &ExpiryFeed::changed, &context, [feed, settled] {
        if (feed->state() != ExpiryFeed::State::Starting) {
            // Deferred, because an error destroys the feed, which is still emitting this signal.
            const Result<Done> outcome = feed->problem() ? Result<Done>(fail(*feed->problem())) : Done{};
            QTimer::singleShot(0, [settled, outcome] { settled.resolve(outcome); });
        }
    });
    feed->start();
    co_return co_await settled;
}

/// Returns the received events once `count` is reached, `length` has passed, or the user interrupts.
Task<Outcome> listen(Invocation& call, ExpiryFeed* feed, qint64 count, std::optional<Duration> length)
{
    const Completion<Outcome> ended;
    const Clock& clock = call.session.clock;
    QObject context;
    const auto end = [&] {
        Outcome outcome{jsonOf(*feed, clock)};
        if (feed->state() == ExpiryFeed::State::Refused) {
            outcome.problem = feed->problem();
            outcome.status = exitStatusOf(*outcome.problem);
        }
        feed->disconnect(&context);
        QTimer::singleShot(0, [ended, outcome] { ended.resolve(outcome); });
    };
    const auto show = [&](const QString& line) { print(call.wantsJson() ? QString() : line); };
    QObject::connect(feed, &ExpiryFeed::expired, &context, [&](const Expiry& expiry) {
        show(lineOf(expiry, clock));
        if (feed->log().totals().expiries >= count || isOutputIncomplete()) {
            end();
        }
    });
    QObject::connect(feed, &ExpiryFeed::gapOpened, &context,
                     [](const QString& cause) { printProblem(tr("Events are being lost. %1").arg(cause)); });
    QObject::connect(feed, &ExpiryFeed::gapClosed, &context, [&](const Gap& gap) {
        show(tr("%1  %2\n").arg(isoText(shownTime(gap.from, clock)), gapText(gap)));
    });
    QObject::connect(feed, &ExpiryFeed::changed, &context, [&] {
        if (feed->state() == ExpiryFeed::State::Refused) {
            end();
        }
    });
    onInterrupt(&context, end);
    if (length) {
        QTimer::singleShot(std::chrono::ceil<std::chrono::milliseconds>(*length), Qt::PreciseTimer, &context,
                           end);
    }
    // Events may have arrived while the feed was being set up.
    for (const FeedEntry& entry : feed->log().entries()) {
        show(std::holds_alternative<Expiry>(entry) ? lineOf(std::get<Expiry>(entry), clock) : QString());
    }
    if (feed->log().totals().expiries >= count) {
        end();
    }
    co_return co_await ended;
}

Task<Outcome> events(Invocation& call)
{
    const qint64 count = co_await call.arguments.number("--count", std::numeric_limits<qint64>::max());
    const std::optional<Duration> length = co_await call.arguments.parsed("--for", parseDuration);
    if (count < 0 || length > Duration(24h)) {
        co_return fail(ErrorKind::BadInput, tr("--count or --for is out of range."),
                       tr("Give a count of 0 or more, and a duration of at most 24h."));
    }
    ExpiryFeed feed(call.session);
    if (call.arguments.has("KEY")) {
        const KeyFacts facts = co_await call.openKey();
        feed.watch(facts);
    } else {
        co_await call.connect();
    }
    co_await startFeed(&feed);
    QByteArray added;
    if (call.arguments.has("--enable")) {
        added = co_await feed.enable();
    }
    const FeedStatus answer = answerOf(feed);
    if (!feed.missingFlags().isEmpty()) {
        co_return fail(ErrorKind::ServerRefused, answer.headline + u' ' + answer.detail,
                       tr("Add --enable to turn them on for the whole server."));
    }
    if (!added.isEmpty()) {
        printProblem(tr("Added %1 to notify-keyspace-events, until the server restarts.").arg(added));
    }
    printProblem(QStringList{answer.headline, answer.detail, channelText(feed, call.session.client)}
                     .join(u' ')
                     .simplified());
    Outcome outcome = co_await listen(call, &feed, count, length);
    outcome.json["added_flags"] = QString::fromLatin1(added);
    co_return outcome;
}

} // namespace

QList<CliCommand> eventCommands()
{
    return {{{"events",
              tr("Show the keys in scope as they expire, until Ctrl+C"),
              {{"KEY", {}, tr("Report how late this key, and the records of its next members, expire")},
               {"--count", "N", tr("Stop after this many events")},
               {"--for", "D", tr("Stop after this long")},
               {"--enable",
                {},
                tr("Add the missing notify-keyspace-events flags on the server"),
                Parameter::Kind::Flag}}},
             events}};
}

} // namespace scoreline::app
