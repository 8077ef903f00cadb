#pragma once

#include <Qt>
#include <QtGlobal>

#include <array>

namespace scoreline::inline kit {

/// Line styles that distinguish a chart's lines without relying on colour.
struct Stroke {
    Qt::PenStyle style;
    /// For a legend.
    const char* sample;
};

inline Stroke strokeOf(qsizetype line)
{
    constexpr std::array<Stroke, 5> strokes{{{Qt::SolidLine, "——"},
                                             {Qt::DashLine, "– – –"},
                                             {Qt::DotLine, "· · · ·"},
                                             {Qt::DashDotLine, "– · –"},
                                             {Qt::DashDotDotLine, "– · ·"}}};
    return strokes.at(static_cast<std::size_t>(line) % strokes.size());
}

} // namespace scoreline::inline kit
