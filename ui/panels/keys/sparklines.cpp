#include "ui/panels/keys/sparklines.h"

namespace scoreline::panels {

using namespace history;

namespace {

constexpr qsizetype maxPoints = 40;

/// A line that is mostly gaps looks like stray dots and dashes, so then only its last stretch is drawn.
QList<Stretch> readablePartOf(const QList<Stretch>& stretches)
{
    Duration sampled{};
    for (const Stretch& stretch : stretches) {
        sampled += stretch.last().time - stretch.first().time;
    }
    if (sampled > 0s && 2 * sampled >= stretches.last().last().time - stretches.first().first().time) {
        return stretches;
    }
    return stretches.isEmpty() || stretches.last().size() < 2 ? QList<Stretch>() : stretches.last(1);
}

} // namespace

Sparklines::Sparklines(SampleStore& store, const Clock& clock, QObject* parent)
    : QObject(parent), m_store(store), m_clock(clock),
      m_poller(
          2s, [this] { return read(); },
          [this](const Result<QHash<QByteArray, QList<Stretch>>>& lines) {
              if (lines && std::exchange(m_lines, *lines) != *lines) {
                  emit changed();
              }
          })
{
}

void Sparklines::setVisibleKeys(const QList<QByteArray>& keys)
{
    if (std::exchange(m_keys, keys) != keys) {
        m_poller.readSoon();
        m_poller.setActive(!keys.isEmpty());
    }
}

Task<QHash<QByteArray, QList<Stretch>>> Sparklines::read()
{
    const QList<QByteArray> keys = m_keys;
    const QList<QList<Sample>> samples = co_await m_store.readLatest(keys, m_clock.runningTime() - 1h);
    QHash<QByteArray, QList<Stretch>> lines;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        const QList<Stretch> line = readablePartOf(seriesOf(samples[index], Measure::Members, maxPoints));
        if (!line.isEmpty()) {
            lines.insert(keys[index], line);
        }
    }
    co_return lines;
}

} // namespace scoreline::panels
