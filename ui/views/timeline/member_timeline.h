#pragma once

#include "models/base/async/poller.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/views/timeline/key_lane.h"

class QMenu;

namespace scoreline::views {

/// The open key's lane, with the pinned keys and its library's other keys as lanes below it.
class MemberTimeline : public TimelineCanvas {
    Q_OBJECT

public:
    /// `facts` is the view's, and changes in place.
    MemberTimeline(Session& session, const KeyFacts& facts);

    void keyOpened();
    void factsUpdated(const KeyFacts& before);
    /// Pinning, logarithmic scale, and copying or saving the image.
    void fillMenu(QMenu& menu);

    [[nodiscard]] QList<Poller*> pollers() { return {&m_main, &m_others, &m_overview}; }
    /// The key of a lane below the first.
    [[nodiscard]] QByteArray keyOfLane(qsizetype lane) const;

signals:
    /// `upToNow` is nullopt if the key has no current time.
    void counted(const scoreline::Density& density, std::optional<qint64> upToNow);
    void readFailed(const scoreline::Error& error);
    void saved(const QString& path);
    void saveFailed(const scoreline::Error& error);

private:
    Task<Done> readMain();
    Task<Done> readOthers();
    void showLanes(const QList<KeyFacts>& others);
    void save();
    [[nodiscard]] QString title() const;

    Session& m_session;
    const KeyFacts& m_facts;
    DensityLane m_lane;
    std::vector<std::unique_ptr<KeyLane>> m_otherLanes;
    QList<QByteArray> m_pinned;
    bool m_isLogarithmic = false;
    Poller m_main;
    Poller m_others;
    Poller m_overview;
    TaskSlot m_saving;
};

} // namespace scoreline::views
