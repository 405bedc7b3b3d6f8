#pragma once

#include <QImage>
#include <complex>

#include "core/fractal/colouring.h"
#include "core/job_control.h"

namespace farfield {

/// A quick sketch of the whole Julia set of `c`, in the palette's colours.
QImage juliaPreview(std::complex<double> c, QSize size, const Colouring& colouring, const JobControl& control = {});

}  // namespace farfield
