#pragma once

#include "models/base/async/poller.h"
#include "models/history/sample_store.h"
#include "models/history/series.h"

#include <QHash>

namespace scoreline::panels {

/// The recent member counts of each visible key that has a history.
class Sparklines : public QObject {
    Q_OBJECT

public:
    Sparklines(history::SampleStore& store, const Clock& clock, QObject* parent);

    void setVisibleKeys(const QList<QByteArray>& keys);

    /// Empty for a key with fewer than two samples in the last hour.
    [[nodiscard]] QList<history::Stretch> of(const QByteArray& key) const { return m_lines.value(key); }
    [[nodiscard]] bool isLoading() const { return m_poller.isBehind(); }

signals:
    void changed();

private:
    Task<QHash<QByteArray, QList<history::Stretch>>> read();

    history::SampleStore& m_store;
    const Clock& m_clock;
    QList<QByteArray> m_keys;
    QHash<QByteArray, QList<history::Stretch>> m_lines;
    Poller m_poller;
};

} // namespace scoreline::panels
