#pragma once

#include "models/training/labs/lab_file.h"

#include <QTest>

namespace scoreline {

using namespace training;

/// Adds a row for every third lab, or the like, so that as many test classes can split them.
inline void addLabRows(qsizetype first, qsizetype classes = 3)
{
    QTest::addColumn<QString>("name");
    for (qsizetype index = first; index < builtInLabs().size(); index += classes) {
        QTest::newRow(qPrintable(builtInLabs()[index].name)) << builtInLabs()[index].name;
    }
}

} // namespace scoreline
