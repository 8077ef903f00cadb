#pragma once

#include "ui/kit/view/view.h"

namespace scoreline::views {

/// Fills the Trace view's inspector: the fault, the set at the playhead, and what the recording lacks.
class TraceInspector : public QObject {
    Q_OBJECT

public:
    explicit TraceInspector(View& view);

    void setActive(bool isActive);
    [[nodiscard]] bool isSettled() const { return !m_reading.isBehind(); }

private:
    struct MemberOrigin {
        QByteArray member;
        std::optional<traces::Step> writer;
    };

    struct SetAtPlayhead {
        int key = 0;
        qint64 size = 0;
        QList<MemberOrigin> members;
    };

    Task<std::optional<SetAtPlayhead>> readSet();
    void present();
    void addFault(Details& details) const;
    void addSet(Details& details) const;
    void addRecording(Details& details) const;

    View& m_view;
    traces::Playback& m_playback;
    std::optional<SetAtPlayhead> m_set;
    Poller m_reading;
};

} // namespace scoreline::views
