#pragma once

#include <QStringList>
#include <vector>

#include "core/scattering/data/data_table.h"

namespace farfield {

/// The columns, without values, that a line of text names; empty if it is no row of headings for `width` columns.
std::vector<DataColumn> parseHeadings(const QString& line, std::size_t width);

/// Sets the headings, units and roles of a table's columns from the text above it, and else from their order and
/// values. Every guess that could be wrong goes into the table's doubts.
void nameColumns(DataTable& table, const QStringList& linesAbove);

}  // namespace farfield
