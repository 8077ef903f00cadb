#pragma once

#include <QString>

namespace scoreline::inline kit {

/// A label breaks lines only between words, and would cut off a long key. This lets it break after every
/// `run` characters of a word, or before that at a separator.
QString breakable(QString text, int run);

/// So that no line ends between a number and its unit. `breakable()` does this too.
QString withUnitsHeld(QString text);

} // namespace scoreline::inline kit
