#pragma once

#include "models/base/error.h"

#include <QList>

#include <functional>

namespace scoreline {

/// One parser, for the seeded tests and for the fuzzer.
struct ParserTarget {
    /// Whether the parser took the input. A broken property ends the program, as the fuzzer needs it.
    [[nodiscard]] bool accepts(const QByteArray& input) const;

    QString name;
    /// Good inputs to start from.
    QList<QByteArray> samples;
    std::function<Result<Done>(const QByteArray& input)> parse;
};

const QList<ParserTarget>& parserTargets();

} // namespace scoreline
