#pragma once

#include <QString>

namespace scoreline::inline base {

/// 48,210
QString countText(qint64 count);
/// 1 job, or 1,204 jobs. Both forms contain `%1`.
QString countText(qint64 count, const QString& one, const QString& many);
/// 1 member, or 1,204 members.
QString membersText(qint64 count);
QString jobsText(qint64 count);

/// 0.4/s, 3,200/s
QString rateText(double perSecond);

/// 932, 48.2k, 1.0M
QString compactCountText(qint64 count);
/// 168 B, 17.9 MiB
QString byteSizeText(qint64 bytes);

} // namespace scoreline::inline base
