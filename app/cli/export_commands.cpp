#include "app/cli/cli_command.h"
#include "app/cli/progress_line.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/keys/facts/safety.h"
#include "models/keys/import_export/member_export.h"

#include <cstdio>

namespace scoreline::app {
namespace {

Result<ExportFormat> parseFormat(const QString& name)
{
    if (name == "csv" || name == "jsonl") {
        return name == "csv" ? ExportFormat::Csv : ExportFormat::JsonLines;
    }
    return fail(ErrorKind::BadInput, tr("\"%1\" is not a format.").arg(previewText(name.toUtf8())),
                tr("Use csv or jsonl."));
}

Task<ExportRequest> requestOf(Invocation& call)
{
    const ExportFormat format = co_await parseFormat(call.arguments.text("--format"));
    const std::optional<Moment> from = co_await call.arguments.parsed("--from", parseMoment);
    const std::optional<Moment> to = co_await call.arguments.parsed("--to", parseRangeEnd);
    const KeyFacts facts = co_await call.openKey();
    const ScoreRange range = co_await call.session.clock.rangeOf(from, to, facts.codec);
    // A bound in the wrong unit would overwrite a good file with a truncated one.
    if (facts.guess && facts.guess->unit == facts.codec.unit()) {
        co_await stopOnWarnings(warningsAboutScore(range.from, facts.codec) +
                                    warningsAboutScore(range.to, facts.codec),
                                call.force());
    }
    co_return ExportRequest{facts, range, format};
}

Task<Done> printChunk(QByteArray chunk)
{
    const auto size = static_cast<std::size_t>(chunk.size());
    if (std::fwrite(chunk.constData(), 1, size, stdout) != size || std::fflush(stdout) != 0) {
        co_return fail(ErrorKind::Storage,
                       tr("Standard output could not be written, so the export is incomplete."),
                       tr("Free up space at its destination, or use --output."));
    }
    co_return Done{};
}

Task<qint64> printMembers(Invocation& call)
{
    const ExportRequest request = co_await requestOf(call);
    const ExportSink sink = printChunk;
    const ProgressControl silent;
    co_return co_await exportMembers(call.session, request, sink, silent);
}

Task<Outcome> exportKey(Invocation& call)
{
    if (!call.arguments.has("--output")) {
        const Result<qint64> printed = co_await attempt(printMembers(call));
        Outcome outcome{.outputIsData = true};
        if (!printed) {
            outcome.status = exitStatusOf(printed.error());
            outcome.problem = printed.error();
        }
        co_return outcome;
    }
    const QString path = call.arguments.text("--output");
    const ExportRequest request = co_await requestOf(call);
    ProgressLine progress;
    const qint64 written = co_await exportToFile(call.session, request, path, progress.control());
    co_return Outcome{{{"exported", written}, {"output", path}},
                      tr("Wrote %1 to %2.\n").arg(membersText(written), displayText(path.toUtf8()))};
}

} // namespace

QList<CliCommand> exportCommands()
{
    return {{{"export",
              tr("Write members as CSV or JSON Lines"),
              {keyParameter(),
               {"--format", "csv|jsonl", tr("The format"), Parameter::Kind::Required},
               {"--output", "FILE", tr("Write to this file instead of standard output")},
               fromParameter(),
               toParameter()}},
             exportKey}};
}

} // namespace scoreline::app
