#include "core/scattering/integration/size_average.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "core/scattering/integration/kernel_arguments.h"

namespace farfield {
namespace {

constexpr double kMostSizes = 6e6;
/// Kernels read whole vectors.
constexpr int kPadding = 64;
/// Without fringes, what is left are power laws, and they change no faster than this per e-fold.
constexpr double kPowerLawBandwidth = 24;
constexpr Fade kRoughFade{36, 16};

int powerInSquaredVolume(Shape shape, std::size_t index) {
    if (shape == Shape::CoreShell) return index % 2 == 0 ? 6 : 2;
    return shape == Shape::Ellipsoid && index == 1 ? 4 : 2;
}

double volumeOf(const Vector3& semiAxes) {
    return 4 * std::numbers::pi / 3 * semiAxes[0] * semiAxes[1] * semiAxes[2];
}

/// From this many radians per e-fold of size on, a smooth distribution damps a fringe to 1e-5.
double dampedFrom(const Spread& spread) {
    const double sharpness = 1 / (spread.width() * spread.width());
    if (spread.type() == Distribution::Lognormal) return 4.8 * std::sqrt(sharpness);
    if (spread.type() == Distribution::Schulz) return 4.8 * std::sqrt(sharpness + 2) + 6;
    return 4.8 * std::sqrt(sharpness + 6) + 16;
}

}  // namespace

SizeAverage::SizeAverage(const Particle& particle, double qMax, Fidelity fidelity)
    : m_shape(particle.model().shape), m_fidelity(fidelity) {
    const std::vector<Layer> solids = layersOf(particle);
    if (layers() == 2) m_contrasts = {solids[1].contrast, solids[0].contrast};
    m_logarithmic = fidelity == Fidelity::Rough || qMax * std::ranges::max(solids.back().semiAxes) > 10;

    for (std::size_t row = 0; row < particle.table().size(); ++row) {
        if (particle.table()[row].kind != ParameterKind::Size) continue;
        const Spread spread(particle, row);
        const int power = powerInSquaredVolume(m_shape, m_sizes.size());
        const Quadrature::Options options{quadratureTolerance(fidelity), power, std::nullopt, m_logarithmic};
        m_sizes.push_back({{fidelity == Fidelity::Rough ? spread.withoutGrid() : spread, options}, 1, power});
    }

    Sizes bulk{};
    for (std::size_t i = 0; i < m_sizes.size(); ++i) {
        const Quadrature& quadrature = m_sizes[i].quadrature;
        const Spread& spread = quadrature.spread();
        bulk[i] = spread.isContinuous() ? spread.support(1e-3, m_sizes[i].power).high : quadrature.range().high;
    }
    for (std::size_t i = 0; i < m_sizes.size(); ++i) {
        Sizes with = bulk, without = bulk;
        with[i] = 1;
        without[i] = 0;
        const Vector3 longer = outerSemiAxes(m_shape, with), shorter = outerSemiAxes(m_shape, without);
        m_sizes[i].lever = std::max({longer[0] - shorter[0], longer[1] - shorter[1], longer[2] - shorter[2]});
    }
    measureCorners();
    findDampings();
}

/// Semi-axes are linear in each size, so their extremes lie at corners of the sizes' ranges.
void SizeAverage::measureCorners() {
    m_radii = {HUGE_VAL, 0};
    for (unsigned corner = 0; corner < 1U << m_sizes.size(); ++corner) {
        Sizes sizes{};
        for (std::size_t i = 0; i < m_sizes.size(); ++i) {
            const Range range = m_sizes[i].quadrature.range();
            sizes[i] = (corner >> i & 1) != 0 ? range.high : range.low;
        }
        const Vector3 outer = outerSemiAxes(m_shape, sizes);
        const Vector3 core = layers() == 2 ? coreSemiAxes(sizes) : outer;
        if (layers() == 2) m_thinnestShell = std::min({m_thinnestShell, outer[0] - core[0], outer[2] - core[2]});
        for (const Vector3& layer : {outer, core}) {
            for (int axis = 0; axis < 3; ++axis) {
                m_radii = {std::min(m_radii.low, layer[axis]), std::max(m_radii.high, layer[axis])};
                const auto [shorter, longer] = std::minmax(layer[(axis + 1) % 3], layer[(axis + 2) % 3]);
                Anisotropy& across = m_anisotropy.at(axis);
                across.difference = std::max(across.difference, longer - shorter);
                if (longer > shorter) across.ratio = std::max(across.ratio, longer / shorter);
            }
        }
    }
}

/// Scaling a set of lengths together scales every phase, but for the part that the other lengths make.
void SizeAverage::findDampings() {
    for (unsigned set = 1; set < 1U << m_sizes.size(); ++set) {
        Sizes rest{};
        double squares = 0;
        for (std::size_t i = 0; i < m_sizes.size(); ++i) {
            const Quadrature& quadrature = m_sizes[i].quadrature;
            const bool isRatio = m_shape == Shape::CoreShell && i % 2 == 1;
            if ((set >> i & 1) == 0) {
                rest[i] = quadrature.range().high;
            } else {
                squares += quadrature.spread().isSmooth() && !isRatio ? std::pow(dampedFrom(quadrature.spread()), 2)
                                                                      : HUGE_VAL;
            }
        }
        if (std::isfinite(squares)) {
            m_dampings.push_back({std::sqrt(squares), std::ranges::max(outerSemiAxes(m_shape, rest))});
        }
    }
}

bool SizeAverage::isContinuous() const {
    return std::ranges::any_of(m_sizes, [](const Size& size) { return size.quadrature.spread().isContinuous(); });
}

double SizeAverage::commonContrast(const Particle& particle) {
    const std::vector<Layer> solids = layersOf(particle);
    return solids.size() == 1 ? solids[0].contrast : 1;
}

double SizeAverage::interpolationTolerance() const {
    if (m_fidelity == Fidelity::Rough) return 1e-5;
    double narrowest = HUGE_VAL;
    for (const Size& size : m_sizes) {
        const Range range = size.quadrature.range();
        if (range.high > range.low) narrowest = std::min(narrowest, 1 - range.low / range.high);
    }
    const double depth = std::isinf(narrowest) ? 1e-5 : narrowest * narrowest;
    return std::max((isContinuous() ? 2e-7 : 1e-8) * depth, 1e-15);
}

double SizeAverage::directionTolerance() const {
    return m_fidelity == Fidelity::Rough ? 1e-3 : isContinuous() ? 1e-7 : 1e-11;
}

Fade SizeAverage::fadeAt(double q) const {
    if (m_fidelity == Fidelity::Rough) return kRoughFade;
    constexpr double kHalfWidth = 30;
    Fade best;
    for (const auto& [damping, rest] : m_dampings) {
        const double phase = std::hypot(damping, 40) + 10 + 2 * q * rest;
        if (phase < best.phase) best = {phase, kHalfWidth};
    }
    return best;
}

Resolution SizeAverage::resolve(Range q, int power) const {
    Resolution resolution{q, fadeAt(q.high), {2 * q.high}};
    const double lastFringe = resolution.fade.phase + resolution.fade.halfWidth;
    if (2 * q.high * m_radii.high < 1.3 * lastFringe) return {q, {}, resolution.inSize};
    const bool allFaded = q.low * std::min(power * m_radii.low, m_thinnestShell) > lastFringe;
    resolution.inSize.perLogarithm = allFaded ? kPowerLawBandwidth : lastFringe;
    return resolution;
}

double SizeAverage::qBandwidth(const Resolution& resolution) const {
    return Bandwidth{2 * m_radii.high, resolution.inSize.perLogarithm}.above(resolution.q.low);
}

double SizeAverage::turnBandwidth(const Resolution& resolution, int axis, int otherAxis) const {
    const auto [difference, ratio] = m_anisotropy.at(3 - axis - otherAxis);
    if (difference == 0) return 0;
    // A thin shell's own fringes can turn as fast as either surface's, however round both are.
    const double logarithmicSlope = layers() == 2 ? ratio / 2 : (ratio - 1 / ratio) / 2;
    return std::min(resolution.inSize.perUnit * difference, resolution.inSize.perLogarithm * logarithmicSlope);
}

double SizeAverage::turnBandwidth(const Resolution& resolution) const {
    return std::max(
        {turnBandwidth(resolution, 0, 1), turnBandwidth(resolution, 0, 2), turnBandwidth(resolution, 1, 2)});
}

int SizeAverage::polarAxis() const {
    return std::ranges::min({2, 1, 0}, {}, [&](int axis) { return m_anisotropy.at(axis).difference; });
}

double SizeAverage::dynamicRange(double q) const {
    const double ratio = std::ranges::max(m_anisotropy, {}, &Anisotropy::ratio).ratio;
    return std::pow(std::clamp(q * m_radii.high, 1.0, ratio), 4);
}

Bandwidth SizeAverage::bandwidthOf(const Size& size, const Resolution& resolution) const {
    return {resolution.inSize.perUnit * size.lever, resolution.inSize.perLogarithm};
}

double SizeAverage::count(const Resolution& resolution) const {
    double product = 1;
    for (const Size& size : m_sizes) product *= size.quadrature.count(bandwidthOf(size, resolution));
    return product;
}

/// Visits the product of the rules, but for points whose share of every sum is below `negligible`.
void SizeAverage::forEachPoint(const std::vector<Rule>& rules, double negligible,
                               const std::function<void(const Sizes&, double)>& visit) const {
    double total = 1;
    std::vector<std::vector<double>> shares;
    for (std::size_t i = 0; i < rules.size(); ++i) {
        const Rule& rule = rules[i];
        total *= rule.size();
        std::vector<double>& share = shares.emplace_back(rule.size(), 1.0);
        const Spread& spread = m_sizes[i].quadrature.spread();
        if (!spread.isContinuous()) continue;
        for (std::size_t k = 0; k < rule.size(); ++k) {
            const double relative = rule.points[k] / spread.centre();
            share[k] = rule.weights[k] * std::max(std::pow(relative, m_sizes[i].power), std::pow(relative, -2));
        }
    }
    if (total > kMostSizes) {
        throw InputError(QString("These size distributions need %1 points together, and the limit is %2. Use fewer "
                                 "points, narrower distributions or a lower q.")
                             .arg(total, 0, 'g', 2)
                             .arg(kMostSizes));
    }

    Sizes sizes{};
    const auto descend = [&](const auto& self, std::size_t i, double weight, double share) -> void {
        if (i == rules.size()) return visit(sizes, weight);
        for (std::size_t k = 0; k < rules[i].size(); ++k) {
            if (i + 1 == rules.size() && share * shares[i][k] < negligible / total) continue;
            sizes[i] = rules[i].points[k];
            self(self, i + 1, weight * rules[i].weights[k], share * shares[i][k]);
        }
    };
    descend(descend, 0, 1, 1);
}

SizeList SizeAverage::list(const Resolution& resolution, int power) const {
    std::vector<Rule> rules;
    for (const Size& size : m_sizes) rules.push_back(size.quadrature.rule(bandwidthOf(size, resolution)));
    const double negligible = 10 * quadratureTolerance(m_fidelity);

    SizeList list;
    forEachPoint(rules, negligible, [&](const Sizes&, double) { ++list.stride; });
    list.stride += kPadding;
    list.fields.resize(std::size_t(list.stride) * LAYER_FIELDS * layers());
    forEachPoint(rules, negligible, [&](const Sizes& sizes, double weight) {
        for (int layer = 0; layer < layers(); ++layer) {
            const Vector3 semiAxes = layer == 0 ? outerSemiAxes(m_shape, sizes) : coreSemiAxes(sizes);
            double* fields = &list.fields[std::size_t(layer) * LAYER_FIELDS * list.stride + list.count];
            for (std::size_t axis = 0; axis < 3; ++axis) fields[axis * list.stride] = semiAxes[axis] * semiAxes[axis];
            fields[3 * list.stride] =
                (power == 2 ? std::sqrt(weight) : weight) * m_contrasts.at(layer) * volumeOf(semiAxes);
        }
        ++list.count;
    });
    return list;
}

double SizeAverage::meanVolume() const {
    return meanWith(volumeOf, 0);
}

double SizeAverage::mean(const std::function<double(const Vector3&)>& function) const {
    const auto dimensions =
        std::ranges::count_if(m_sizes, [](const Size& size) { return size.quadrature.spread().isContinuous(); });
    return meanWith(function, std::array{0, 300, 120, 30, 12}.at(dimensions));
}

/// With about so many points for each continuous distribution, or as many as a polynomial needs.
double SizeAverage::meanWith(const std::function<double(const Vector3&)>& function, double points) const {
    std::vector<Rule> rules;
    for (const Size& size : m_sizes) {
        const Range range = size.quadrature.range();
        rules.push_back(size.quadrature.rule({points > 0 ? 4 * points / (range.high - range.low) : 0}));
    }
    double sum = 0;
    forEachPoint(rules, 0,
                 [&](const Sizes& sizes, double weight) { sum += weight * function(outerSemiAxes(m_shape, sizes)); });
    return sum;
}

bool SizeAverage::operator==(const SizeAverage& other) const {
    const auto spreadOf = [](const Size& size) -> const Spread& { return size.quadrature.spread(); };
    return m_shape == other.m_shape && m_fidelity == other.m_fidelity && m_logarithmic == other.m_logarithmic &&
           m_contrasts == other.m_contrasts && std::ranges::equal(m_sizes, other.m_sizes, {}, spreadOf, spreadOf);
}

}  // namespace farfield
