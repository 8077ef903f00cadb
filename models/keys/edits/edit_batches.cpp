#include "models/keys/edits/edit_batches.h"

#include "models/base/async/background.h"

#include <QDataStream>

#include <cmath>

namespace scoreline::inline keys {
namespace {

/// A real score is never NaN.
constexpr double absent = std::numeric_limits<double>::quiet_NaN();

std::optional<double> scoreUnlessAbsent(double stored)
{
    return std::isnan(stored) ? std::nullopt : std::optional(stored);
}

} // namespace

QList<MemberEdit> takeEdits(QList<MemberEdit>& edits, qsizetype maximum)
{
    return takeBatch(edits, maximum, [](const MemberEdit& edit) { return edit.member.size(); });
}

EditBatches::EditBatches() : m_spool(std::make_shared<Spool>()) {}

qsizetype EditBatches::size() const
{
    return m_spool->size();
}

Result<Done> EditBatches::append(const QList<MemberEdit>& batch)
{
    if (batch.isEmpty()) {
        return Done{};
    }
    QByteArray block;
    QDataStream stream(&block, QDataStream::WriteOnly);
    for (const MemberEdit& edit : batch) {
        stream << edit.member << edit.before.value_or(absent) << edit.after.value_or(absent);
    }
    return m_spool->append(block);
}

Result<QList<MemberEdit>> EditBatches::at(qsizetype number) const
{
    return m_spool->at(number).map([](const QByteArray& block) {
        QList<MemberEdit> batch;
        for (QDataStream stream(block); !stream.atEnd();) {
            QByteArray member;
            double before = absent;
            double after = absent;
            stream >> member >> before >> after;
            batch.append({member, scoreUnlessAbsent(before), scoreUnlessAbsent(after)});
        }
        return batch;
    });
}

Task<Done> EditBatches::store(const QList<MemberEdit>& batch)
{
    return runInBackground<Done>([batches = *this, batch]() mutable { return batches.append(batch); });
}

Task<QList<MemberEdit>> EditBatches::load(qsizetype number) const
{
    return runInBackground<QList<MemberEdit>>([batches = *this, number] { return batches.at(number); });
}

} // namespace scoreline::inline keys
