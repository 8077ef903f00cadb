#pragma once

#include "models/keys/expiry_events/expiry_feed.h"

// What the window and the command line say about a feed.

namespace scoreline::inline keys {

struct FeedStatus {
    QString headline;
    QString detail;
    bool isTrouble = false;
};

/// The status: which events have arrived, or why none can.
FeedStatus answerOf(const ExpiryFeed& feed);

/// The subscribed channels, and what they reveal beyond the scope. Empty unless it is listening.
QString channelText(const ExpiryFeed& feed, const Client& client);

/// "Gap of 4 s: its events are lost. Listening was stopped."
QString gapText(const Gap& gap);

} // namespace scoreline::inline keys
