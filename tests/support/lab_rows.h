#pragma once

#include "models/training/labs/lab_file.h"

#include <QTest>

namespace scoreline {

using namespace training;

/// Adds a row for every third lab, so that three test classes can split them.
inline void addLabRows(qsizetype first)
{
    QTest::addColumn<QString>("name");
    for (qsizetype index = first; index < builtInLabs().size(); index += 3) {
        QTest::newRow(qPrintable(builtInLabs()[index].name)) << builtInLabs()[index].name;
    }
}

} // namespace scoreline
