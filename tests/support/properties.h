#pragma once

#include <QTest>

#include <rapidcheck.h>

namespace scoreline {

/// Up to, and without, `end`. The whole range is used from the first case on.
inline qint64 anyBetween(qint64 lowest, qint64 end)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, end));
}

template <typename Property>
bool holds(const Property& property)
{
    return rc::check(QTest::currentTestFunction(), property);
}

} // namespace scoreline
