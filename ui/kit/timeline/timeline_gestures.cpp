// TimelineCanvas's mouse and keyboard handling.

#include "models/keys/timeline/axis.h"
#include "models/server/redis/replayed_moment.h"
#include "ui/kit/timeline/timeline_canvas.h"

#include <QMouseEvent>

#include <cmath>

namespace scoreline::inline kit {
namespace {

constexpr double keyZoom = 1.5;
constexpr double keyPan = 0.15;
constexpr double wheelZoomPerNotch = 1.3;
constexpr double wheelNotch = 120;
constexpr double markerGrip = 22;
constexpr double dragThreshold = 4;

} // namespace

bool TimelineCanvas::event(QEvent* event)
{
    if (const auto* gesture = dynamic_cast<QNativeGestureEvent*>(event);
        gesture != nullptr && gesture->gestureType() == Qt::ZoomNativeGesture) {
        zoom(gesture->position().x(), std::exp(-gesture->value()));
        return true;
    }
    if (event->type() == QEvent::Leave) {
        m_scene.pointer.reset();
        update();
    } else if (event->type() == QEvent::Show) {
        advance();
    }
    return QWidget::event(event);
}

void TimelineCanvas::wheelEvent(QWheelEvent* event)
{
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y())) {
        m_viewport.pan(-turn.x() / wheelNotch * keyPan);
        moved();
    } else {
        zoom(event->position().x(), std::pow(wheelZoomPerNotch, -turn.y() / wheelNotch));
    }
}

void TimelineCanvas::mousePressEvent(QMouseEvent* event)
{
    m_pressPoint = m_lastPoint = event->position();
    m_pressScore = m_scene.scale().scoreAt(m_pressPoint.x());
    if (event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ControlModifier)) {
        m_drag = Drag::Pan;
    } else if (event->button() == Qt::LeftButton) {
        m_drag = dragAt(m_pressPoint);
    }
    if (m_drag == Drag::Minimap) {
        dragTo(m_pressPoint);
    }
}

void TimelineCanvas::mouseMoveEvent(QMouseEvent* event)
{
    m_scene.pointer = event->position();
    const bool isDragging = std::abs(event->position().x() - m_pressPoint.x()) > dragThreshold;
    if (m_drag == Drag::Click && isDragging) {
        m_drag = Drag::Select;
    } else if (m_drag == Drag::Grip && isDragging && m_scene.focus) {
        m_drag = Drag::Mark;
        m_dragged = m_scene.focus->member;
    }
    dragTo(event->position());
    const Drag meaning = m_drag == Drag::None ? dragAt(event->position()) : m_drag;
    const bool slides = meaning != Drag::None && meaning != Drag::Click && meaning != Drag::Select;
    setCursor(slides ? Qt::SizeHorCursor : Qt::ArrowCursor);
    update();
}

void TimelineCanvas::mouseReleaseEvent(QMouseEvent* event)
{
    const Drag finished = std::exchange(m_drag, Drag::None);
    if (finished == Drag::Click) {
        click(event->position());
    } else if (finished == Drag::Select) {
        emit rangeSelected(m_scene.laneAt(m_pressPoint).value_or(0), m_scene.selection);
    } else if (finished == Drag::Mark && m_scene.focus) {
        emit focusMarkDragged(m_dragged, m_scene.focus->member.score);
    } else if (finished == Drag::Cutoff && m_scene.cutoff) {
        emit cutoffDragged(*m_scene.cutoff);
    }
}

void TimelineCanvas::keyPressEvent(QKeyEvent* event)
{
    const auto isAnyOf = [&](std::initializer_list<Qt::Key> keys) {
        return std::find(keys.begin(), keys.end(), event->key()) != keys.end();
    };
    const double middle =
        isFollowing() && m_scene.now ? m_scene.scale().xOf(*m_scene.now) : m_scene.plot().center().x();
    const double about = m_scene.pointer ? m_scene.pointer->x() : middle;
    if (isAnyOf({Qt::Key_W, Qt::Key_Up, Qt::Key_Plus})) {
        zoom(about, 1 / keyZoom);
    } else if (isAnyOf({Qt::Key_S, Qt::Key_Down, Qt::Key_Minus})) {
        zoom(about, keyZoom);
    } else if (isAnyOf({Qt::Key_A, Qt::Key_Left, Qt::Key_D, Qt::Key_Right})) {
        m_viewport.pan(isAnyOf({Qt::Key_A, Qt::Key_Left}) ? -keyPan : keyPan);
        moved();
    } else if (event->key() == Qt::Key_F) {
        fitAll();
    } else if (event->key() == Qt::Key_N) {
        setFollowing(true);
    } else if (event->key() == Qt::Key_Escape) {
        clearSelection();
    } else {
        QWidget::keyPressEvent(event);
    }
}

