#pragma once

#include <QString>

namespace scoreline::inline base {

enum class Severity { Note, Warning, Critical };

/// One line of a finding's evidence.
struct Fact {
    QString label;
    QString text;
};

} // namespace scoreline::inline base
