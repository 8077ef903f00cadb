#include "models/traces/recorder/denied_keys.h"

#include "models/base/values/bytes.h"
#include "models/traces/file/recording_reader.h"
#include "models/traces/file/recording_writer.h"

#include <algorithm>

namespace scoreline::traces {

Task<QSet<QByteArray>> findDeniedKeys(Session& session, QList<QByteArray> keys)
{
    constexpr qsizetype keysPerCheck = 2000;
    QSet<QByteArray> refused;
    // Only the pattern * matches a random name.
    const Command probe("TYPE", randomHex(16));
    const Result<Reply> anyKey = co_await attempt(session.client.call(probe));
    for (qsizetype start = 0; !anyKey && start < keys.size(); start += keysPerCheck) {
        const QList<Command> checks =
            mapped(keys.mid(start, keysPerCheck), [](const QByteArray& key) { return Command("TYPE", key); });
        const QList<Result<Reply>> replies = co_await session.client.callEach(checks);
        for (qsizetype index = 0; index < replies.size(); ++index) {
            if (!replies[index] && replies[index].error().kind == ErrorKind::KeyDenied) {
                refused.insert(keys[start + index]);
            }
        }
    }
    co_return refused;
}

Result<Done> copyWithoutKeys(QIODevice& from, QIODevice& to, const QSet<QByteArray>& keys)
{
    const auto isLeftOut = [&](const QByteArray& key) { return keys.contains(key); };
    return RecordingReader::open(from, tr("The recording")).and_then([&](RecordingReader reader) {
        RecordingWriter writer(to, reader.header());
        bool startsGroup = false;
        for (std::optional<Event> event = reader.next(); event; event = reader.next()) {
            startsGroup = startsGroup || !event->continuesGroup;
            const Words named = keysOf(*event);
            const Words words = event->words;
            const bool isWhole = std::ranges::none_of(named, isLeftOut);
            for (const QByteArray& key : isWhole ? Words{QByteArray()} : named) {
                if (!isWhole && isLeftOut(key)) {
                    continue;
                }
                event->words = isWhole ? words : Words{words.first(), key};
                event->isPartial = event->isPartial || !isWhole;
                event->continuesGroup = !std::exchange(startsGroup, false);
                writer.add(0, *event);
            }
        }
        RecordingFooter footer = reader.footer();
        footer.deniedKeys = keys.size();
        footer.listsAllKeys = false;
        footer.earlyWaiters.removeIf(
            [&](const EarlyWaiter& waiter) { return std::ranges::any_of(waiter.words, isLeftOut); });
        return writer.finish(footer);
    });
}

} // namespace scoreline::traces