TimelineCanvas::Drag TimelineCanvas::dragAt(QPointF point) const
{
    if (m_scene.minimapArea().contains(point)) {
        return Drag::Minimap;
    }
    const bool hasGrip =
        m_focusMarkMoves && m_scene.focus && m_scene.view.contains(m_scene.focus->member.score);
    if (hasGrip && QLineF(point, m_scene.placeOf(*m_scene.focus)).length() < markerGrip / 2) {
        return Drag::Grip;
    }
    if (point.y() >= m_scene.plot().top()) {
        return m_scene.plot().contains(point) ? Drag::Click : Drag::None;
    }
    const auto grips = [&](std::optional<double> marker) {
        return marker && std::abs(m_scene.scale().xOf(*marker) - point.x()) < markerGrip;
    };
    if (grips(m_scene.cutoff)) {
        return Drag::Cutoff;
    }
    const bool nowMoves = !m_scene.codec.isTime() || m_session.client.policy().recording;
    return nowMoves && grips(m_scene.now) ? Drag::Now : Drag::Pan;
}

double TimelineCanvas::roundScoreAt(double x) const
{
    const double step = roundStep(m_scene.view.width() / m_scene.plot().width(), m_scene.codec);
    const double steps = std::round(m_scene.scale().scoreAt(x) / step);
    return step < 1 ? steps / std::round(1 / step) : steps * step;
}

void TimelineCanvas::dragTo(QPointF point)
{
    const ScoreRange view = m_viewport.range();
    const double score = m_scene.scale().scoreAt(point.x());
    if (m_drag == Drag::Select) {
        m_scene.selection = ScoreRange{std::min(m_pressScore, score), std::max(m_pressScore, score)};
    } else if (m_drag == Drag::Pan) {
        m_viewport.pan((m_lastPoint.x() - point.x()) / m_scene.plot().width());
        moved();
    } else if (m_drag == Drag::Minimap) {
        const double centre = m_scene.minimapScale().scoreAt(point.x());
        showRange({centre - view.width() / 2, centre + view.width() / 2});
    } else if (m_drag == Drag::Mark && m_scene.focus) {
        m_scene.focus->member.score = roundScoreAt(point.x());
    } else if (m_drag == Drag::Cutoff) {
        m_scene.cutoff = roundScoreAt(point.x());
    } else if (m_drag == Drag::Now && m_scene.codec.isTime()) {
        emit m_session.client.policy().recording->moveWanted(
            m_scene.codec.instantOf(score).value_or(Instant()));
    } else if (m_drag == Drag::Now) {
        static_cast<void>(m_session.clock.setManually(RawScore{roundScoreAt(point.x())}));
    }
    m_lastPoint = point;
}

void TimelineCanvas::click(QPointF point)
{
    const std::optional<qsizetype> lane = m_scene.laneAt(point);
    const std::optional<Pick> pick =
        lane ? m_scene.lanes[*lane]->pickAt(point, m_scene.frameOf(*lane)) : std::nullopt;
    if (!pick) {
        clearSelection();
    } else if (pick->member) {
        emit memberPicked(*lane, *pick->member);
    } else {
        m_scene.selection = pick->range;
        emit rangeSelected(*lane, pick->range);
    }
    update();
}

void TimelineCanvas::zoom(double x, double factor)
{
    m_viewport.zoom(m_scene.scale().scoreAt(std::max(x, m_scene.plot().left())), factor, m_scene.now);
    moved();
}

} // namespace scoreline::inline kit
