#pragma once

#include "models/training/labs/lab.h"

namespace scoreline::training {

inline constexpr qint64 mostLabFileBytes = qint64{256} * 1024;

/// A mistake is reported with the file, the step and the field.
Result<Lab> readLabFile(const QString& path);
/// In the order of the course.
const QList<Lab>& builtInLabs();
/// A built-in lab by its name, or a file by a name that ends in `.json`.
Result<Lab> findLab(const QString& name);
/// The views that a step may show.
QStringList labViewNames();

} // namespace scoreline::training
