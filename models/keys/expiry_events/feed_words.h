#pragma once

#include "models/keys/expiry_events/expiry_feed.h"

// What the window and the command line say about a feed.

namespace scoreline::inline keys {

struct FeedAnswer {
    QString headline;
    QString detail;
    bool isTrouble = false;
};

/// The one sentence: what has been heard, or why nothing can be.
FeedAnswer answerOf(const ExpiryFeed& feed);

/// Which channels it hears, and what they reveal beyond the scope. Empty unless it is listening.
QString channelWords(const ExpiryFeed& feed, const Client& client);

/// "Gap of 4 s. Events of that time are lost. Listening was stopped."
QString gapWords(const Gap& gap);

} // namespace scoreline::inline keys
