#include "models/limiters/subjects/user_search.h"

#include "models/base/values/number_text.h"
#include "models/limiters/kinds/counter_reading.h"
#include "models/limiters/kinds/limiter_names.h"
#include "models/limiters/sliding_log/rule_hints.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/traffic/scratch_limiters.h"
#include "models/server/redis/cursor_walk.h"

namespace scoreline::limiters {
namespace {

constexpr int namesPerStep = 5000;
/// Most keys with a user's id in their name are not a limiter's.
constexpr qsizetype maxKeysExamined = 5000;

/// A larger number in a key without a limiter's name is more likely a code, which should not be shown.
constexpr qint64 maxUnnamedCount = 999;

/// Where the subject is in the name of a key of any kind.
LimiterAddress addressOf(const PatternStore& patterns, const KeyFacts& facts)
{
    if (facts.limiter) {
        return *facts.limiter;
    }
    // The glob that is suggested for a sorted set would cut an IPv6 address apart.
    return parseLimiterKey(facts.key,
                           facts.key.contains("::") ? QByteArray() : subjectGlobOf(patterns, facts))
        .address;
}

class UserKeys {
public:
    UserKeys(Session& session, const QByteArray& id) : m_session(session), m_user{id} {}

    Task<Done> probe(QList<KeyFacts> examples)
    {
        const auto now = static_cast<double>(m_session.clock.runningMilliseconds());
        QList<QByteArray> keys;
        for (const KeyFacts& example : std::as_const(examples)) {
            const LimiterAddress address = addressOf(m_session.patterns, example);
            const QByteArray endpoint = address.subject.sliced(userIdOf(m_session.patterns, example).size());
            keys += counterKeysOf({address.layout, m_user.id + endpoint}, now);
        }
        co_return co_await examine(keys, false);
    }

    Task<Done> scan(ProgressControl control)
    {
        CursorWalk walk = CursorWalk::overKeys(globForUser(m_user.id));
        const NextBatch next = [this, &walk] { return scanStep(walk); };
        const Result<BatchOutcome> ending = co_await attempt(runBatches(std::nullopt, control, next));
        if (!ending && !ending.error().isDenied()) {
            co_return fail(ending.error());
        }
        if (!ending) {
            m_user.gaps << tr("Other limiters may be missing: %1").arg(ending.error().cause);
        } else if (isFull()) {
            m_user.gaps << tr("The search ended early, because too many keys have this id in their name.");
        } else if (!walk.isFinished()) {
            m_user.gaps << tr("The search was stopped, so other limiters may be missing.");
        } else if (!m_session.client.server().knowsAllPrimaries) {
            m_user.gaps << tr("Only some of the cluster's nodes were searched.");
        }
        if (m_outOfScope > 0) {
            m_user.gaps << tr("Limiter keys with this id that are outside the connection's scope: %1.")
                               .arg(countText(m_outOfScope));
        }
        co_return Done{};
    }

    [[nodiscard]] const UserLimits& user() const { return m_user; }

private:
    [[nodiscard]] bool isFull() const
    {
        return m_user.limits.size() >= maxUserKeys || m_examined.size() >= maxKeysExamined;
    }

    Task<Batch> scanStep(CursorWalk& walk)
    {
        const Reply reply = co_await m_session.permissions.read(walk.nextCommand(namesPerStep));
        QList<QByteArray> keys = mapped(reply.at(1).items, &Reply::bytes);
        keys.removeIf([this](const QByteArray& key) { return !mentionsUser(key, m_user.id); });
        co_await examine(keys, true);
        co_await walk.advance(reply);
        co_return Batch{.handled = namesPerStep, .isLast = walk.isFinished() || isFull()};
    }

