#pragma once

#include "models/base/values/time.h"

#include <QString>

#include <deque>
#include <optional>

namespace scoreline::inline keys {

/// Times are by this machine's clock.
struct Expiry {
    [[nodiscard]] std::optional<Duration> lateness() const
    {
        return deadline ? std::optional(time - *deadline) : std::nullopt;
    }

    QByteArray key;
    Instant time;
    std::optional<Instant> deadline;
};

/// A period in which no events could be received. Redis keeps none for a disconnected subscriber.
struct Gap {
    Instant from;
    /// nullopt while the gap is open.
    std::optional<Instant> to;
    QString cause;
};

using FeedEntry = std::variant<Expiry, Gap>;

/// The latest entries of a feed, and totals over all of its entries.
class EventLog {
public:
    static constexpr std::size_t maxEntries = 10'000;
    static constexpr qint64 maxKeyBytes = qint64{4} * 1024 * 1024;

    struct Totals {
        qint64 expiries = 0;
        qint64 gaps = 0;
        /// The expiries whose deadline was known.
        qint64 timed = 0;
        Duration worstLateness{};
    };

    void add(const Expiry& expiry);
    /// False if a gap is open already.
    bool openGap(Instant from, const QString& cause);
    /// The gap that has ended, if one was open.
    std::optional<Gap> closeGap(Instant to);

    /// The oldest first.
    [[nodiscard]] const std::deque<FeedEntry>& entries() const { return m_entries; }
    [[nodiscard]] const Totals& totals() const { return m_totals; }

private:
    void append(FeedEntry entry);
    [[nodiscard]] Gap* currentGap();

    std::deque<FeedEntry> m_entries;
    qint64 m_keyBytes = 0;
    Totals m_totals;
};

} // namespace scoreline::inline keys
