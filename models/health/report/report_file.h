#pragma once

#include "models/health/report/key_report.h"

namespace scoreline::health {

enum class ReportFormat { Markdown, Html };

/// By the file's extension.
Result<ReportFormat> reportFormatOf(const QString& path);

/// A self-contained page, with its charts.
QString reportHtml(const KeyReport& report, const Answers& answers);

/// Writes the file atomically, on another thread.
Task<Done> saveReport(const KeyReport& report, const Answers& answers, const QString& path);

/// An answer's lines, without the control codes that a terminal or an editor would act on.
QStringList answerLines(const QString& answer);

} // namespace scoreline::health