    Task<Done> examine(QList<QByteArray> keys, bool areKnownToExist)
    {
        QList<QByteArray> fresh;
        for (const QByteArray& key : std::as_const(keys)) {
            if (!m_session.client.policy().covers(key)) {
                m_outOfScope += areKnownToExist && mayBeLimiterKey(key) ? 1 : 0;
            } else if (!m_examined.contains(key) && !isScratchLimiterKey(key)) {
                fresh.append(key);
            }
        }
        LimiterReader reader(m_session);
        const QList<KeyReading> readings = co_await reader.read(fresh);
        QList<QByteArray> sets;
        for (const KeyReading& reading : readings) {
            if (!reading.type.isEmpty()) {
                m_examined.insert(reading.key);
            }
            if (reading.address && !reading.type.isEmpty()) {
                addUnlessOrdinary(reading);
            } else if (reading.type == "zset") {
                sets.append(reading.key);
            } else if (!reading.quota && areKnownToExist && mayBeLimiterKey(reading.key)) {
                add({.key = reading.key}, fail(reading.quota.error()));
            } else if (!reading.type.isEmpty() && mayBeLimiterKey(reading.key)) {
                add({.key = reading.key},
                    fail(ErrorKind::WrongType,
                         tr("Its name suggests a limiter, but its layout is not known."),
                         tr("Read it in the console.")));
            }
        }
        const QList<Result<KeyFacts>> described = co_await describeKeys(m_session, sets);
        for (const Result<KeyFacts>& facts : described) {
            if (facts && facts->codec.isTime() && (facts->role == Role::Window || facts->pattern.limit)) {
                add(*facts, Quota());
            }
        }
        co_return Done{};
    }

    /// Most numbers that never expire are plain counts, and most lists of times are feeds.
    void addUnlessOrdinary(const KeyReading& reading)
    {
        const KeyFacts facts = factsOfReading(m_session, reading);
        if (isNamedAsLimiter(facts) || (!reading.neverExpires && reading.type != "list" && reading.quota &&
                                        reading.quota->used <= maxUnnamedCount)) {
            add(facts, Quota());
        }
    }

    void add(const KeyFacts& facts, const Result<Quota>& quota)
    {
        const LimiterAddress address = addressOf(m_session.patterns, facts);
        const KeyFormat& format = address.layout.format;
        const bool isSameUser = isSubjectOfUser(format.head, address.subject, m_user.id);
        // Neither a library's prefix nor the numbers of a rule are anyone's id.
        const bool isInSubject = isSameUser || mentionsUser(address.subject, m_user.id) ||
                                 mentionsUser(format.head.sliced(format.head.indexOf(':') + 1), m_user.id);
        const bool isLimiter = isNamedAsLimiter(facts) && (quota || quota.error().isDenied());
        const UserLimit limit{.facts = facts,
                              .limiter =
                                  facts.limiter ? subjectGlobOf(m_session.patterns, facts) : format.glob(),
                              .subject = address.subject,
                              .isSameUser = isSameUser,
                              .isCertain = isSameUser && isLimiter,
                              .quota = quota};
        const bool isListed = std::ranges::any_of(m_user.limits, [&facts](const UserLimit& other) {
            return facts.limiter ? other.facts.limiter == facts.limiter : other.facts.key == facts.key;
        });
        if (isInSubject && !isListed && m_user.limits.size() < maxUserKeys) {
            m_user.limits.append(limit);
        }
    }

    Session& m_session;
    UserLimits m_user;
    QSet<QByteArray> m_examined;
    qint64 m_outOfScope = 0;
};

} // namespace

QByteArray userIdOf(const PatternStore& patterns, const KeyFacts& facts)
{
    const QByteArray subject = addressOf(patterns, facts).subject;
    const bool hasEndpoint = facts.limiter && facts.limiter->layout.library == limitsLibrary;
    return hasEndpoint ? subject.split('/').first() : subject;
}

Task<UserLimits> probeLimiters(Session& session, QByteArray id, QList<KeyFacts> examples)
{
    UserKeys keys(session, id);
    co_await keys.probe(examples);
    co_return co_await readUserLimits(session, keys.user());
}

Task<UserLimits> findUserLimits(Session& session, QByteArray id, QList<KeyFacts> examples,
                                ProgressControl control)
{
    UserKeys keys(session, id);
    co_await keys.probe(examples);
    co_await keys.scan(control);
    co_return co_await readUserLimits(session, keys.user());
}

} // namespace scoreline::limiters
