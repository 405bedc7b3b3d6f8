#include "core/scattering/model.h"

#include <QStringList>
#include <algorithm>
#include <array>
#include <limits>

#include "core/scattering/nearest_name.h"

namespace farfield {
namespace {

using Table = std::vector<ParameterInfo>;
using enum ParameterKind;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Range kAnyNumber{-kInfinity, kInfinity};
constexpr Range kNotNegative{0, kInfinity};

constexpr std::array<Model, 6> kModels{{{Shape::Ellipsoid, false},
                                        {Shape::CoreShell, false},
                                        {Shape::Triaxial, false},
                                        {Shape::Ellipsoid, true},
                                        {Shape::CoreShell, true},
                                        {Shape::Triaxial, true}}};

ParameterInfo length(const char* name, const char* label, double value) {
    return {name, label, "Å", Size, value, kNotNegative, {1, 3000}, true};
}

ParameterInfo ratio(const char* name, const char* label, double value) {
    return {name, label, "", Size, value, kNotNegative, {0.05, 20}, true};
}

ParameterInfo density(const char* name, const char* label, double value) {
    return {name, label, "10⁻⁶/Å²", Sld, value, kAnyNumber, {-1, 10}};
}

ParameterInfo angle(const char* name, const char* label, double value, double limit) {
    return {name, label, "°", Angle, value, {-limit, limit}, {-180, 180}};
}

ParameterInfo choice(const char* name, const char* label, double value, const std::vector<QString>& choices) {
    const Range range{0, static_cast<double>(choices.size() - 1)};
    return {name, label, "", Choice, value, range, range, false, choices};
}

Table shapeRows(Shape shape) {
    switch (shape) {
        case Shape::Ellipsoid:
            return {length("radius_polar", "Polar radius", 20),
                    length("radius_equatorial", "Equatorial radius", 400),
                    density("sld", "Particle SLD", 4),
                    density("sld_solvent", "Solvent SLD", 1),
                    angle("theta", "Tilt from the beam", 60, 180),
                    angle("phi", "Turn about the beam", 60, 360)};
        case Shape::CoreShell:
            return {length("radius_equat_core", "Equatorial core radius", 20),
                    ratio("x_core", "Core's polar to equatorial ratio", 3),
                    length("thick_shell", "Equatorial shell thickness", 30),
                    ratio("x_polar_shell", "Shell's polar to equatorial ratio", 1),
                    density("sld_core", "Core SLD", 2),
                    density("sld_shell", "Shell SLD", 1),
                    density("sld_solvent", "Solvent SLD", 6.3),
                    angle("theta", "Tilt from the beam", 0, 180),
                    angle("phi", "Turn about the beam", 0, 360)};
        case Shape::Triaxial:
            return {length("radius_equat_minor", "Minor equatorial radius", 20),
                    length("radius_equat_major", "Major equatorial radius", 400),
                    length("radius_polar", "Polar radius", 10),
                    density("sld", "Particle SLD", 4),
                    density("sld_solvent", "Solvent SLD", 1),
                    angle("theta", "Tilt from the beam", 60, 180),
                    angle("phi", "Turn about the beam", 60, 360),
                    angle("psi", "Turn about the polar axis", 60, 360)};
    }
    return {};
}

Table hardSphereRows() {
    return {{"volfraction", "Volume fraction", "", Structure, 0.2, {0, 0.74}, {0, 0.74}},
            {"radius_effective", "Hard-sphere radius", "Å", Structure, 50, kNotNegative, {1, 3000}, true},
            choice("radius_effective_mode", "Hard-sphere radius from", 1,
                   {"Its own value", "Average curvature", "Equal volume", "Smallest radius", "Largest radius"}),
            choice("structure_factor_mode", "Approximation", 0, {"P·S", "Beta: P·(1 + β(S − 1))"})};
}

Table buildTable(Model model) {
    Table table{{"scale", "Scale", "", Scale, 1, kNotNegative, {1e-4, 10}, true},
                {"background", "Background", "1/cm", Background, 0.001, kAnyNumber, {1e-6, 10}, true}};
    std::ranges::move(shapeRows(model.shape), std::back_inserter(table));
    if (model.hardSphere) std::ranges::move(hardSphereRows(), std::back_inserter(table));
    return table;
}

}  // namespace

Range ParameterInfo::widthLimits() const {
    return {0, kind == Angle ? 360.0 : 1.0};
}

Range ParameterInfo::widthSlider() const {
    return {0, kind == Angle ? 90.0 : 0.5};
}

std::span<const Model> allModels() {
    return kModels;
}

QString modelName(Model model) {
    constexpr std::array kNames{"ellipsoid", "core_shell_ellipsoid", "triaxial_ellipsoid"};
    return QString(kNames.at(static_cast<std::size_t>(model.shape))) + (model.hardSphere ? "@hardsphere" : "");
}

QString shapeLabel(Shape shape) {
    constexpr std::array kLabels{"Ellipsoid", "Core-shell ellipsoid", "Triaxial ellipsoid"};
    return kLabels.at(static_cast<std::size_t>(shape));
}

Model parseModel(const QString& name) {
    QStringList names;
    for (const Model model : kModels) names << modelName(model);
    return kModels.at(indexOfName("model", name, names));
}

std::span<const ParameterInfo> parameterTable(Model model) {
    static const std::vector<Table> tables = [] {
        std::vector<Table> all;
        std::ranges::transform(kModels, std::back_inserter(all), buildTable);
        return all;
    }();
    return tables.at(std::ranges::find(kModels, model) - kModels.begin());
}

}  // namespace farfield
