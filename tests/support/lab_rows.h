#pragma once

#include "models/training/labs/lab_file.h"

#include <QTest>

namespace scoreline {

using namespace training;

/// A row for every third lab, so that three classes share them out.
inline void addLabRows(qsizetype first)
{
    QTest::addColumn<QString>("name");
    for (qsizetype index = first; index < builtInLabs().size(); index += 3) {
        QTest::newRow(qPrintable(builtInLabs()[index].name)) << builtInLabs()[index].name;
    }
}

} // namespace scoreline
