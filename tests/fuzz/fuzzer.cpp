// libFuzzer's entry points. See scripts/fuzz.

#include "tests/fuzz/parser_targets.h"

#include <QCoreApplication>
#include <QDir>

namespace {

const scoreline::ParserTarget& chosenTarget()
{
    for (const scoreline::ParserTarget& target : scoreline::parserTargets()) {
        if (target.name == qEnvironmentVariable("SCORELINE_FUZZ_TARGET")) {
            return target;
        }
    }
    qFatal("SCORELINE_FUZZ_TARGET names no parser.");
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer fixes these names.

/// Puts the samples in the corpus, which is the last argument.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv)
{
    static const QCoreApplication application(*argc, *argv);
    const QDir corpus(QCoreApplication::arguments().last());
    int number = 0;
    for (const QByteArray& sample : corpus.exists() ? chosenTarget().samples : QList<QByteArray>()) {
        QFile file(corpus.filePath(QStringLiteral("sample-%1").arg(++number)));
        if (!file.open(QIODevice::WriteOnly) || file.write(sample) != sample.size()) {
            qFatal("The corpus cannot be written.");
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
{
    static const scoreline::ParserTarget& target = chosenTarget();
    static_cast<void>(target.accepts(QByteArray(data, static_cast<qsizetype>(size))));
    return 0;
}

// NOLINTEND(readability-identifier-naming)
