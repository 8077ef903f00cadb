#pragma once

class QTextDocument;

namespace scoreline::shell {

/// Qt's Markdown knows neither the theme nor the room that there is.
void styleAsManual(const QTextDocument& document);

} // namespace scoreline::shell
