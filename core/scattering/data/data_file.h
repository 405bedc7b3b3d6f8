#pragma once

#include <QString>
#include <vector>

#include "core/scattering/data/data_table.h"

namespace farfield {

/// Every data set in a file of measurements, at least one. The content decides the format, since instruments share
/// extensions. Throws InputError, naming the file.
std::vector<DataTable> readDataFile(const QString& path, const JobControl& control = {});

/// The same for the bytes of a file in one of the text formats, XML included.
std::vector<DataTable> readDataText(const QByteArray& bytes, const JobControl& control = {});

}  // namespace farfield
