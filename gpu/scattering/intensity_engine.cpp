#include "gpu/scattering/intensity_engine.h"

#include <algorithm>

#include "core/large_memory.h"
#include "core/parallel_ranges.h"
#include "gpu/scattering/curve_sum.h"
#include "gpu/scattering/oriented_sum.h"

namespace farfield {
namespace {

/// Past this, a phase has too few digits left.
constexpr double kLargestPhase = 1e7;
constexpr double kLargestRadius = 1e12;
/// From Å and 1e-6/Å² to 1/cm.
constexpr double kUnits = 1e-4;
/// A quicker map is computed again, since the memory for a copy would cost as much.
constexpr double kSecondsWorthKeeping = 0.005;
constexpr std::size_t kMostValuesKept = 10'000'000;
/// Placing one node of a point's resolution, and adding it up.
constexpr double kSecondsPerNode = 3e-9;
constexpr std::size_t kValuesAtOnce = 1 << 14;

Range reachOf(const QGrid& grid) {
    const auto nearest = [](Range range) { return std::clamp(0.0, range.low, range.high); };
    const auto farthest = [](Range range) { return std::max(-range.low, range.high); };
    return {std::hypot(nearest(grid.qx), nearest(grid.qy)), std::hypot(farthest(grid.qx), farthest(grid.qy))};
}

const QGrid& pointsOf(const QGrid& grid) {
    return grid;
}

template <class Points>
const Points& pointsOf(const std::shared_ptr<const Points>& points) {
    return *points;
}

}  // namespace

struct IntensityEngine::Job {
    Launcher& launcher;
    const ScatteringRequest& request;
    const SizeAverage& sizes;
    Range reach;
    StructureFactor structure;
    double factor;
    double background;
    std::span<double> intensity;

    double structureAt(double qx, double qy) const {
        return structure.isActive() ? structure.at(std::sqrt(qx * qx + qy * qy)) : 1;
    }

    QBandwidth bandwidth() const {
        return [this, whole = sizes.resolve({0, reach.high})](double q) {
            Resolution resolution = whole;
            resolution.q.low = q;
            return std::min(sizes.qBandwidth(resolution), 2 * sizes.typicalLargestRadius()) + structure.bandwidth(q);
        };
    }
};

IntensityEngine::IntensityEngine(std::shared_ptr<Device> device, Fidelity fidelity, MapMethod method)
    : m_device(std::move(device)), m_fidelity(fidelity), m_method(method) {}

void IntensityEngine::useSizes(SizeAverage sizes) {
    if (m_sizes == sizes) return;
    m_meanVolume = sizes.meanVolume();
    m_sizes = std::move(sizes);
    m_factors.forgetSizes();
    m_curve = {};
    m_map.reset();
}

const OrientationAverage& IntensityEngine::useOrientations(OrientationAverage orientations) {
    if (m_orientations != orientations) {
        m_factors.forgetOrientations();
        m_map.reset();
    }
    return m_orientations.emplace(std::move(orientations));
}

void IntensityEngine::evaluate(const ScatteringRequest& request, std::span<double> intensity, const JobControl& control,
                               const std::function<void()>& onSlow) {
    const Particle& particle = request.particle;
    const Range reach = std::visit([](const auto& points) { return reachOf(pointsOf(points)); }, request.sampling);
    useSizes(SizeAverage(particle, reach.high, m_fidelity));
    const SizeAverage& sizes = m_sizes.value();
    if (!(sizes.radii().high <= kLargestRadius && sizes.radii().high * reach.high <= kLargestPhase)) {
        throw InputError(QString("A radius can be at most %1 Å, and q times it at most %2. Here they reach %3 and %4.")
                             .arg(kLargestRadius)
                             .arg(kLargestPhase)
                             .arg(sizes.radii().high, 0, 'g', 3)
                             .arg(sizes.radii().high * reach.high, 0, 'g', 3));
    }

    const double background = particle.at("background").value;
    const double fraction = particle.model().hardSphere ? particle.at("volfraction").value : 1;
    const double strength = particle.at("scale").value * fraction * std::pow(SizeAverage::commonContrast(particle), 2);
    if (strength == 0 || m_meanVolume == 0) {
        std::ranges::fill(intensity, background);
        return;
    }
    Launcher launcher(*m_device, control, onSlow);
    const Job job{
        launcher,   request,  sizes, reach, StructureFactor(particle, sizes), kUnits * strength / m_meanVolume,
        background, intensity};
    if (!std::isfinite(job.factor * std::pow(m_meanVolume, 2)))
        throw InputError("The intensity is too large for a number.");
    std::visit([&](const auto& points) { evaluate(job, pointsOf(points)); }, request.sampling);
}

std::vector<double> IntensityEngine::curveAt(const Job& job, std::vector<double> q) {
    if (m_curve.q != q) {
        std::vector<double> squares = averageOverDirections(job.launcher, job.sizes, q, 2);
        m_curve = {std::move(q), std::move(squares), {}};
    }
    if (job.structure.usesBeta() && m_curve.amplitudes.empty()) {
        m_curve.amplitudes = averageOverDirections(job.launcher, job.sizes, m_curve.q, 1);
    }
    std::vector<double> values = m_curve.squares;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double coherent = job.structure.usesBeta() ? std::pow(m_curve.amplitudes[i], 2) : values[i];
        values[i] = std::max(values[i] + coherent * (job.structure.at(m_curve.q[i]) - 1), 0.0);
    }
    return values;
}

