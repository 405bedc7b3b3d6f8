#pragma once

#include <QJsonObject>

#include "core/scattering/fit/fit_result.h"

namespace farfield {

/// "prolate", "oblate" or "spherical", by the nearest spheroid.
QString shapeClassOf(const Particle& particle);
QString qualityName(FitQuality quality);

/// Such as "prolate, χ² 1.04".
QString titleOf(const FitMinimum& minimum);
/// Lines of plain text. A tab follows each parameter's name.
QString reportOf(const FitProblem& problem, const FitMinimum& minimum);

QJsonObject toJson(const FitProblem& problem, const FitMinimum& minimum);
QJsonObject toJson(const FitProblem& problem, const FitResult& result);

}  // namespace farfield
