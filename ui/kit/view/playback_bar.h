#pragma once

#include "models/workspace/connection_source.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QSlider;

namespace scoreline::inline kit {

/// Steps, plays and scrubs the source's recording.
class PlaybackBar : public QWidget {
    Q_OBJECT

public:
    explicit PlaybackBar(const workspace::ConnectionSource& source);

signals:
    /// As in View.
    void recordingWanted(bool isWanted);

private:
    void showPosition();

    traces::Playback& m_playback;
    QPushButton* m_back;
    QPushButton* m_play;
    QPushButton* m_forward;
    QComboBox* m_speed;
    QSlider* m_slider;
    QLabel* m_position;
};

} // namespace scoreline::inline kit
