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
    /// Some of the differences, by which to tell whether they still stand.
    QList<Difference> cases;
};

/// The last result of Reconcile for each key on one connection, so that the findings never know less.
class Reconciliations : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    void keep(const IndexSurvey& survey, Instant time);
    /// Looks at the cases again. Nothing if none of them is left.
    Task<std::optional<Reconciled>> recall(Session& session, QByteArray key);

    [[nodiscard]] bool contains(const QByteArray& key) const { return m_results.contains(key); }
    [[nodiscard]] QList<QByteArray> keys() const { return m_results.keys(); }

signals:
    void changed();

private:
    QMap<QByteArray, std::optional<Reconciled>> m_results;
};

/// Made at first use. It lives as long as the session's client.
Reconciliations& reconciliationsOf(Session& session);

} // namespace scoreline::indexes
