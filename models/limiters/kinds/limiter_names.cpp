#include "models/limiters/kinds/limiter_names.h"

#include "models/limiters/sliding_log/rule_hints.h"

#include <QHash>

namespace scoreline::limiters {
namespace {

constexpr std::chrono::years maxNamedWindow{100};
constexpr std::array<std::string_view, 6> limiterWords{"ratelimit",  "rate-limit", "rate_limit",
                                                       "rate:limit", "limiter",    "throttl"};

std::string_view viewOf(const QByteArray& bytes)
{
    return {bytes.constData(), static_cast<std::size_t>(bytes.size())};
}

bool isDigit(char byte)
{
    return byte >= '0' && byte <= '9';
}

std::optional<qint64> numberIn(const QByteArray& digits)
{
    bool isValid = false;
    const qint64 number = digits.toLongLong(&isValid);
    return isValid && std::ranges::all_of(digits, isDigit) ? std::optional(number) : std::nullopt;
}

/// An id, an address or a part of one, and not a word such as `login` or `v2`.
bool looksLikeSubject(std::string_view part)
{
    const bool isVersion = part.size() == 2 && part.front() == 'v';
    return part.empty() ||
           (!isVersion && std::ranges::any_of(part, [](char byte) { return isDigit(byte) || byte == '@'; }));
}

/// The subject starts at the first part from `from` on that looks like one, or else is the last part.
qsizetype startOfSubject(std::string_view name, std::size_t from)
{
    for (std::size_t colon = name.find(':', from); colon != std::string_view::npos;
         colon = name.find(':', from)) {
        if (from > 0 && looksLikeSubject(name.substr(from, colon - from))) {
            break;
        }
        from = colon + 1;
    }
    return static_cast<qsizetype>(from);
}

LimiterName nameOf(const QByteArray& key, qsizetype start, qsizetype end, const QString& library = {})
{
    return {{{.library = library, .format = {.head = key.first(start), .tail = key.sliced(end)}},
             key.sliced(start, end - start)}};
}

/// `LIMITER/IDS/5/1/minute`, which a sliding counter puts in braces.
std::optional<LimiterName> limitsNameOf(QByteArray key)
{
    static const QHash<QByteArray, Duration> units{{"second", 1s}, {"minute", 1min},    {"hour", 1h},
                                                   {"day", 24h},   {"month", 30 * 24h}, {"year", 360 * 24h}};
    const qsizetype marker = key.indexOf("LIMITER/");
    if (marker < 0) {
        return std::nullopt;
    }
    if (key.endsWith("}/-1")) {
        key.chop(3);
    }
    const bool isPair = key.endsWith('}') && marker > 0 && key[marker - 1] == '{';
    const qsizetype start = marker + qsizetype{sizeof "LIMITER"};
    QList<QByteArray> parts = key.sliced(start).chopped(isPair ? 1 : 0).split('/');
    if (parts.size() < 3) {
        return std::nullopt;
    }
    const Duration unit = units.value(parts.takeLast());
    const qint64 multiple = numberIn(parts.takeLast()).value_or(0);
    const qint64 limit = numberIn(parts.takeLast()).value_or(0);
    if (unit == 0s || multiple < 1 || multiple > maxNamedWindow / unit || limit < 1 ||
        limit > maxRequestLimit) {
        return std::nullopt;
    }
    LimiterName name = nameOf(key, start, start + parts.join('/').size(), limitsLibrary);
    LimiterLayout& layout = name.address.layout;
    layout.limit = limit;
    layout.window = unit * multiple;
    if (isPair) {
        layout.storage = LimiterLayout::Storage::CounterPair;
        layout.algorithm = Algorithm::SlidingCounter;
    }
    return name;
}

/// `rack::attack:NUMBER:THROTTLE:SUBJECT`, or `rack::attack:fail2ban:ban:SUBJECT`, which holds 1 during a
/// ban.
std::optional<LimiterName> rackAttackNameOf(const QByteArray& key)
{
    const qsizetype marker = key.indexOf("rack::attack:");
    if (marker < 0) {
        return std::nullopt;
    }
    const qsizetype start = marker + qsizetype{sizeof "rack::attack"};
    const qsizetype numberEnd = key.indexOf(':', start);
    const qsizetype throttleEnd = numberEnd < 0 ? -1 : key.indexOf(':', numberEnd + 1);
    const std::optional<qint64> number = numberIn(key.mid(start, numberEnd - start));
    if (const qsizetype ban = key.indexOf("2ban:ban:", start); !number && ban >= 0) {
        LimiterName name = nameOf(key, ban + qsizetype{sizeof "2ban:ban"}, key.size(), rackAttackLibrary);
        name.address.layout.limit = 1;
        return name;
    }
    if (throttleEnd < 0 || !number) {
        return std::nullopt;
    }
    const KeyFormat format{.head = key.first(start),
                           .middle = key.sliced(numberEnd, throttleEnd + 1 - numberEnd),
                           .number = KeyFormat::Number::BeforeSubject};
    return LimiterName{{{.library = rackAttackLibrary, .format = format}, key.sliced(throttleEnd + 1)},
                       number};
}

/// `fastify-rate-limit-SUBJECT`, or for one route `fastify-rate-limit-GET/path-SUBJECT`.
qsizetype startOfFastifySubject(const QByteArray& key, qsizetype from)
{
    const qsizetype slash = key.indexOf('/', from);
    const bool hasRoute = slash > from && std::all_of(key.begin() + from, key.begin() + slash, [](char byte) {
                              return (byte >= 'A' && byte <= 'Z') || byte == ',';
                          });
    if (!hasRoute) {
        return from;
    }
    qsizetype dash = key.indexOf('-', slash);
    for (qsizetype next = key.indexOf('-', dash + 1); dash >= 0 && next >= 0;
         next = key.indexOf('-', dash + 1)) {
        if (looksLikeSubject(viewOf(key)
                                 .substr(0, static_cast<std::size_t>(next))
                                 .substr(static_cast<std::size_t>(dash) + 1))) {
            break;
        }
        dash = next;
    }
    return dash < 0 ? from : dash + 1;
}

std::optional<LimiterName> prefixedNameOf(const QByteArray& key)
{
    const std::string_view name = viewOf(key);
    const auto endOf = [name](std::string_view prefix) {
        const std::size_t start = name.find(prefix);
        return start == std::string_view::npos ? 0 : start + prefix.size();
    };
    if (const std::size_t end = endOf("rlflx:")) {
        return nameOf(key, startOfSubject(name, end), key.size(), flexibleLibrary);
    }
    if (const std::size_t end = endOf("@upstash/ratelimit:")) {
        return nameOf(key, static_cast<qsizetype>(end), key.size(), upstashLibrary);
    }
    if (const std::size_t end = endOf("fastify-rate-limit-")) {
        return nameOf(key, startOfFastifySubject(key, static_cast<qsizetype>(end)), key.size(),
                      fastifyLibrary);
    }
    return std::nullopt;
}

LimiterName plainNameOf(const QByteArray& key, const QByteArray& glob)
{
    const bool placesSubject = glob.size() > 1 && glob.count('*') == 1 &&
                               viewOf(glob).find_first_of("?[\\") == std::string_view::npos;
    if (placesSubject && key.size() >= glob.size()) {
        const qsizetype start = glob.indexOf('*');
        return nameOf(key, start, key.size() - (glob.size() - start - 1));
    }
    const qsizetype lastColon = key.lastIndexOf(':');
    const bool endsInPurpose = lastColon > key.indexOf(':') && !isDigit(key.back()) &&
                               namesLimiterPurpose(key.sliced(lastColon + 1));
    const qsizetype end = endsInPurpose ? lastColon : key.size();
    return nameOf(key, startOfSubject(viewOf(key).substr(0, static_cast<std::size_t>(end)), 0), end);
}

/// "limit" alone could be a credit limit, unless it is the first part.
bool hasLimiterWord(const QByteArray& key)
{
    const QByteArray lower = key.toLower();
    return lower.startsWith("limit:") || std::ranges::any_of(limiterWords, [&lower](std::string_view word) {
               return viewOf(lower).find(word) != std::string_view::npos;
           });
}

} // namespace

bool hasNamePart(const QByteArray& key, QByteArrayView part)
{
    const std::string_view name = viewOf(key);
    const std::string_view wanted(part.data(), static_cast<std::size_t>(part.size()));
    for (std::size_t at = name.find(wanted); at != std::string_view::npos; at = name.find(wanted, at + 1)) {
        if (at == 0 || name[at - 1] == ':') {
            return true;
        }
    }
    return false;
}

bool mayBeLimiterKey(const QByteArray& key)
{
    const std::string_view name = viewOf(key);
    const auto has = [name](std::string_view text) { return name.find(text) != std::string_view::npos; };
    if (has("imit") || has("IMIT") || has("hrottl")) {
        // BullMQ's `QUEUE:limiter` belongs to its queue.
        return !name.ends_with(":limiter") && hasLimiterWord(key);
    }
    return has("rlflx:") || has("k::attack:") || has("login_fail") || hasNamePart(key, "rl:") ||
           hasNamePart(key, "rate:") || (has(":permits") && redissonAddressOf(key));
}

std::optional<LimiterAddress> redissonAddressOf(const QByteArray& key)
{
    const qsizetype suffix = key.lastIndexOf(":permits");
    const qsizetype end = suffix + qsizetype{sizeof "permits"};
    if (suffix < 0 || (end < key.size() && key[end] != ':') || !key.first(suffix).contains('}')) {
        return std::nullopt;
    }
    const bool isWrapped = key.startsWith('{') && key.indexOf('}') == suffix - 1;
    const qsizetype nameEnd = isWrapped ? suffix - 1 : suffix;
    const qsizetype start = std::max<qsizetype>(
        startOfSubject(viewOf(key).substr(0, static_cast<std::size_t>(nameEnd)), 0), isWrapped ? 1 : 0);
    LimiterAddress address = nameOf(key, start, nameEnd, redissonLibrary).address;
    address.layout.storage = LimiterLayout::Storage::Permits;
    address.layout.algorithm = Algorithm::SlidingLog;
    return address;
}

LimiterName parseLimiterKey(const QByteArray& key, const QByteArray& declaredGlob)
{
    for (const auto parse : {prefixedNameOf, rackAttackNameOf}) {
        if (std::optional<LimiterName> name = parse(key)) {
            return *std::move(name);
        }
    }
    std::optional<LimiterName> name = limitsNameOf(key);
    return name ? *std::move(name) : plainNameOf(key, declaredGlob);
}

} // namespace scoreline::limiters
