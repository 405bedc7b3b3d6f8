#include "core/scattering/integration/size_average.h"

#include <algorithm>

namespace farfield {
namespace {

/// Without fringes, what is left are power laws, and they change no faster than this per e-fold.
constexpr double kPowerLawBandwidth = 24;
constexpr Fade kRoughFade{30, 14};
/// A fade of half-width h adds this over h to the frequency of a fringe, relatively.
constexpr double kFadeBroadening = 17;

int powerInSquaredVolume(Shape shape, std::size_t index) {
    if (shape == Shape::CoreShell) return index % 2 == 0 ? 6 : 2;
    return shape == Shape::Ellipsoid && index == 1 ? 4 : 2;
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

    std::vector<Spread> spreads;
    Sizes largest{};
    for (std::size_t row = 0; row < particle.table().size(); ++row) {
        if (particle.table()[row].kind != ParameterKind::Size) continue;
        const Spread spread(particle, row);
        spreads.push_back(fidelity == Fidelity::Rough ? spread.withoutGrid() : spread);
        m_continuousSizes += spreads.back().isContinuous() ? 1 : 0;
        largest.at(spreads.size() - 1) = spread.isContinuous() ? spread.support(1e-5).high : spread.centre();
    }
    const double fringes = qMax * std::ranges::max(outerSemiAxes(m_shape, largest));
    m_manyFringes = fringes > (fidelity == Fidelity::Rough ? 20 : 70);
    // Each distribution damps the errors of the others.
    m_tolerance = quadratureTolerance(fidelity) * std::array{1, 1, 1, 3, 8}.at(m_continuousSizes);
    for (const Spread& spread : spreads) {
        const int power = powerInSquaredVolume(m_shape, m_sizes.size());
        m_sizes.push_back({{spread, {m_tolerance, power, std::nullopt, m_manyFringes}}, power});
    }
    measureRanges();
    findDampings();
}

void SizeAverage::measureRanges() {
    std::vector<Range> ranges;
    Sizes large{};
    for (const Size& size : m_sizes) {
        const Spread& spread = size.quadrature.spread();
        Range range = size.quadrature.range();
        large.at(ranges.size()) = spread.isContinuous() ? spread.support(0.03, size.power).high : range.high;
        if (layers() == 2 && spread.isContinuous()) {
            // A polar radius is a length times a ratio, and the two are not both extreme at once.
            const Spread& partner = m_sizes[ranges.size() ^ 1].quadrature.spread();
            const double share = 1 / (1 + (partner.isSmooth() ? std::pow(partner.width() / spread.width(), 2) : 0));
            range.high = spread.support(std::pow(m_tolerance / 10, std::max(share, 0.5)), size.power).high;
        }
        ranges.push_back(range);
    }
    m_ranges = {m_shape, ranges};
    m_typicalLargest = std::ranges::max(outerSemiAxes(m_shape, large));

    for (std::size_t i = 0; i < m_sizes.size(); ++i) {
        Sizes with = large, without = large;
        with[i] = 1;
        without[i] = 0;
        const Vector3 longer = outerSemiAxes(m_shape, with), shorter = outerSemiAxes(m_shape, without);
        m_sizes[i].lever = std::max({longer[0] - shorter[0], longer[1] - shorter[1], longer[2] - shorter[2]});
    }
}

/// Scaling a set of lengths together scales every phase, but for the part that the other lengths make.
void SizeAverage::findDampings() {
    for (unsigned set = 1; set < 1U << m_sizes.size(); ++set) {
        Sizes rest{};
        double squares = 0;
        for (std::size_t i = 0; i < m_sizes.size(); ++i) {
            const Quadrature& quadrature = m_sizes[i].quadrature;
            if ((set >> i & 1) == 0) {
                rest[i] = quadrature.range().high;
            } else {
                const bool damps = quadrature.spread().isSmooth() && !isRatio(i);
                squares += damps ? std::pow(dampedFrom(quadrature.spread()), 2) : HUGE_VAL;
            }
        }
        if (std::isfinite(squares)) {
            m_dampings.push_back({std::sqrt(squares), std::ranges::max(outerSemiAxes(m_shape, rest))});
        }
    }
}

bool SizeAverage::isDispersed() const {
    return std::ranges::any_of(
        m_sizes, [](const Size& size) { return size.quadrature.range().high > size.quadrature.range().low; });
}

double SizeAverage::commonContrast(const Particle& particle) {
    const std::vector<Layer> solids = layersOf(particle);
    return solids.size() == 1 ? solids[0].contrast : 1;
}

double SizeAverage::typicalThinnestRadius() const {
    Sizes typical{};
    for (std::size_t i = 0; i < m_sizes.size(); ++i) {
        const Quadrature& quadrature = m_sizes[i].quadrature;
        typical[i] = quadrature.spread().isContinuous() ? quadrature.spread().centre() : quadrature.range().high / 2;
    }
    return std::ranges::min(outerSemiAxes(m_shape, typical));
}

int SizeAverage::polarAxis() const {
    return std::ranges::min(std::array{2, 1, 0}, {}, [&](int axis) { return m_ranges.across.at(axis).difference; });
}

double SizeAverage::dynamicRange(double q) const {
    const double ratio = std::ranges::max(m_ranges.across, {}, &SemiAxisRanges::Anisotropy::ratio).ratio;
    return std::pow(std::clamp(q * radii().high, 1.0, ratio), 4);
}

double SizeAverage::interpolationTolerance() const {
    if (m_fidelity == Fidelity::Rough) return 1e-5;
    double narrowest = HUGE_VAL;
    for (const Size& size : m_sizes) {
        const Range range = size.quadrature.range();
        if (range.high > range.low) narrowest = std::min(narrowest, 1 - range.low / range.high);
    }
    const double depth = std::isinf(narrowest) ? 1e-5 : narrowest * narrowest;
    return std::max((isContinuous() ? 1e-6 : 2e-8) * depth, 1e-15);
}

double SizeAverage::directionTolerance() const {
    return m_fidelity == Fidelity::Rough ? 1e-3 : isContinuous() ? 1e-6 : 1e-11;
}

Resolution SizeAverage::resolve(Range q, int power) const {
    Resolution resolution{q, {}, {2 * q.high}};
    Fade fade = m_fidelity == Fidelity::Rough ? kRoughFade : Fade();
    double damped = HUGE_VAL;
    for (const auto& [damping, rest] : m_dampings) {
        damped = std::min(damped, damping + 2 * q.high * rest);
        const double phase = 1.1 * std::hypot(damping, 56) + 2 * q.high * rest;
        if (phase < fade.phase) fade = {phase, std::max(45.0, 3.85 * std::sqrt(phase))};
    }
    const double lowestPhase = q.low * std::min(power * radii().low, m_ranges.thinnestShell);
    resolution.averagedPerLogarithm = lowestPhase > damped ? kPowerLawBandwidth : 1.1 * damped + 5;
    if (std::isinf(fade.phase)) return resolution;

    const double broadening = m_fidelity == Fidelity::Rough ? 1 : 1 + kFadeBroadening / fade.halfWidth;
    const double fastest = fade.phase * broadening + fade.halfWidth / 2;
    // Fading makes each term dearer, a coated particle's most of all.
    const double worthwhile = fastest * (layers() == 2 ? 2.5 : 1.5) * (m_continuousSizes > 2 ? 1.3 : 1);
    if (2 * q.high * (layers() == 2 ? m_typicalLargest : radii().high) < worthwhile) return resolution;
    const double perLogarithm = lowestPhase > fade.phase + fade.halfWidth ? kPowerLawBandwidth : fastest;
    return {q, fade, {2 * q.high * broadening, perLogarithm}, std::min(resolution.averagedPerLogarithm, perLogarithm)};
}

double SizeAverage::qBandwidth(const Resolution& resolution) const {
    return Bandwidth{2 * radii().high, resolution.averagedPerLogarithm}.above(resolution.q.low);
}

double SizeAverage::turnBandwidth(const Resolution& resolution, int axis) const {
    const auto [difference, ratio] = m_ranges.across.at(axis);
    if (difference == 0) return 0;
    // A thin shell's own fringes can turn as fast as either surface's, however round both are.
    const double logarithmicSlope = layers() == 2 ? ratio / 2 : (ratio - 1 / ratio) / 2;
    return std::min(2 * resolution.q.high * difference, resolution.averagedPerLogarithm * logarithmicSlope);
}

double SizeAverage::turnBandwidth(const Resolution& resolution) const {
    return std::max({turnBandwidth(resolution, 0), turnBandwidth(resolution, 1), turnBandwidth(resolution, 2)});
}

Bandwidth SizeAverage::bandwidthOf(std::size_t size, const Resolution& resolution) const {
    // A ratio sees the form factor after the lengths have been averaged, when its fastest fringes are faint.
    const double perLogarithm = isRatio(size) ? 0.75 * resolution.averagedPerLogarithm : resolution.inSize.perLogarithm;
    return {resolution.inSize.perUnit * m_sizes[size].lever, perLogarithm};
}

bool SizeAverage::operator==(const SizeAverage& other) const {
    const auto spreadOf = [](const Size& size) -> const Spread& { return size.quadrature.spread(); };
    return m_shape == other.m_shape && m_fidelity == other.m_fidelity && m_manyFringes == other.m_manyFringes &&
           m_contrasts == other.m_contrasts && std::ranges::equal(m_sizes, other.m_sizes, {}, spreadOf, spreadOf);
}

}  // namespace farfield
