#pragma once

#include <QString>

namespace scoreline::queues {

/// A stack trace of Node, Python, Ruby or PHP for display, with each run of frames in libraries folded into
/// one line.
QString foldedStackTrace(const QByteArray& trace);

} // namespace scoreline::queues
