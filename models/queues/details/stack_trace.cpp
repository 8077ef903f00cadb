#include "models/queues/details/stack_trace.h"

#include "models/base/decoding/content_text.h"
#include "models/base/error.h"
#include "models/base/values/number_text.h"

#include <QRegularExpression>

namespace scoreline::queues {

QString foldedStackTrace(const QByteArray& trace)
{
    static const QRegularExpression libraryFrame(
        R"(^(\s+at |\s+File "|#\d+ |\S+:\d+:in |<internal).*(node_modules|node:|-packages/|/lib/python)|)"
        R"(^(#\d+ )?\S*(/gems/|/vendor/|/vendor_ruby/|<internal:)|^\s+at .*<anonymous>\)$)");
    QStringList shown;
    qint64 folded = 0;
    const auto endFold = [&] {
        if (folded > 0) {
            shown << "  " + countText(std::exchange(folded, 0), tr("… %1 frame in libraries"),
                                      tr("… %1 frames in libraries"));
        }
    };
    bool isInPythonFrame = false;
    for (const QString& line : linesText(trace.trimmed()).split(u'\n')) {
        // Python shows a frame's source under it.
        if (isInPythonFrame && line.startsWith("    ")) {
            continue;
        }
        const bool isFolded = line.contains(libraryFrame);
        isInPythonFrame = isFolded && line.startsWith("  File");
        if (isFolded) {
            ++folded;
        } else {
            endFold();
            shown << (line.startsWith("    at ") ? line.sliced(2) : line);
        }
    }
    endFold();
    return shown.join(u'\n');
}

} // namespace scoreline::queues
