#pragma once

#include "models/base/async/poller.h"
#include "models/history/series.h"

#include <QHash>

class QPainter;
class QRect;

namespace scoreline::history {
class SampleStore;
} // namespace scoreline::history

namespace scoreline::panels {

/// The latest course of the members of each key in sight that has a history.
class Sparklines : public QObject {
    Q_OBJECT

public:
    Sparklines(history::SampleStore& store, const Clock& clock, QObject* parent);

    void setKeysInSight(const QList<QByteArray>& keys);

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

/// From its lowest to its highest value, in the painter's pen. A gap stays a gap.
void paintSparkline(QPainter& painter, const QRect& area, const QList<history::Stretch>& stretches);

} // namespace scoreline::panels
