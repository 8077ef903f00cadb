#pragma once

#include "models/training/labs/lab.h"

namespace scoreline::training {

inline constexpr qint64 maxLabFileBytes = qint64{256} * 1024;

/// An error names the file, the step and the field.
Result<Lab> readLabFile(const QString& path);
/// In course order.
const QList<Lab>& builtInLabs();
/// A built-in lab by its name, or a file by a name that ends in `.json`.
Result<Lab> findLab(const QString& name);
/// The views that a step may show.
QStringList labViewNames();

} // namespace scoreline::training
