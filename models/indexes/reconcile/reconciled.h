#pragma once

#include "models/indexes/reconcile/difference.h"

#include <QMap>

namespace scoreline::indexes {

struct IndexSurvey;

/// What Reconcile found in one index.
struct Reconciled {
    IndexRecords records;
    Instant time;
    QString summary;
    qint64 members = 0;
    qint64 differences = 0;
    /// A sample of the differences, used to check whether they still exist.
    QList<Difference> cases;
};

/// Reconcile's last result for each key on one connection, so that the findings can include it.
class Reconciliations : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    void keep(const IndexSurvey& survey, Instant time);
    /// Rechecks the sampled differences. `nullopt` if none is left.
    Task<std::optional<Reconciled>> recall(Session& session, QByteArray key);

    [[nodiscard]] bool contains(const QByteArray& key) const { return m_results.contains(key); }
    [[nodiscard]] QList<QByteArray> keys() const { return m_results.keys(); }

signals:
    void changed();

private:
    QMap<QByteArray, std::optional<Reconciled>> m_results;
};

} // namespace scoreline::indexes
