#include "models/keys/expiry_events/event_log.h"

namespace scoreline::inline keys {
namespace {

qint64 keyBytesOf(const FeedEntry& entry)
{
    const auto* expiry = std::get_if<Expiry>(&entry);
    return expiry != nullptr ? expiry->key.size() : 0;
}

} // namespace

void EventLog::add(const Expiry& expiry)
{
    ++m_totals.expiries;
    if (const std::optional<Duration> lateness = expiry.lateness()) {
        ++m_totals.timed;
        m_totals.worstLateness = std::max(m_totals.worstLateness, *lateness);
    }
    append(expiry);
}

bool EventLog::openGap(Instant from, const QString& cause)
{
    if (currentGap() != nullptr) {
        return false;
    }
    ++m_totals.gaps;
    append(Gap{.from = from, .cause = cause});
    return true;
}

std::optional<Gap> EventLog::closeGap(Instant to)
{
    Gap* gap = currentGap();
    if (gap == nullptr) {
        return std::nullopt;
    }
    gap->to = to;
    return *gap;
}

void EventLog::append(FeedEntry entry)
{
    m_keyBytes += keyBytesOf(entry);
    m_entries.push_back(std::move(entry));
    while (m_entries.size() > maxEntries || (m_keyBytes > maxKeyBytes && m_entries.size() > 1)) {
        m_keyBytes -= keyBytesOf(m_entries.front());
        m_entries.pop_front();
    }
}

Gap* EventLog::currentGap()
{
    Gap* gap = m_entries.empty() ? nullptr : std::get_if<Gap>(&m_entries.back());
    return gap != nullptr && !gap->to ? gap : nullptr;
}

} // namespace scoreline::inline keys
