#pragma once

#include "models/health/overview/subject.h"

namespace scoreline::health {

/// A column of the overview's tables, in the window and in the terminal.
struct SubjectColumn {
    QString title;
    std::function<QString(const Subject&)> text;
    bool isNumber = false;
    bool isStatus = false;
};

/// The subject's name comes first.
QList<SubjectColumn> columnsOf(SubjectKind kind);

/// A shape for each status, so that colour is never the only signal.
QString statusSymbol(SubjectStatus status);

} // namespace scoreline::health
