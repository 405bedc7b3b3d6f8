#include "gpu/scattering/size_sum.h"

#include <algorithm>
#include <cmath>

namespace farfield {
namespace {

constexpr double kSpreadWork = 200;
constexpr double kSphereWork = 60;
constexpr double kListSecondsPerSize = 3e-8;
constexpr double kMostSphereEntries = 16e6;
constexpr int kMixtureEntriesAtOnce = 1 << 20;

}  // namespace

DeviceSizes::DeviceSizes(const Launcher& launcher, const SizeAverage& sizes, const Resolution& resolution, int power) {
    SizeList list = sizes.list(resolution, power);
    const bool fades = std::isfinite(resolution.fade.phase);
    terms = {list.count,
             list.stride,
             sizes.layers(),
             power,
             fades ? resolution.fade.phase : 0,
             fades ? 1 / resolution.fade.halfWidth : 0};
    fields = launcher.upload("sizes", std::move(list.fields));
}

double DeviceSizes::termWork(const SizeAverage& sizes, const Resolution& resolution) {
    const double fading = std::isfinite(resolution.fade.phase) ? 22 : 0;
    return sizes.layers() == 1 ? 32 + fading : 66 + 4 * fading;
}

double DeviceSizes::cost(const SizeAverage& sizes, const Resolution& resolution) {
    return 1e-4 + sizes.count(resolution) * kListSecondsPerSize;
}

double interpolationStep(double bandwidth, double tolerance) {
    // The error of Lagrange's formula in the middle of its stencil.
    return 2 * std::asin(std::pow(tolerance / 0.2, 1.0 / int(TAPS))) / bandwidth;
}

EvenNodes nodesCovering(Range range, double step) {
    const double intervals = std::min(std::floor((range.high - range.low) / step), 1e9);
    return {range.low, step, (static_cast<int>(intervals) + TAPS + 3) / 4 * 4};
}

std::pair<EvenNodes, Resolution> tableNodes(const SizeAverage& sizes, Range q, double tolerance, int power) {
    const auto stepFor = [&](const Resolution& resolution) {
        return std::min(interpolationStep(sizes.qBandwidth(resolution), tolerance), q.high / (2 * int(TAPS)));
    };
    const double widest = stepFor(sizes.resolve(q, power));
    const double overlap = int(TAPS) / 2.0 * widest;
    const Resolution resolution = sizes.resolve({std::max(q.low - overlap, 0.0), q.high + overlap}, power);
    return {nodesCovering(q, std::min(widest, stepFor(resolution))), resolution};
}

std::vector<double> magnitudesOf(const EvenNodes& nodes) {
    std::vector<double> magnitudes(nodes.count);
    for (int i = 0; i < nodes.count; ++i) magnitudes[i] = std::abs(nodes.start + (i - TAPS_BELOW) * nodes.step);
    return magnitudes;
}

EvenNodes SizeSum::radiiFor(const Job& job) {
    const Range radii = job.sizes.radii();
    const double bandwidth = std::max(job.resolution.inSize.above(radii.low), 1 / radii.high);
    // Stencils reach below the smallest radius, where fringes may not have faded yet.
    const double step = interpolationStep(bandwidth, job.tolerance);
    const double lowest = std::max(radii.low - int(TAPS) / 2.0 * step, 0.0);
    return nodesCovering(radii, std::min(step, interpolationStep(job.resolution.inSize.above(lowest), job.tolerance)));
}

double SizeSum::directCost(const Launcher& launcher, const Job& job) {
    const double terms = job.directionsPerRow * job.sizes.count(job.resolution);
    return launcher.cost(job.rows * (job.columns + 8), terms * DeviceSizes::termWork(job.sizes, job.resolution));
}

double SizeSum::mixtureCost(const Launcher& launcher, const Job& job) {
    const double radii = radiiFor(job).count;
    if (job.sizes.layers() > 1 || radii * job.columns > kMostSphereEntries) return HUGE_VAL;
    const double terms = job.directionsPerRow * job.sizes.count(job.resolution);
    const double band = job.directionsPerRow > 1 ? radii : std::min(radii / 2, terms * 2 * int(TAPS));
    return launcher.cost(radii * job.columns, kSphereWork) + launcher.cost(job.rows, terms * kSpreadWork + 4 * radii) +
           launcher.productCost(job.rows, job.columns, band);
}

double SizeSum::cost(const Launcher& launcher, const Job& job) {
    constexpr double kSecondsPerDirection = 3e-8;
    return std::min(directCost(launcher, job), mixtureCost(launcher, job)) +
           DeviceSizes::cost(job.sizes, job.resolution) + job.rows * job.directionsPerRow * kSecondsPerDirection;
}

SizeSum::SizeSum(Launcher& launcher, const Job& job, std::vector<double> q)
    : m_launcher(launcher),
      m_job(job),
      m_sizes(launcher, job.sizes, job.resolution, job.power),
      m_q(launcher.upload("q nodes", std::move(q))) {
    if (directCost(launcher, job) <= mixtureCost(launcher, job)) return;
    m_radii = radiiFor(job);
    const auto columns = static_cast<int>(job.columns);
    m_spheres = launcher.allocate("spheres", std::size_t(m_radii.count) * columns);
    launcher.launch({kSumProgram, "tabulateSphere"}, m_radii.count, columns,
                    {m_q, columns, m_radii, m_sizes.terms, m_spheres});
    launcher.launched(launcher.cost(m_radii.count * job.columns, kSphereWork));
}

BufferPtr SizeSum::along(std::vector<double> directions) {
    const auto perRow = static_cast<int>(m_job.directionsPerRow);
    const NodeLayout layout{static_cast<int>(m_job.columns),
                            static_cast<int>(directions.size() / DIRECTION_FIELDS / perRow), perRow};
    BufferPtr sums = m_launcher.allocate("size averages", std::size_t(layout.rows) * layout.columns);
    if (m_spheres) {
        sumMixtures(layout, directions, sums);
    } else {
        sumDirectly(layout, m_launcher.upload("directions", std::move(directions)), sums);
    }
    return sums;
}

void SizeSum::sumDirectly(const NodeLayout& layout, const BufferPtr& directions, const BufferPtr& sums) {
    const std::int64_t terms = std::int64_t(layout.directionsPerRow) * m_sizes.terms.count;
    const double work = terms * DeviceSizes::termWork(m_job.sizes, m_job.resolution);
    const double seconds = m_launcher.cost(double(layout.rows) * layout.columns, work);
    m_launcher.inSlices(terms, seconds / terms, [&](std::int64_t begin, std::int64_t end) {
        m_launcher.launch({kSumProgram, "sumAtNodes"}, layout.rows, layout.columns,
                          {m_q, layout, directions, m_sizes.fields, m_sizes.terms, begin, end, sums});
    });
}

void SizeSum::sumMixtures(const NodeLayout& layout, const std::vector<double>& directions, const BufferPtr& sums) {
    Device& device = m_launcher.device();
    const double workPerDirection = m_sizes.terms.count * kSpreadWork;
    // Enough rows for the device, and few enough for a cache and for one slice.
    const double cached = std::min(double(kMixtureEntriesAtOnce) / m_radii.count, 1e9 / workPerDirection);
    const double busy = std::min(8 * m_launcher.parallelism(), 32.0 * kMixtureEntriesAtOnce / m_radii.count);
    const int rowsAtOnce = static_cast<int>(std::clamp<double>(std::max(cached, busy), 1, layout.rows));
    const BufferPtr mixtures = m_launcher.allocate("mixtures", std::size_t(rowsAtOnce) * m_radii.count);
    const BufferPtr bands = m_launcher.allocate("bands", rowsAtOnce);
    const std::size_t fieldsPerRow = std::size_t(layout.directionsPerRow) * DIRECTION_FIELDS;

    for (int first = 0; first < layout.rows; first += rowsAtOnce) {
        const NodeLayout part{layout.columns, std::min(rowsAtOnce, layout.rows - first), layout.directionsPerRow};
        const BufferPtr partDirections =
            device.input("directions", std::span(directions).subspan(first * fieldsPerRow, part.rows * fieldsPerRow));
        const double seconds = m_launcher.cost(part.rows, workPerDirection * part.directionsPerRow);
        m_launcher.inSlices(part.directionsPerRow, seconds / part.directionsPerRow, [&](int begin, int end) {
            m_launcher.launch(
                {kTableProgram, "spreadOverRadii"}, part.rows, 1,
                {part, partDirections, m_sizes.fields, m_sizes.terms, m_radii, begin, end, mixtures, bands});
        });
        m_launcher.multiply({part.rows,
                             part.columns,
                             m_radii.count,
                             0,
                             {0, m_radii.count, 1},
                             {0, part.columns, 1},
                             {first * part.columns, part.columns, 1}},
                            mixtures, m_spheres, sums, bands);
    }
}

}  // namespace farfield
