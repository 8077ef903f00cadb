#pragma once

#include "models/keys/facts/key_facts.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::inline kit {

// Table cells that several views share.

TableCell memberCell(const QByteArray& member);
/// The date to the millisecond, or a dash.
TableCell timeCell(const KeyFacts& facts, double score);
/// The time of day if it is today, and else also the date.
TableCell shortTimeCell(ScoreCodec codec, double score);
/// "44 s ago", or a dash if there is no current time.
TableCell relativeCell(const KeyFacts& facts, double score, std::optional<double> now);
TableCell scoreCell(double score);

inline constexpr int timeColumnWidth = 182;
inline constexpr int relativeColumnWidth = 128;
inline constexpr int scoreColumnWidth = 160;
/// Below this width, a table omits the raw score of a timestamp.
inline constexpr int wideTableWidth = 700;

} // namespace scoreline::inline kit
