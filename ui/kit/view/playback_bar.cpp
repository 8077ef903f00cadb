#include "ui/kit/view/playback_bar.h"

#include "models/base/values/number_text.h"
#include "ui/kit/widgets/controls.h"

#include <QComboBox>
#include <QSlider>

namespace scoreline::inline kit {

using traces::Playback;

PlaybackBar::PlaybackBar(const workspace::ConnectionSource& source)
    : m_playback(*source.playback), m_back(button("stepBack", tr("Step back"))), m_play(button("play", {})),
      m_forward(button("stepForward", tr("Step"))), m_speed(new QComboBox),
      m_slider(new QSlider(Qt::Horizontal)), m_position(plainLabel({}, "muted"))
{
    m_back->setShortcut(Qt::Key_F7);
    m_forward->setShortcut(Qt::Key_F8);
    m_back->setToolTip(tr("One step back (F7)"));
    m_forward->setToolTip(tr("One step forward (F8)"));
    setNames(m_speed, "playSpeed", tr("Speed"));
    m_speed->addItems({tr("Step by step"), tr("10× slower"), tr("Real time")});
    setNames(m_slider, "playhead", tr("Playhead"));
    m_slider->setMinimumWidth(40);
    m_position->setObjectName("playPosition");
    QPushButton* live = button("backToLive", tr("Back to live"), "primary");
    setLayout(row({m_back, m_play, m_forward, m_speed, {m_slider, 1}, m_position, live}, 6));
    live->setVisible(source.followsPlayhead && source.previous);

    const auto step = [this](qint64 distance) {
        m_playback.setPlaying(false);
        m_playback.moveTo(m_playback.stepsDone() + distance);
    };
    connect(m_back, &QPushButton::clicked, this, [step] { step(-1); });
    connect(m_forward, &QPushButton::clicked, this, [step] { step(1); });
    connect(m_play, &QPushButton::clicked, this, [this] { m_playback.setPlaying(!m_playback.isPlaying()); });
    connect(m_speed, &QComboBox::activated, this,
            [this](int index) { m_playback.setSpeed(static_cast<Playback::Speed>(index)); });
    connect(m_slider, &QSlider::valueChanged, this, [this](int steps) { m_playback.moveTo(steps); });
    connect(live, &QPushButton::clicked, this, [this] { emit recordingWanted(false); });
    for (const auto signal : {&Playback::moved, &Playback::selectionChanged, &Playback::replayChanged}) {
        connect(&m_playback, signal, this, &PlaybackBar::showPosition);
    }
    showPosition();
}

void PlaybackBar::showPosition()
{
    const qint64 done = m_playback.stepsDone();
    const qint64 total = m_playback.steps().size();
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, static_cast<int>(total));
    m_slider->setPageStep(static_cast<int>(total / 10) + 1);
    m_slider->setValue(static_cast<int>(done));
    m_speed->setCurrentIndex(static_cast<int>(m_playback.speed()));
    m_play->setText(m_playback.isPlaying() ? tr("Pause") : tr("Play"));
    for (QWidget* control : std::initializer_list<QWidget*>{m_back, m_play, m_forward, m_slider}) {
        control->setEnabled(total > 0);
    }
    m_position->setMinimumWidth(
        m_position->fontMetrics().horizontalAdvance(tr("step %1 of %1").arg(countText(total))) + 4);
    m_position->setText(tr("step %1 of %2").arg(countText(done), countText(total)));
}

} // namespace scoreline::inline kit
