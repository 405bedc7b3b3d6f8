#pragma once

#include <QStringList>

#include "gpu/compute_context.h"

namespace farfield::test {

/// "cpu" and "opencl": the values of a test's `device` column.
QStringList backEnds();

/// Adds the column `device`, with one row for each back end.
void addBackEndRows();

/// A context that lasts for the whole suite. A notice, such as a fall back to the CPU, is fatal: OpenCL is never
/// skipped.
ComputeContext& contextFor(const QString& backEnd);

}  // namespace farfield::test
