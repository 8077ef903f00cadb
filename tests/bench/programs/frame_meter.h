#pragma once

#include <QList>
#include <QObject>

class QWidget;

namespace scoreline {

/// Nanoseconds on a clock that all programs of this machine share.
qint64 steadyNanoseconds();

/// Asks for a new frame of a widget 60 times a second, as a drag would. A frame lasts from when it was due
/// until the window has painted it, so a stall counts against every frame that fell due in it.
class FrameMeter : public QObject {
public:
    explicit FrameMeter(QWidget& picture);
    Q_DISABLE_COPY_MOVE(FrameMeter)
    ~FrameMeter() override;

    /// In nanoseconds.
    [[nodiscard]] const QList<qint64>& frames() const { return m_frames; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Qt's own timers are rounded to milliseconds, and drop the ticks that they miss.
    int m_ticker;
    qint64 m_start;
    qint64 m_askedFor = 0;
    QList<qint64> m_frames;
};

} // namespace scoreline
