#pragma once

#include "models/keys/session/session.h"
#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/timeline/timeline_scene.h"

#include <QTimer>
#include <QVariantAnimation>
#include <QWidget>

namespace scoreline::inline kit {

/// A zoomable time axis with lanes. It turns gestures into a viewport and a selection, and reads nothing
/// itself: its view fills the lanes when viewChanged() asks for it.
class TimelineCanvas : public QWidget {
    Q_OBJECT

public:
    /// The lanes must live as long as the canvas is painted.
    TimelineCanvas(Session& session, const QList<Lane*>& lanes);

    void setLanes(const QList<Lane*>& lanes);
    /// Clears the selection and the minimap, for another key or unit.
    void reset(ScoreCodec codec);
    /// Resets, and shows the whole extent without following now.
    void showStill(ScoreCodec codec, std::optional<ScoreRange> extent);
    /// What "Fit" shows.
    void setExtent(std::optional<ScoreRange> extent) { m_extent = extent; }
    /// Shows this much before and after now, and follows it. Fits the extent where there is no now.
    void showAroundNow(double before, double after);
    void showRange(ScoreRange range);
    void fitAll();
    void setFollowing(bool following);
    /// Pans to the score if it is out of sight.
    void reveal(double score);
    /// Makes the next frame now. A view that polls calls it with each reading, which then costs no extra
    /// frame.
    void advance();

    /// A failed read leaves the minimap as it is.
    void setOverview(const Result<Density>& overview);
    void showMinimap(bool shown) { m_scene.hasMinimap = shown; }
    void setCutoff(std::optional<double> cutoff);
    void setFocusMark(const std::optional<FocusMark>& mark);
    /// Also brings the range into sight.
    void select(ScoreRange range);
    void clearSelection();
    void allowDraggingFocusMark() { m_focusMarkMoves = true; }
    /// Ticks count from now.
    void useRelativeAxis() { m_scene.relativeAxis = true; }

    [[nodiscard]] const TimelineScene& scene() const { return m_scene; }
    [[nodiscard]] bool isFollowing() const { return m_viewport.isFollowing(); }
    /// The read that fills a lane for the current view, with some margin to move into.
    [[nodiscard]] DensityRequest requestFor(const QByteArray& key, const DensityLane& lane) const;
    /// The read for the minimap.
    [[nodiscard]] DensityRequest overviewRequestFor(const QByteArray& key) const;
    [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }

signals:
    /// The user or the view moved the viewport. Following now does not count.
    void viewChanged();
    void memberPicked(qsizetype lane, const scoreline::Member& member);
    void rangeSelected(qsizetype lane, std::optional<scoreline::ScoreRange> range);
    void cutoffDragged(double score);
    void focusMarkDragged(const scoreline::Member& member, double score);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Drag { None, Click, Select, Pan, Minimap, Now, Cutoff, Grip, Mark };

    [[nodiscard]] Drag dragAt(QPointF point) const;
    [[nodiscard]] double roundScoreAt(double x) const;
    [[nodiscard]] ScoreRange fittedRange() const;
    void dragTo(QPointF point);
    void click(QPointF point);
    void zoom(double x, double factor);
    void moved();

    Session& m_session;
    TimelineScene m_scene;
    Viewport m_viewport;
    std::optional<ScoreRange> m_extent;
    Drag m_drag = Drag::None;
    bool m_focusMarkMoves = false;
    /// The focus mark's member as it was when the drag began.
    Member m_dragged;
    QPointF m_pressPoint;
    QPointF m_lastPoint;
    double m_pressScore = 0;
    QTimer m_frameTimer;
    QVariantAnimation m_focusTravel;
};

/// The "Fit" and "Follow now" buttons for a canvas.
QWidget* makeViewButtons(TimelineCanvas& canvas);

} // namespace scoreline::inline kit
