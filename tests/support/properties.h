#pragma once

#include <QTest>

#include <rapidcheck.h>

namespace scoreline {

/// `end` is exclusive. The whole range is used from the first test case on.
inline qint64 anyBetween(qint64 lowest, qint64 end)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, end));
}

template <typename Property>
bool propertyHolds(const Property& property)
{
    return rc::check(QTest::currentTestFunction(), property);
}

} // namespace scoreline
