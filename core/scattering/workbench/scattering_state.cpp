#include "core/scattering/workbench/scattering_state.h"

#include <algorithm>
#include <cmath>

#include "core/scattering/particle_text.h"
#include "core/scattering/workbench/loaded_data.h"

namespace farfield {
namespace {

/// The outer semi-axes, ascending, and kept within what a range of q can follow.
Vector3 sortedRadii(const Particle& particle) {
    Vector3 radii = layersOf(particle).back().semiAxes;
    for (double& radius : radii) radius = std::clamp(radius, 1.0, 1e6);
    std::ranges::sort(radii);
    return radii;
}

/// The nearest of 1, 2 and 5 times a power of ten.
double roundNumber(double value) {
    const double decade = std::pow(10, std::floor(std::log10(value)));
    const double lead = value / decade;
    return decade * (lead < 1.5 ? 1 : lead < 3.2 ? 2 : lead < 7 ? 5 : 10);
}

}  // namespace

bool ScatteringState::hasMapData() const {
    return data && data->isMap();
}

bool ScatteringState::hasCurveData() const {
    return data && !data->isMap();
}

VariableSettings ScatteringState::settingsOf(const QString& variable) const {
    const auto found = variables.find(variable);
    return found == variables.end() ? VariableSettings() : found->second;
}

QStringList ScatteringState::freeNames() const {
    QStringList names;
    for (const Variable& variable : variablesOf(particle)) {
        if (settingsOf(variable.name(particle)).isFree) names << variable.name(particle);
    }
    return names;
}

void ScatteringState::setData(std::shared_ptr<const LoadedData> loaded) {
    data = std::move(loaded);
    selection = {};
    if (data && data->measurement().shadowedUpTo > 0)
        selection.q = {data->measurement().shadowedUpTo * (1 + 1e-6), HUGE_VAL};
    forgetFit();
    smeared = true;
    colours.locked.reset();
    subject = hasCurveData() ? Subject::Curve : Subject::Map;
    resetMapRange();
    resetCurveRange();
    setCutKind(Cut::Kind::None);
    // The cut's handles lie along its azimuth, and must be in view on a detector that is set to one side.
    cut.azimuth = map.qx.high < -0.96 * map.qx.low ? 180 : 0;
}

void ScatteringState::forgetFit() {
    fits.clear();
    std::erase_if(frozen, [](const FrozenCurve& kept) { return kept.name.startsWith(kOtherMinimum); });
}

void ScatteringState::resetMapRange() {
    if (!hasMapData()) {
        const Vector3 radii = sortedRadii(particle);
        const double reach = roundNumber(std::min(12 / radii.front(), 80 / radii.back()));
        map.qx = map.qy = {-reach, reach};
        return;
    }
    const QRectF area = coveredArea(data->raster().grid);
    const double reach = std::max(area.width(), area.height()) / 2;
    map.qx = {area.center().x() - reach, area.center().x() + reach};
    map.qy = {area.center().y() - reach, area.center().y() + reach};
}

void ScatteringState::resetCurveRange() {
    const Vector3 radii = sortedRadii(particle);
    Range q{roundNumber(0.2 / radii.back()), roundNumber(std::min(25 / radii.front(), 1000 / radii.back()))};
    if (data) q = {data->qRange().low / 1.1, data->qRange().high * 1.1};
    if (curve.view == CurveView::Guinier) {
        const double gyration = std::hypot(radii[0], radii[1], radii[2]) / std::sqrt(5.0);
        q.high = std::min(std::max(2 / gyration, 3 * q.low), q.high);
    }
    curve.q = {curve.view == CurveView::LogLog ? q.low : 0, q.high};
}

void ScatteringState::setCutKind(Cut::Kind kind) {
    cut.kind = kind == Cut::Kind::None && hasMapData() ? Cut::Kind::Circular : kind;
    const double reach = std::max({-map.qx.low, map.qx.high, -map.qy.low, map.qy.high});
    cut.q = kind == Cut::Kind::Annulus ? Range{0.3 * reach, 0.45 * reach} : Range{0, 0.95 * reach};
}

}  // namespace farfield
