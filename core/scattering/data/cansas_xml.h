#pragma once

#include <QByteArray>
#include <vector>

#include "core/scattering/data/data_table.h"

namespace farfield {

/// Reads every SASdata element of a canSAS 1D XML file.
std::vector<DataTable> readCansasXml(const QByteArray& bytes, DataBudget& budget);

}  // namespace farfield
