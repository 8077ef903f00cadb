#include "models/history/key_history.h"

namespace scoreline {

KeyHistory::KeyHistory(Session& session, const QString& storePath)
    : m_store(storePath, session.client.endpoint().address()),
      m_poller(
          interval, [this, &session] { return takeSamples(session, {m_key}, interval); },
          [this](const Result<QList<Sample>>& taken) {
              // A failed sample is left out, and so shows as a gap.
              if (taken) {
                  add(taken->first());
              }
              // The command line adds marks too.
              loadMarks();
              emit changed();
          })
{
}

void KeyHistory::stop()
{
    m_poller.setActive(false);
    m_loading.cancel();
    m_loadingMarks.cancel();
    m_samples.clear();
    m_marks.clear();
    m_latest.reset();
}

void KeyHistory::watch(const QByteArray& key)
{
    stop();
    m_key = key;
    m_loading.start(m_store.read(key, localNow() - sampleRetention),
                    [this](const Result<QList<Sample>>& stored) {
                        if (stored) {
                            // The store works in order, so it was read before any new sample reached it.
                            m_samples = *stored + m_samples;
                        } else {
                            m_storageProblem = stored.error();
                        }
                        emit changed();
                    });
    loadMarks();
    m_poller.setActive(true);
    emit changed();
}

void KeyHistory::mark(const QByteArray& key, const Mark& mark)
{
    m_marking.start(m_store.addMark(key, mark), [this](const Result<Done>& saved) {
        if (!saved) {
            m_storageProblem = saved.error();
        }
    });
    if (key == m_key && m_poller.isActive()) {
        m_marks.append(mark);
        loadMarks();
        emit changed();
    }
}

std::optional<Mark> KeyHistory::lastMark(const QString& kind) const
{
    const auto found =
        std::find_if(m_marks.rbegin(), m_marks.rend(), [&](const Mark& mark) { return mark.kind == kind; });
    return found != m_marks.rend() ? std::optional(*found) : std::nullopt;
}

void KeyHistory::loadMarks()
{
    m_loadingMarks.start(m_store.readMarks(m_key), [this](const Result<QList<Mark>>& stored) {
        if (stored && std::exchange(m_marks, *stored) != *stored) {
            emit changed();
        }
    });
}

void KeyHistory::add(const Sample& sample)
{
    m_latest = sample;
    m_samples.append(sample);
    while (m_samples.first().time < sample.time - sampleRetention) {
        m_samples.removeFirst();
    }
    m_saving.start(m_store.append(m_key, sample), [this](const Result<Done>& saved) {
        m_storageProblem = saved ? std::nullopt : std::optional(saved.error());
    });
}

} // namespace scoreline
