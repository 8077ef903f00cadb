#pragma once

#include "models/core/poller.h"
#include "models/history/series.h"

#include <QHash>

class QPainter;
class QRect;

namespace scoreline {

class SampleStore;

/// The latest course of the members of each key in sight that has a history.
class Sparklines : public QObject {
    Q_OBJECT

public:
    Sparklines(SampleStore& store, const Clock& clock, QObject* parent);

    void setKeysInSight(const QList<QByteArray>& keys);

    /// Empty for a key with fewer than two samples in the last hour.
    [[nodiscard]] QList<Stretch> of(const QByteArray& key) const { return m_lines.value(key); }
    [[nodiscard]] bool isLoading() const { return m_poller.isBehind(); }

signals:
    void changed();

private:
    Task<QHash<QByteArray, QList<Stretch>>> read();

    SampleStore& m_store;
    const Clock& m_clock;
    QList<QByteArray> m_keys;
    QHash<QByteArray, QList<Stretch>> m_lines;
    Poller m_poller;
};

/// From its lowest to its highest value, in the painter's pen. A gap stays a gap.
void paintSparkline(QPainter& painter, const QRect& area, const QList<Stretch>& stretches);

} // namespace scoreline
