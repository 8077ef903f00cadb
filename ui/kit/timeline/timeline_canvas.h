#pragma once

#include "models/keys/session/session.h"
#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/timeline/timeline_scene.h"

#include <QTimer>
#include <QVariantAnimation>
#include <QWidget>

namespace scoreline::inline kit {

/// A zoomable time axis with lanes. It turns gestures into a viewport and a selection, and reads nothing from
/// Redis: its view fills the lanes on viewChanged().
class TimelineCanvas : public QWidget {
    Q_OBJECT

public:
    /// The lanes must live as long as the canvas is painted.
    TimelineCanvas(Session& session, const QList<Lane*>& lanes);

    void setLanes(const QList<Lane*>& lanes);
    /// Clears the selection and the minimap, for another key or unit.
    void reset(ScoreCodec codec);
    /// Resets, and shows the whole extent without following the current time.
    void showStatic(ScoreCodec codec, std::optional<ScoreRange> extent);
    /// What "Fit" shows.
    void setExtent(std::optional<ScoreRange> extent) { m_extent = extent; }
    /// Shows this much before and after the current time, and follows it. Fits the extent if there is no
    /// current time.
    void showAroundNow(double before, double after);
    void showRange(ScoreRange range);
    void fitAll();
    /// Keeps the whole extent in view, until the user moves the view. A reset starts that again.
    void keepFitted();
    void setFollowing(bool following);
    /// Pans to the score if it is not visible.
    void reveal(double score);
    /// Updates the frame now. A polling view calls it with each read, which then costs no extra frame.
    void advance();

    /// A failed read leaves the minimap as it is.
    void setOverview(const Result<Density>& overview);
    void showMinimap(bool shown) { m_scene.hasMinimap = shown; }
    void setTitleWidth(double pixels) { m_scene.titleWidth = pixels; }
    void setNowLabel(const QString& label) { m_scene.nowLabel = label; }
    void setCutoff(std::optional<double> cutoff);
    void setTypedRange(const std::optional<RangePreview>& preview);
    void setFocusMark(const std::optional<FocusMark>& mark);
    /// Also brings the range into view.
    void select(ScoreRange range);
    void clearSelection();
    void allowDraggingFocusMark() { m_focusMarkMoves = true; }
    /// Labels the ticks relative to the current time, if the scores are times.
    void useRelativeAxis() { m_scene.relativeAxis = true; }

    [[nodiscard]] const TimelineScene& scene() const { return m_scene; }
    [[nodiscard]] bool isFollowing() const { return m_viewport.isFollowing(); }
    /// The read that fills a lane for the current view, with some margin for panning.
    [[nodiscard]] DensityRequest requestFor(const QByteArray& key, const DensityLane& lane) const;
    /// The read for the minimap.
    [[nodiscard]] DensityRequest overviewRequestFor(const QByteArray& key) const;
    [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }

signals:
    /// The user or the view moved the viewport. Not emitted for following the current time.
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
    std::optional<ScoreRange> m_keptFitted;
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
