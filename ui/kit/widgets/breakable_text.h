#pragma once

#include <QObject>

namespace scoreline::inline kit {

/// QLabel wraps only between words, and would cut off a long key. This inserts a break opportunity after
/// every `run` characters of a word, or earlier at a separator.
QString breakable(QString text, int run);

/// Prevents line breaks between a number and its unit. `breakable()` does this too.
QString withNonBreakingUnits(QString text);

/// While `owner` lives, text that is copied from a label is stripped of what these two have inserted.
void keepCopiedTextPlain(QObject* owner);

} // namespace scoreline::inline kit
