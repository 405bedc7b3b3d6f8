#include "core/scattering/fit/other_starts.h"

#include <algorithm>

namespace farfield {
namespace {

constexpr double kNearlyRound = 1.15;
constexpr double kTrialAspect = 1.6;
constexpr double kMostTrialAspect = 8;

/// The aspect ratios to try after one of polar over equatorial radius.
std::vector<double> oppositeAspects(double aspect) {
    if (std::abs(std::log(aspect)) < std::log(kNearlyRound) || std::isnan(aspect))
        return {kTrialAspect, 1 / kTrialAspect};
    const double strength = std::clamp(std::max(aspect, 1 / aspect), kTrialAspect, kMostTrialAspect);
    return {aspect > 1 ? 1 / strength : strength};
}

/// The equatorial radius that keeps the radius of gyration, which the data fix best.
double equatorialFor(double equatorial, double polar, double aspect) {
    return std::sqrt((2 * equatorial * equatorial + polar * polar) / (2 + aspect * aspect));
}

}  // namespace

QString shapeClassOf(const Particle& particle) {
    Vector3 radii = layersOf(particle).back().semiAxes;
    std::ranges::sort(radii);
    if (radii[2] <= 1.02 * radii[0]) return "spherical";
    return radii[1] * radii[1] < radii[0] * radii[2] ? "prolate" : "oblate";
}

std::vector<Particle> rescaledStarts(const FitRequest& request) {
    std::vector<Particle> starts;
    for (int halfOctaves = -10; halfOctaves <= 6; ++halfOctaves) {
        Particle start = request.start;
        for (const FreeVariable& free : request.free) {
            const ParameterInfo& info = start.table()[free.variable.row];
            if (!free.variable.isWidth && info.isLength())
                start[free.variable.row].value *= std::exp2(halfOctaves / 2.0);
        }
        // The solver covers the nearest factors by itself.
        if (std::abs(halfOctaves) > 1 && start != request.start) starts.push_back(std::move(start));
    }
    return starts;
}

std::vector<Particle> otherShapeStarts(const Particle& found, const FitRequest& request) {
    const auto isFree = [&](const QString& name) {
        return std::ranges::any_of(request.free,
                                   [&](const FreeVariable& free) { return free.variable.name(found) == name; });
    };
    const auto value = [&](const QString& name) { return found.at(name).value; };
    std::vector<Particle> starts;
    const auto addStart = [&](std::initializer_list<std::pair<QString, double>> settings) {
        Particle start = found;
        for (const auto& [name, setting] : settings) {
            if (isFree(name)) start.at(name).value = setting;
        }
        if (start != found) starts.push_back(std::move(start));
    };

    if (found.model().shape == Shape::Triaxial) {
        std::array<QString, 3> names{"radius_equat_minor", "radius_equat_major", "radius_polar"};
        std::ranges::sort(names, {}, value);
        if (value(names[1]) > 0) addStart({{names[1], value(names[0]) * value(names[2]) / value(names[1])}});
        return starts;
    }

    if (found.model().shape == Shape::Ellipsoid) {
        const double equatorial = value("radius_equatorial"), polar = value("radius_polar");
        for (const double aspect : oppositeAspects(polar / equatorial)) {
            const double radius = !isFree("radius_equatorial") ? equatorial
                                  : !isFree("radius_polar")    ? polar / aspect
                                                               : equatorialFor(equatorial, polar, aspect);
            addStart({{"radius_equatorial", radius}, {"radius_polar", radius * aspect}});
        }
    } else if (isFree("x_core")) {
        const double radius = value("radius_equat_core");
        for (const double aspect : oppositeAspects(value("x_core"))) {
            addStart(
                {{"x_core", aspect}, {"radius_equat_core", equatorialFor(radius, radius * value("x_core"), aspect)}});
        }
    } else {
        for (const double aspect : oppositeAspects(value("x_polar_shell"))) addStart({{"x_polar_shell", aspect}});
    }

    // On the detector, a rod looks like a disc whose axis is across it.
    const bool isOriented = !std::holds_alternative<std::shared_ptr<const CurvePoints>>(request.sampling);
    if (isOriented && isFree("phi") && found.angles == AngleConvention::SasView) {
        for (Particle& start : starts) start.at("phi").value += value("phi") > 0 ? -90 : 90;
    }
    return starts;
}

}  // namespace farfield
