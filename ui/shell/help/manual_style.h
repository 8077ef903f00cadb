#pragma once

class QTextDocument;

namespace scoreline::shell {

/// Applies the theme and the image width, which Qt's Markdown import knows nothing about.
void styleAsManual(const QTextDocument& document);

} // namespace scoreline::shell
