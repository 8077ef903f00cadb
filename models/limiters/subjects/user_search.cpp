#include "models/limiters/subjects/user_search.h"

#include "models/base/values/glob.h"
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

enum class Likeness { None, Similar, Same };

bool isWordByte(char byte)
{
    return std::isalnum(static_cast<uchar>(byte)) != 0 || static_cast<uchar>(byte) >= 0x80;
}

/// `ann` is the same as a part of `login:ann`, and similar to one of `Ann`, `ann_10.0.0.1` and `ann@shop`.
Likeness likenessOf(const QByteArray& name, const QByteArray& id)
{
    static const QByteArray separators = ":/|{}[](),;= ";
    const QByteArray lowerName = name.toLower();
    const QByteArray lowerId = id.toLower();
    // One group of an IPv6 address is nobody's id.
    const bool mayBeGroup = name.contains("::") && id.size() <= 4 && !id.contains(':');
    Likeness best = Likeness::None;
    for (qsizetype at = lowerName.indexOf(lowerId); at >= 0; at = lowerName.indexOf(lowerId, at + 1)) {
        const qsizetype end = at + id.size();
        const char before = at > 0 ? name[at - 1] : ':';
        const char after = end < name.size() ? name[end] : ':';
        const bool isInNumber =
            std::isdigit(static_cast<uchar>(id.front())) != 0 && (before == '.' || after == '.');
        if (separators.contains(before) && separators.contains(after) && name.sliced(at, id.size()) == id &&
            !mayBeGroup) {
            return Likeness::Same;
        }
        if (!isWordByte(before) && !isWordByte(after) && !isInNumber) {
            best = Likeness::Similar;
        }
    }
    return best;
}

QByteArray globForAnyCase(const QByteArray& id)
{
    QByteArray glob = "*";
    for (const char byte : id) {
        const QByteArray letter(1, byte);
        glob += letter.toLower() != letter.toUpper()
                    ? QByteArray('[' + letter.toLower() + letter.toUpper() + ']')
                    : globForLiteral(letter);
    }
    return glob + '*';
}

/// The part of a key's name in which the id counts: not a rule's numbers, and not a library's prefix.
QByteArray searchedPartOf(const KeyFacts& facts)
{
    if (!facts.limiter) {
        return facts.key.sliced(facts.key.indexOf(':') + 1);
    }
    const KeyFormat& format = facts.limiter->layout.format;
    const bool isSubjectExact = !parseLimiterKey(facts.key).address.layout.library.isEmpty() &&
                                facts.limiter->layout.library != flexibleLibrary;
    return isSubjectExact
               ? facts.limiter->subject
               : QByteArray(format.head.sliced(format.head.indexOf(':') + 1) + facts.limiter->subject);
}

class UserKeys {
public:
    UserKeys(Session& session, const QByteArray& id) : m_session(session), m_user{id} {}

    Task<Done> probe(QList<KeyFacts> examples)
    {
        const auto now = static_cast<double>(m_session.clock.runningMilliseconds());
        QList<QByteArray> keys;
        for (const KeyFacts& example : std::as_const(examples)) {
            if (example.limiter) {
                const QByteArray endpoint =
                    example.limiter->subject.sliced(userIdOf(m_session.patterns, example).size());
                keys += counterKeysOf({example.limiter->layout, m_user.id + endpoint}, now);
            } else if (const QByteArray name = subjectOf(m_session.patterns, example); name != example.key) {
                keys
                    << QByteArray(example.key).replace(example.key.lastIndexOf(name), name.size(), m_user.id);
            }
        }
        co_return co_await examine(keys, false);
    }

    Task<Done> scan(ProgressControl control)
    {
        CursorWalk walk = CursorWalk::overKeys(globForAnyCase(m_user.id));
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
        keys.removeIf([this](const QByteArray& key) { return likenessOf(key, m_user.id) == Likeness::None; });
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
        if (isNamedAsLimiter(facts) || (!reading.neverExpires && reading.type != "list")) {
            add(facts, Quota());
        }
    }

    void add(const KeyFacts& facts, const Result<Quota>& quota)
    {
        const Likeness likeness = likenessOf(searchedPartOf(facts), m_user.id);
        const UserLimit limit{facts, subjectGlobOf(m_session.patterns, facts),
                              subjectOf(m_session.patterns, facts),
                              likeness == Likeness::Same && isNamedAsLimiter(facts), quota};
        const bool isListed = std::ranges::any_of(m_user.limits, [&facts](const UserLimit& other) {
            return facts.limiter ? other.facts.limiter == facts.limiter : other.facts.key == facts.key;
        });
        if (likeness != Likeness::None && !isListed && m_user.limits.size() < maxUserKeys) {
            m_user.limits.append(limit);
        }
    }

    Session& m_session;
    UserLimits m_user;
    QSet<QByteArray> m_examined;
    qint64 m_outOfScope = 0;
};

} // namespace

Result<QByteArray> parseUserId(const QByteArray& typed)
{
    const QByteArray id = typed.trimmed();
    if (id.isEmpty() || id.size() > maxUserIdBytes) {
        return fail(ErrorKind::BadInput,
                    id.isEmpty() ? tr("The id is empty.")
                                 : tr("The id is longer than %1 bytes.").arg(countText(maxUserIdBytes)),
                    tr("Give a user's id or address, as it appears in the limiters' keys."));
    }
    return id;
}

QByteArray userIdOf(const PatternStore& patterns, const KeyFacts& facts)
{
    const QByteArray subject = subjectOf(patterns, facts);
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
