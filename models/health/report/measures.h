#pragma once

#include "models/health/report/key_report.h"

// What was measured, for each of the nine concerns.

namespace scoreline::health::measures {

using Facts = QList<Fact>;

Facts correctness(const ReportEvidence& evidence);
Facts ordering(const ReportEvidence& evidence);
Facts atomicity(const ReportEvidence& evidence);
Facts retention(const ReportEvidence& evidence);
Facts capacity(const ReportEvidence& evidence);
Facts migration(const ReportEvidence& evidence);

Facts reliability(const ReportEvidence& evidence);
Facts topology(const ReportEvidence& evidence);
Facts security(const ReportEvidence& evidence);

/// Formats the value with `formatter`, or says why it could not be read.
template <typename T, typename Formatter>
QString valueOrErrorText(const Result<T>& value, Formatter formatter)
{
    return value ? QString(formatter(*value)) : tr("could not be read. %1").arg(value.error().message());
}

} // namespace scoreline::health::measures