void IntensityEngine::evaluate(const Job& job, const CurvePoints& points) {
    for (std::size_t first = 0; first < points.q.size();) {
        SmearingNodes nodes = smearingNodes(points, first, job.bandwidth());
        // The first points stand for all, so that too many of them are refused at once.
        if (first == 0)
            job.launcher.expect(10 * kSecondsPerNode * nodes.qx.size() / nodes.ends.size() * points.q.size());
        nodes.combine(curveAt(job, std::move(nodes.qx)), &job.intensity[first]);
        first += nodes.ends.size();
    }
    for (double& value : job.intensity) value = job.factor * value + job.background;
}

std::span<const double> IntensityEngine::mapFor(const Job& job, std::size_t count, bool smeared,
                                                const std::function<void(OrientedSum&, std::span<double>)>& compute) {
    if (job.structure.usesBeta()) {
        throw InputError("The beta approximation is for curves only. Set structure_factor_mode=0 for a map.");
    }
    const OrientationAverage& orientations = useOrientations({job.request.particle, job.sizes, job.reach.high});
    // In coarse steps, so that scale and background mostly just rescale the last map. S(q) stays below 16.
    const double slack = job.background > 0 ? std::pow(16, std::floor(std::log2(job.background / job.factor) / 4)) /
                                                  (job.structure.isActive() ? 16 : 1)
                                            : 0;
    Map map{job.request.sampling, orientations.azimuth(), slack, smeared ? job.structure : StructureFactor()};
    const auto keyOf = [](const Map& of) { return std::tie(of.sampling, of.azimuth, of.slack, of.structure); };
    if (m_map && keyOf(*m_map) == keyOf(map)) return {static_cast<const double*>(m_map->values.get()), count};

    m_map.reset();
    const bool onGrids = !job.sizes.isContinuous() && !orientations.isContinuous();
    const double tolerance = onGrids ? 5e-7 : 1e-5, promise = onGrids ? 1e-6 : 1e-4;
    const OrientedSum::Demand demand{smeared ? 3e-5 : tolerance, promise, !smeared && m_fidelity == Fidelity::Full,
                                     slack};
    OrientedSum sum(job.launcher, m_factors, job.sizes, orientations, demand, m_method);
    const std::span<double> values = job.intensity.first(count);
    compute(sum, values);
    if (job.launcher.expectedSeconds() > kSecondsWorthKeeping && count <= kMostValuesKept) {
        map.values = allocateLarge(values.size_bytes());
        std::ranges::copy(values, static_cast<double*>(map.values.get()));
        m_map = std::move(map);
    }
    return values;
}

