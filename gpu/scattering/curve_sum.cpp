#include "gpu/scattering/curve_sum.h"

#include <algorithm>

#include "core/scattering/integration/sphere_rule.h"
#include "gpu/scattering/rings.h"
#include "gpu/scattering/size_sum.h"

namespace farfield {
namespace {

/// More points than this are not sorted to count them by ring: a table serves them anyway.
constexpr std::size_t kMostSortedPoints = 3000;
constexpr double kMostDirections = 4e6;
constexpr double kResampleWork = 200;

/// How one ring is computed: at its own points, or at even nodes from which they are interpolated.
struct RingPlan {
    SizeSum::Job job;
    SphereRule directions;
    std::optional<EvenNodes> table = {};
    double cost = 0;
};

class CurveSum {
public:
    CurveSum(Launcher& launcher, const SizeAverage& sizes, std::span<const double> q, int power)
        : m_launcher(launcher), m_sizes(sizes), m_q(q), m_power(power) {
        if (q.size() > kMostSortedPoints) return;
        m_sorted.assign(q.begin(), q.end());
        std::ranges::sort(m_sorted);
    }

    std::vector<double> run() {
        const auto [low, high] = std::ranges::minmax(m_q);
        const Rings rings = splitIntoRings({low, high}, [this](Range q) { return count(q) > 0 ? plan(q).cost : 0; });
        m_launcher.expect(rings.cost);
        std::vector<double> values(m_q.size());
        for (std::size_t ring = 0; ring < rings.ranges.size(); ++ring) {
            if (count(rings.ranges[ring]) > 0) fill(plan(rings.ranges[ring]), rings.served(ring), values);
        }
        return values;
    }

private:
    double count(Range q) const {
        if (m_sorted.empty()) return m_q.size();
        return std::ranges::upper_bound(m_sorted, q.high) - std::ranges::lower_bound(m_sorted, q.low);
    }

    RingPlan planColumns(const Resolution& resolution, double columns) const {
        const SphereRule rule(m_sizes, resolution, 0, 0, m_sizes.directionTolerance());
        const double directions = rule.polarCount() * rule.azimuthCount();
        const double rows = std::min(directions, std::clamp(2 * m_launcher.parallelism(), 4.0, 2048.0));
        const SizeSum::Job job{m_sizes, resolution, m_sizes.interpolationTolerance(),
                               columns, rows,       std::ceil(directions / rows),
                               m_power};
        const bool fits = directions <= kMostDirections && rows * columns <= 16e6;
        return {job, rule, std::nullopt, fits ? SizeSum::cost(m_launcher, job) : HUGE_VAL};
    }

    RingPlan plan(Range q) const {
        RingPlan atPoints = planColumns(m_sizes.resolve(q, m_power), count(q));
        if (q.high == q.low) return atPoints;
        const auto [nodes, resolution] = tableNodes(m_sizes, q, m_sizes.interpolationTolerance(), m_power);
        if (nodes.count >= count(q)) return atPoints;
        RingPlan tabulated = planColumns(resolution, nodes.count);
        tabulated.table = nodes;
        tabulated.cost += m_launcher.cost(count(q), kResampleWork);
        return tabulated.cost < atPoints.cost ? tabulated : atPoints;
    }

    /// Writes the sums at `columns` to `sums`.
    void sumAt(const RingPlan& plan, std::vector<double> columns, const BufferPtr& sums) {
        SizeSum::Job job = plan.job;
        job.columns = columns.size();
        std::vector<double> directions;
        const Rule azimuths = plan.directions.azimuths();
        for (const SphereRule::PolarNode& polar : plan.directions.polarNodes()) {
            for (std::size_t i = 0; i < azimuths.size(); ++i) {
                plan.directions.appendDirection(directions, polar, azimuths.points[i],
                                                polar.weight * azimuths.weights[i]);
            }
        }
        const auto rows = static_cast<int>(job.rows), width = static_cast<int>(job.columns);
        job.directionsPerRow = std::ceil(directions.size() / (int(DIRECTION_FIELDS) * job.rows));
        while (directions.size() < rows * job.directionsPerRow * int(DIRECTION_FIELDS)) {
            directions.insert(directions.end(), {1, 0, 0, 0});
        }
        const BufferPtr partial = SizeSum(m_launcher, job, std::move(columns)).along(std::move(directions));
        m_launcher.multiply({1, width, rows, 0, {0, 0, 1}, {0, width, 1}, {0, width, 1}},
                            m_launcher.upload("ones", std::vector(rows, 1.0)), partial, sums);
    }

    void fill(const RingPlan& plan, Range served, std::vector<double>& values) {
        std::vector<std::size_t> indices;
        std::vector<double> q;
        for (std::size_t i = 0; i < m_q.size(); ++i) {
            if (m_q[i] < served.low || m_q[i] >= served.high) continue;
            indices.push_back(i);
            q.push_back(m_q[i]);
        }
        if (q.empty()) return;

        std::vector<double> sums(q.size());
        const BufferPtr output = m_launcher.device().mirror("curve", std::span(sums));
        if (plan.table) {
            const BufferPtr table = m_launcher.allocate("curve table", plan.table->count);
            sumAt(plan, magnitudesOf(*plan.table), table);
            m_launcher.launch(
                {kTableProgram, "resampleCurve"}, 1, q.size(),
                {m_launcher.device().input("q", q), static_cast<int>(q.size()), *plan.table, table, output});
        } else {
            sumAt(plan, std::move(q), output);
        }
        output->download();
        for (std::size_t i = 0; i < indices.size(); ++i) values[indices[i]] = sums[i];
    }

    Launcher& m_launcher;
    const SizeAverage& m_sizes;
    std::span<const double> m_q;
    int m_power;
    std::vector<double> m_sorted;
};

}  // namespace

std::vector<double> averageOverDirections(Launcher& launcher, const SizeAverage& sizes, std::span<const double> q,
                                          int power) {
    return CurveSum(launcher, sizes, q, power).run();
}

}  // namespace farfield
