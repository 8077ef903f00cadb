#pragma once

#include "models/health/doctor/finding.h"
#include "models/limiters/kinds/limiter_reader.h"

namespace scoreline::health {

struct QuotaCheck {
    QString id;
    /// Takes a reading that has an address and a quota.
    Verdict (*check)(const limiters::KeyReading&);
};

/// The checks of a limiter's key that is not a plain sorted set.
const QList<QuotaCheck>& quotaChecks();

} // namespace scoreline::health
