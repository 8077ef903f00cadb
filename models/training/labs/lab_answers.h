#pragma once

#include <QByteArray>

namespace scoreline::training {

/// Compares, ignoring commas, quotes and number formatting.
bool looselyEqual(const QByteArray& one, const QByteArray& other);

enum class WordOrder { Matters, Any };

/// Also ignores case, and accepts what people type or paste: "three", "3 jobs", "2,100", "a and b", `1) "a"`.
bool isSameAnswer(const QByteArray& given, const QByteArray& expected, WordOrder order = WordOrder::Matters);

} // namespace scoreline::training
