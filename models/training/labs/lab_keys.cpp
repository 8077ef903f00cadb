#include "models/training/labs/lab_keys.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"
#include "models/server/redis/cursor_walk.h"

#include <set>

namespace scoreline::training {

namespace {

constexpr qint64 maxKeys = 100'000;
constexpr qsizetype keysPerRoundTrip = 500;

Task<Done> scanInto(Session& session, QByteArray glob, std::set<QByteArray>* found)
{
    for (CursorWalk walk = CursorWalk::overKeys(glob); !walk.isFinished();) {
        const Reply page = co_await walk.step(session.client, 1000);
        for (const Reply& key : page.items) {
            if (session.client.policy().covers(key.bytes)) {
                found->insert(key.bytes);
            }
        }
        if (std::ssize(*found) > maxKeys) {
            co_return fail(ErrorKind::BadInput, tr("Over %1 keys match %2, which is too many for a lab.")
                                                    .arg(countText(maxKeys), previewText(glob)));
        }
    }
    co_return Done{};
}

} // namespace

Task<ByteStrings> findKeysMatching(Session& session, ByteStrings globs)
{
    std::set<QByteArray> found;
    for (const QByteArray& glob : std::as_const(globs)) {
        if (globForLiteral(glob) != glob) {
            co_await scanInto(session, glob, &found);
            continue;
        }
        const Reply exists = co_await session.client.call(Command("EXISTS", glob));
        if (exists.integer > 0) {
            found.insert(glob);
        }
    }
    co_return ByteStrings(found.begin(), found.end());
}

Task<Done> unlinkKeys(Session& session, ByteStrings keys)
{
    for (qsizetype start = 0; start < keys.size(); start += keysPerRoundTrip) {
        const QList<Command> removals = mapped(keys.mid(start, keysPerRoundTrip),
                                               [](const QByteArray& key) { return Command("UNLINK", key); });
        co_await session.client.callAll(removals);
    }
    co_return Done{};
}

} // namespace scoreline::training
