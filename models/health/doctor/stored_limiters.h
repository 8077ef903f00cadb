#pragma once

#include "models/health/doctor/key_groups.h"

namespace scoreline::health {

/// The family in which KeyFamilies is to count a key that may be a limiter's.
QByteArray limiterFamilyOf(const QByteArray& key);

QByteArray limiterGroupId(const QByteArray& type, const QByteArray& glob);

/// Checks a sample of the limiters that use no plain sorted set, and gives one group for each. Keys that turn
/// out to be something else are left out. Only reads.
Task<QList<KeyGroup>> examineStoredLimiters(Session& session, const KeyFamilies& families,
                                            Diagnosis& diagnosis);

} // namespace scoreline::health