void IntensityEngine::evaluate(const Job& job, const DetectorPoints& points) {
    const bool smeared = isSmeared(points);
    const auto values = mapFor(job, points.qx.size(), smeared, [&](OrientedSum& sum, std::span<double> sums) {
        if (!smeared) return sum.evaluate({points.qx, points.qy, false, job.reach}, sums);
        const DetectorSmearing smearing(points, job.bandwidth(), m_fidelity == Fidelity::Full ? 3e-4 : 0.1);
        job.launcher.expect(smearing.nodeCount() * kSecondsPerNode);
        const double nodesEach = smearing.nodeCount() / static_cast<double>(sums.size());
        const OrientedSum::Plan plan = sum.prepare({points.qx, points.qy, false, job.reach, nodesEach});
        // Few enough for the processor's cache, unless the tables may be too large to be kept from part to part.
        const std::size_t nodesAtOnce = plan.tableCost < 0.1 ? 1 << 17 : 1 << 22;
        for (std::size_t first = 0; first < sums.size();) {
            SmearingNodes& nodes = m_nodes;
            std::vector<double>& atNodes = m_atNodes;
            smearing.fill(nodes, first, nodesAtOnce);
            atNodes.resize(nodes.qx.size());
            sum.evaluate(plan, {nodes.qx, nodes.qy, false, job.reach}, atNodes);
            parallelRanges(job.structure.isActive() ? atNodes.size() : 0, kValuesAtOnce,
                           [&](std::size_t begin, std::size_t end) {
                               for (std::size_t i = begin; i < end; ++i)
                                   atNodes[i] *= job.structureAt(nodes.qx[i], nodes.qy[i]);
                           });
            nodes.combine(atNodes, &sums[first]);
            first += nodes.ends.size();
        }
    });
    parallelRanges(values.size(), kValuesAtOnce, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const double structure = smeared ? 1 : job.structureAt(points.qx[i], points.qy[i]);
            job.intensity[i] = job.factor * structure * values[i] + job.background;
        }
    });
}

void IntensityEngine::evaluate(const Job& job, const QGrid& grid) {
    // I(q) = I(-q), so of a centred grid only the first half is computed.
    const bool centred = grid.qx.low == -grid.qx.high && grid.qy.low == -grid.qy.high;
    std::vector<double> qx(grid.columns), qy(centred ? (grid.rows + 1) / 2 : grid.rows);
    for (std::size_t column = 0; column < qx.size(); ++column) qx[column] = grid.qxAt(column);
    for (std::size_t row = 0; row < qy.size(); ++row) qy[row] = grid.qyAt(row);
    const PointSet points{qx, qy, true, job.reach};
    const auto values = mapFor(job, points.size(), false,
                               [&](OrientedSum& sum, std::span<double> sums) { sum.evaluate(points, sums); });

    const std::size_t mirrored = job.intensity.size() - values.size();
    parallelRanges(values.size(), kValuesAtOnce, [&](std::size_t begin, std::size_t end) {
        const double factor = job.factor, background = job.background;
        double* const intensity = job.intensity.data();
        if (job.structure.isActive()) {
            for (std::size_t i = begin; i < end; ++i) {
                intensity[i] = factor * job.structureAt(points.qxAt(i), points.qyAt(i)) * values[i] + background;
            }
        } else {
            for (std::size_t i = begin; i < end; ++i) intensity[i] = factor * values[i] + background;
        }
        if (begin >= mirrored) return;
        std::copy(intensity + begin, intensity + std::min(end, mirrored), job.intensity.rbegin() + begin);
    });
}

}  // namespace farfield
