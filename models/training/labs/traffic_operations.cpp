#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/console/reply_text.h"
#include "models/limiters/sliding_log/limiter.h"
#include "models/limiters/traffic/concurrent_clients.h"
#include "models/training/labs/lab_operation.h"
#include "models/training/labs/lab_run.h"

#include <QElapsedTimer>

namespace scoreline::training {

using namespace limiters;

namespace {

using Kind = LabParameter::Kind;

constexpr qint64 maxRepeats = 10'000;
constexpr qint64 maxClients = 100;
constexpr qsizetype commandsPerRoundTrip = 500;

/// Sends the commands for `count` iterations, numbered from `first`.
Task<Done> sendRepeated(LabCall call, qint64 first, qint64 count, Duration spacing)
{
    QList<Command> batch;
    for (qint64 iteration = 0; iteration < count; ++iteration) {
        const LabIteration place{first + iteration, spacing * iteration};
        batch += co_await call.commands("send", place);
        if (batch.size() >= commandsPerRoundTrip || iteration + 1 == count) {
            co_await call.session().client.callAll(std::exchange(batch, {}));
        }
    }
    co_return Done{};
}

Task<Done> send(LabCall call)
{
    if (const qint64 repeat = call.count("repeat"); repeat > 1) {
        co_await sendRepeated(call, 1, repeat, call.length("spacing"));
        call.addOutput(tr("Sent %1 commands.").arg(countText(repeat * call.action.commands["send"].size())));
        co_return Done{};
    }
    const QList<Command> commands = co_await call.commands("send");
    for (const Command& command : commands) {
        call.addOutput("> " + commandLineText(command.arguments()));
        Task<Reply> sending = call.flag("may_fail") ? call.session().client.callVerbatim(command)
                                                    : call.session().client.call(command);
        const Reply reply = co_await std::move(sending);
        call.addOutput(replyText(reply).trimmed());
        call.saveResult("reply", flatText(reply));
    }
    co_return Done{};
}

/// Reads, tests one of the replies, and then writes: the check-then-act race.
Task<bool> checkThenAct(LabCall call, Session& caller, qint64 number)
{
    const LabIteration iteration{number};
    QList<Command> asking = co_await call.commands("ask", iteration);
    if (call.flag("transaction")) {
        // Sent on its own, because commands pipelined after a denied MULTI would run outside a transaction.
        co_await caller.client.call(Command("MULTI"));
        asking.append(Command("EXEC"));
    }
    QList<Reply> replies = co_await caller.client.callAll(asking);
    if (call.flag("transaction")) {
        const Reply results = replies.last();
        replies = QList<Reply>(results.items.begin(), results.items.end());
    }
    const Reply deciding =
        call.flag("reply") ? replies.value(call.count("reply") - 1) : replies.value(replies.size() - 1);
    const double value = parseScore(flatText(deciding).split(' ').first()).value_or(0);
    const QByteArray minimum = co_await call.text("at_least");
    const QByteArray maximum = co_await call.text("at_most");
    if (value < parseScore(minimum).value_or(-infiniteScore) ||
        value > parseScore(maximum).value_or(infiniteScore)) {
        co_return false;
    }
    const QList<Command> acting = co_await call.commands("then", iteration);
    co_await caller.client.callAll(acting);
    co_return true;
}

Task<bool> hitOnce(LabCall call, Session& caller, qint64 /*number*/)
{
    const QByteArray key = co_await call.text("key");
    const KeyFacts facts = co_await describeKey(caller, key);
    if (!facts.pattern.limit || !facts.pattern.window) {
        co_return fail(ErrorKind::BadInput,
                       tr("The lab's patterns set no limit and window for %1.").arg(previewText(key)));
    }
    const LimiterRule rule =
        co_await LimiterRule::make(*facts.pattern.limit, *facts.pattern.window, facts.codec);
    const LimiterDecision decision = co_await sendRequest(caller, facts, rule, QByteArray(), Force::Yes);
    co_return decision.allowed;
}

/// With `together`, sends the requests concurrently, each on its own connection. Otherwise one at a time.
Task<Done> sendRequests(LabCall call, Task<bool> (*request)(LabCall, Session&, qint64))
{
    const qint64 count = call.count("count");
    const int atOnce = call.flag("together") ? static_cast<int>(count) : 1;
    SimulatedClients callers(call.session(), atOnce);
    co_await callers.open();
    qint64 admitted = 0;
    for (qint64 sent = 0; sent < count; sent += atOnce) {
        std::vector<Task<bool>> tasks;
        tasks.reserve(static_cast<std::size_t>(atOnce));
        for (int caller = 0; caller < atOnce; ++caller) {
            tasks.push_back(request(call, callers.at(caller), sent + caller + 1));
        }
        const QList<Result<bool>> outcomes = co_await runTogether(std::move(tasks));
        for (const Result<bool>& outcome : outcomes) {
            const bool wasAdmitted = co_await outcome;
            admitted += wasAdmitted ? 1 : 0;
        }
    }
    const bool decides =
        !call.action.commands.contains("ask") || call.flag("at_least") || call.flag("at_most");
    call.addOutput(decides ? tr("Requests admitted: %1 of %2.").arg(countText(admitted), countText(count))
                           : tr("The clients are done."));
    call.saveResult("admitted", admitted);
    call.saveResult("denied", count - admitted);
    co_return Done{};
}

Task<Done> measure(LabCall call)
{
    const qint64 repeat = call.count("repeat");
    QList<Command> commands;
    for (qint64 number = 1; number <= repeat; ++number) {
        const LabIteration iteration{number};
        commands += co_await call.commands("send", iteration);
    }
    const qsizetype perRoundTrip = call.flag("together") ? commands.size() : 1;
    qint64 bytes = 0;
    QElapsedTimer timer;
    timer.start();
    for (qsizetype start = 0; start < commands.size(); start += perRoundTrip) {
        const QList<Command> batch = commands.mid(start, perRoundTrip);
        const QList<Reply> replies = co_await call.session().client.callAll(batch);
        for (const Reply& reply : replies) {
            bytes += reply.byteCount();
        }
    }
    const double milliseconds = static_cast<double>(timer.nsecsElapsed()) / 1e6;
    call.addOutput(tr("%1 ms in all.").arg(milliseconds, 0, 'f', 1));
    call.saveResult("ms", QByteArray::number(milliseconds, 'f', 1));
    call.saveResult("bytes", bytes);
    co_return Done{};
}

Task<Done> load(LabCall call)
{
    const qint64 count = call.count("count");
    for (qint64 round = 0; round < call.count("rounds"); ++round) {
        co_await sendRepeated(call, call.run.takeNumbers(count), count, Duration());
        const QList<Command> afterwards = co_await call.commands("then");
        co_await call.session().client.callAll(afterwards);
        const KeyFacts facts = co_await call.facts();
        call.addOutput(tr("Round %1: %2").arg(countText(round + 1), membersText(facts.members)));
        co_await sleepFor(call.length("every"));
    }
    co_return Done{};
}

Task<Done> wait(LabCall call)
{
    co_return co_await sleepFor(call.length("for"));
}

Task<Done> setNow(LabCall call)
{
    const QByteArray text = co_await call.text("to");
    const Moment now = RawScore{parseScore(text).value_or(infiniteScore)};
    co_await call.session().clock.setManually(now);
    call.addOutput(tr("The manual clock is set to %1.").arg(previewText(text)));
    co_return Done{};
}

} // namespace

QList<LabOperation> trafficOperations()
{
    const LabParameter clients{"count", Kind::Count, "1", maxClients};
    const LabParameter together{"together", Kind::Flag, ""};
    return {{"send",
             tr("%repeat% times:"),
             {{"send", Kind::Commands},
              {"repeat", Kind::Count, "1", maxRepeats},
              {"spacing", Kind::Length, "0s", 86'400},
              {"may_fail", Kind::Flag, ""}},
             {"reply"},
             send},
            {"requests",
             tr("%count% clients, %how%. Each sends:"),
             {clients,
              together,
              {"ask", Kind::Commands},
              {"transaction", Kind::Flag, ""},
              {"reply", Kind::Count, "", 20},
              {"at_least", Kind::Text, ""},
              {"at_most", Kind::Text, ""},
              {"then", Kind::Commands, ""}},
             {"admitted", "denied"},
             [](LabCall call) { return sendRequests(call, checkThenAct); }},
            {"hit",
             tr("%count% requests, %how%, to Scoreline's sliding-window limiter"),
             {{"key", Kind::Key}, clients, together},
             {"admitted", "denied"},
             [](LabCall call) { return sendRequests(call, hitOnce); }},
            {"measure",
             tr("Time this, sent %repeat% times %how%:"),
             {{"send", Kind::Commands}, {"repeat", Kind::Count, "1", 1000}, together},
             {"ms", "bytes"},
             measure},
            {"load",
             tr("%rounds% rounds, %every% apart. In each, %count% times:"),
             {{"key", Kind::Key},
              {"rounds", Kind::Count, {}, 60},
              {"every", Kind::Length, "1s", 5},
              {"count", Kind::Count, {}, 1000},
              {"send", Kind::Commands},
              {"then", Kind::Commands, ""}},
             {},
             load},
            {"wait", tr("Wait for %for%"), {{"for", Kind::Length, {}, 60}}, {}, wait},
            {"set-now", tr("Set the manual clock to %to%"), {{"to"}}, {}, setNow}};
}

} // namespace scoreline::training
