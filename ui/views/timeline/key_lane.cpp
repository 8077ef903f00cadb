#include "ui/views/timeline/key_lane.h"

#include "models/base/values/bytes.h"

namespace scoreline::views {
namespace {

constexpr double titleRoom = 78;

/// The parts of the key's name that differ from `other`.
QString distinctPart(const QByteArray& key, const QByteArray& other)
{
    QList<QByteArray> parts = key.split(':');
    const QList<QByteArray> shared = other.split(':');
    parts.removeIf([&](const QByteArray& part) { return shared.contains(part); });
    return QFontMetricsF(themeFont(Font::SmallStrong))
        .elidedText(previewText(parts.isEmpty() ? key : parts.join(':')), Qt::ElideMiddle, titleRoom);
}

} // namespace

KeyLane::KeyLane(const KeyFacts& facts, const QByteArray& besideKey, ScoreCodec axis)
    : Lane(distinctPart(facts.key, besideKey), 2), m_key(facts.key), m_codec(facts.codec),
      m_factor(axis.isTime() ? facts.codec.unitsPerSecond() / axis.unitsPerSecond() : 1),
      m_content({}, 1, styleFor(facts))
{
}

DensityRequest KeyLane::translated(DensityRequest request) const
{
    request.codec = m_codec;
    request.range = {request.range.from * m_factor, request.range.to * m_factor};
    return request;
}

void KeyLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    m_content.paint(painter, translated(frame));
}

void KeyLane::paintCaptions(QPainter& painter, const LaneFrame& frame) const
{
    m_content.paintCaptions(painter, translated(frame));
}

std::optional<Pick> KeyLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    std::optional<Pick> pick = m_content.pickAt(point, translated(frame));
    if (pick && pick->range) {
        pick->range = ScoreRange{pick->range->from / m_factor, pick->range->to / m_factor};
    }
    return pick;
}

LaneFrame KeyLane::translated(LaneFrame frame) const
{
    frame.codec = m_codec;
    frame.scale.range = {frame.scale.range.from * m_factor, frame.scale.range.to * m_factor};
    frame.now = frame.now ? std::optional(*frame.now * m_factor) : std::nullopt;
    return frame;
}

DensityLane::Style styleFor(const KeyFacts& facts)
{
    const bool pastIsLate =
        facts.role == Role::Queue || facts.role == Role::Expiry || facts.meaning() == Meaning::LeaseDeadline;
    return {.before = pastIsLate ? Colour::Warning : Colour::Accent};
}

} // namespace scoreline::views
