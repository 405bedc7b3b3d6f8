#include "core/scattering/particle.h"

#include <QStringList>
#include <QtMath>
#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/scattering/nearest_name.h"

namespace farfield {
namespace {

void requireWithin(const QString& name, double value, Range range) {
    if (!std::isfinite(value)) throw InputError(QString("%1 must be a finite number.").arg(name));
    if (range.contains(value)) return;
    const QString wanted = std::isinf(range.high) ? QString("at least %1").arg(range.low)
                                                  : QString("between %1 and %2").arg(range.low).arg(range.high);
    throw InputError(QString("%1 must be %2, not %3.").arg(name, wanted).arg(value));
}

void validateArray(const ParameterInfo& info, const Dispersity& dispersity) {
    const QString values = info.name + "_pd_values";
    const QString weights = info.name + "_pd_weights";
    if (dispersity.values.empty() || dispersity.values.size() != dispersity.weights.size()) {
        throw InputError(QString("An array distribution needs %1 and %2 of the same length.").arg(values, weights));
    }
    requireWithin("The length of " + values, dispersity.values.size(), {1, kMostDispersityPoints});
    for (const double value : dispersity.values) requireWithin(values, value, info.limits);
    for (const double weight : dispersity.weights) requireWithin(weights, weight, {0, HUGE_VAL});
    if (std::ranges::max(dispersity.weights) == 0) throw InputError(QString("%1 are all zero.").arg(weights));
}

void validateDispersity(const ParameterInfo& info, const Dispersity& dispersity) {
    if (const auto types = distributionsFor(info); std::ranges::find(types, dispersity.type) == types.end()) {
        throw InputError(QString("%1 cannot have a %2 distribution, which is for sizes.")
                             .arg(info.name, distributionName(dispersity.type)));
    }
    if (dispersity.type == Distribution::Array) return validateArray(info, dispersity);
    requireWithin(info.name + "_pd", dispersity.width, info.widthLimits());
    if (dispersity.points) requireWithin(info.name + "_pd_n", *dispersity.points, {0, kMostDispersityPoints});
    if (dispersity.sigmas) requireWithin(info.name + "_pd_nsigma", *dispersity.sigmas, {0, 1000});
}

}  // namespace

Particle::Particle(Model model) : m_model(model) {
    for (const ParameterInfo& info : table()) m_parameters.push_back({info.defaultValue});
}

std::optional<std::size_t> Particle::find(QStringView name) const {
    const auto rows = table();
    const auto found = std::ranges::find_if(rows, [&](const ParameterInfo& info) { return info.name == name; });
    if (found == rows.end()) return std::nullopt;
    return found - rows.begin();
}

std::size_t Particle::rowOf(const QString& name) const {
    if (const auto row = find(name)) return *row;
    QStringList names;
    for (const ParameterInfo& info : table()) names << info.name;
    return indexOfName("parameter", name, names);
}

Parameter& Particle::at(const QString& name) {
    return m_parameters[rowOf(name)];
}

const Parameter& Particle::at(const QString& name) const {
    return m_parameters[rowOf(name)];
}

Particle Particle::withModel(Model model) const {
    Particle other(model);
    for (std::size_t row = 0; row < m_parameters.size(); ++row) {
        if (const auto same = other.find(table()[row].name)) other[*same] = m_parameters[row];
    }
    if (model.shape != Shape::Triaxial) other.angles = angles;
    return other;
}

void Particle::validate() const {
    for (std::size_t row = 0; row < m_parameters.size(); ++row) {
        const ParameterInfo& info = table()[row];
        const Parameter& parameter = m_parameters[row];
        requireWithin(info.name, parameter.value, info.limits);
        if (info.kind == ParameterKind::Choice && parameter.value != std::floor(parameter.value)) {
            throw InputError(QString("%1 must be a whole number, not %2.").arg(info.name).arg(parameter.value));
        }
        if (info.dispersible()) validateDispersity(info, parameter.dispersity);
    }
    if (angles == AngleConvention::Laboratory && m_model.shape == Shape::Triaxial) {
        throw InputError("angles=lab gives one axis only, so it cannot orient a triaxial ellipsoid.");
    }
}

std::vector<Distribution> distributionsFor(const ParameterInfo& info) {
    using enum Distribution;
    if (info.kind == ParameterKind::Size) return {Gaussian, Uniform, Rectangle, Boltzmann, Lognormal, Schulz, Array};
    if (info.kind == ParameterKind::Angle) return {Gaussian, Uniform, Rectangle, Boltzmann, Array};
    return {};
}

QString distributionName(Distribution type) {
    constexpr std::array kNames{"gaussian", "uniform", "rectangle", "boltzmann", "lognormal", "schulz", "array"};
    return kNames.at(static_cast<std::size_t>(type));
}

std::vector<Turn> turnsOf(const Particle& particle) {
    const double theta = particle.at("theta").value;
    const double phi = particle.at("phi").value;
    if (particle.angles == AngleConvention::Laboratory) return {{1, 90 - phi, 1, -1}, {0, -theta, 0, -1}};
    if (particle.model().shape != Shape::Triaxial) return {{2, phi}, {1, theta}, {0, 0, 1}, {1, 0, 0}};
    return {{2, phi}, {1, theta}, {2, particle.at("psi").value}, {0, 0, 1}, {1, 0, 0}, {2, 0, 2}};
}

void turnAxes(Axes& axes, int axis, double cosine, double sine) {
    Vector3& first = axes[(axis + 1) % 3];
    Vector3& second = axes[(axis + 2) % 3];
    for (std::size_t i = 0; i < 3; ++i) {
        const double turned = cosine * first[i] + sine * second[i];
        second[i] = cosine * second[i] - sine * first[i];
        first[i] = turned;
    }
}

Axes particleAxes(const Particle& particle, const Vector3& jitter) {
    Axes axes = kLaboratoryAxes;
    for (const Turn& turn : turnsOf(particle)) {
        const double offset = turn.jitter < 0 ? 0 : turn.jitterSign * jitter.at(turn.jitter);
        const double angle = qDegreesToRadians(turn.degrees + offset);
        turnAxes(axes, turn.axis, std::cos(angle), std::sin(angle));
    }
    return axes;
}

Vector3 coreSemiAxes(std::span<const double> coreShellSizes) {
    const double radius = coreShellSizes[0];
    return {radius, radius, radius * coreShellSizes[1]};
}

Vector3 outerSemiAxes(Shape shape, std::span<const double> sizes) {
    if (shape == Shape::Ellipsoid) return {sizes[1], sizes[1], sizes[0]};
    if (shape == Shape::Triaxial) return {sizes[0], sizes[1], sizes[2]};
    const Vector3 core = coreSemiAxes(sizes);
    return {core[0] + sizes[2], core[1] + sizes[2], core[2] + sizes[2] * sizes[3]};
}

std::vector<Layer> layersOf(const Particle& particle) {
    std::vector<double> sizes;
    std::vector<double> densities;
    for (std::size_t row = 0; row < particle.table().size(); ++row) {
        const ParameterKind kind = particle.table()[row].kind;
        if (kind == ParameterKind::Size) sizes.push_back(particle[row].value);
        if (kind == ParameterKind::Sld) densities.push_back(particle[row].value);
    }
    const Shape shape = particle.model().shape;
    std::vector<Layer> layers;
    if (shape == Shape::CoreShell) layers.push_back({coreSemiAxes(sizes), densities[0] - densities[1]});
    layers.push_back({outerSemiAxes(shape, sizes), densities[layers.size()] - densities.back()});
    return layers;
}

}  // namespace farfield
