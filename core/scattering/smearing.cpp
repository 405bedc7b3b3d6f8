#include "core/scattering/smearing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/parallel.h"
#include "core/scattering/integration/gauss.h"

namespace farfield {
namespace {

constexpr std::size_t kNodesAtOnce = 2'000'000;
constexpr double kCurveTolerance = 1e-5;
constexpr Range kPinholeWidths{-2.5, 3};
constexpr double kDiscWidths = 3;
/// In radians across half a point's resolution.
constexpr double kMostCurvePhase = 1e6;
constexpr double kMostDiscPhase = 2000;

double entry(const std::vector<double>& column, std::size_t i) {
    return column.empty() ? 0 : column[i];
}

bool anyPositive(const std::vector<double>& column) {
    return std::ranges::any_of(column, [](double value) { return value > 0; });
}

void requireResolvable(double phase, double most) {
    if (phase > most) {
        throw InputError(
            "The resolution spans too many fringes of this particle. Give its sizes a width, or check the "
            "resolution's units.");
    }
}

/// Appends points on `range`, halving it towards its low end for as long as the
/// bandwidth falls.
void appendRange(Rule& rule, Range range, const std::function<double(double)>& bandwidthAt, double extraPoints) {
    while (range.high > range.low) {
        const double fastest = bandwidthAt(range.low);
        const double middle = (range.low + range.high) / 2;
        const bool splits = fastest * (range.high - middle) > 40 && bandwidthAt(middle) < 0.7 * fastest;
        const double low = splits ? middle : range.low;
        const double phase = bandwidthAt(low) * (range.high - low) / 2;
        requireResolvable(phase, kMostCurvePhase);
        appendPanels(rule, {low, range.high}, degreeFor(phase, kCurveTolerance) / 2 + extraPoints);
        range.high = low;
    }
}

Rule pinholeRule(double q, double width, const QBandwidth& bandwidth) {
    if (width == 0) return {{q}, {1}};
    Rule rule;
    const auto bandwidthAt = [&](double x) { return width * bandwidth(std::max(q + x * width, 0.0)); };
    appendRange(rule, kPinholeWidths, bandwidthAt, 7);
    for (std::size_t i = 0; i < rule.size(); ++i) {
        rule.weights[i] *= std::exp(-rule.points[i] * rule.points[i] / 2);
        rule.points[i] = std::abs(q + rule.points[i] * width);
    }
    rule.normalise();
    return rule;
}

Rule slitRule(double q, double length, const QBandwidth& bandwidth) {
    if (length == 0) return {{q}, {1}};
    Rule rule;
    appendRange(
        rule, {0, length}, [&](double along) { return bandwidth(std::hypot(q, along)); }, 1);
    for (double& point : rule.points) point = std::sqrt(q * q + point * point);
    rule.normalise();
    return rule;
}

}  // namespace

void SmearingNodes::combine(std::span<const double> values, double* sums) const {
    std::size_t node = 0;
    for (const std::size_t end : ends) {
        double sum = 0;
        for (; node < end; ++node) sum += weights[node] * values[node];
        *sums++ = sum;
    }
}

bool isSmeared(const CurvePoints& points) {
    return anyPositive(points.dq) || anyPositive(points.slitLength);
}

bool isSmeared(const DetectorPoints& points) {
    return anyPositive(points.dqParallel) || anyPositive(points.dqPerpendicular);
}

Range reachOf(const CurvePoints& points) {
    Range reach{HUGE_VAL, 0};
    for (std::size_t i = 0; i < points.q.size(); ++i) {
        const double q = std::abs(points.q[i]), blur = kPinholeWidths.high * entry(points.dq, i);
        reach = {std::min(reach.low, std::max(q - blur, 0.0)),
                 std::max(reach.high, q + blur + entry(points.slitLength, i))};
    }
    return reach;
}

Range reachOf(const DetectorPoints& points) {
    Range reach{HUGE_VAL, 0};
    for (std::size_t i = 0; i < points.qx.size(); ++i) {
        const double q = std::sqrt(points.qx[i] * points.qx[i] + points.qy[i] * points.qy[i]);
        const double blur = kDiscWidths * std::max(entry(points.dqParallel, i), entry(points.dqPerpendicular, i));
        reach = {std::min(reach.low, std::max(q - blur, 0.0)), std::max(reach.high, q + blur)};
    }
    return reach;
}

SmearingNodes smearingNodes(const CurvePoints& points, std::size_t first, const QBandwidth& bandwidth) {
    SmearingNodes nodes;
    for (std::size_t i = first; i < points.q.size() && nodes.qx.size() < kNodesAtOnce; ++i) {
        const Rule pinhole = pinholeRule(std::abs(points.q[i]), entry(points.dq, i), bandwidth);
        const double slitLength = entry(points.slitLength, i);
        for (std::size_t k = 0; k < pinhole.size(); ++k) {
            if (slitLength == 0) {
                nodes.qx.push_back(pinhole.points[k]);
                nodes.weights.push_back(pinhole.weights[k]);
                continue;
            }
            const Rule slit = slitRule(pinhole.points[k], slitLength, bandwidth);
            requireResolvable(static_cast<double>(pinhole.size()) * slit.size(), 4 * kMostCurvePhase);
            nodes.qx.insert(nodes.qx.end(), slit.points.begin(), slit.points.end());
            for (const double weight : slit.weights) nodes.weights.push_back(weight * pinhole.weights[k]);
        }
        nodes.ends.push_back(nodes.qx.size());
    }
    return nodes;
}

DetectorSmearing::DetectorSmearing(const DetectorPoints& points, const QBandwidth& bandwidth, double tolerance)
    : m_points(points) {
    for (std::size_t i = 0; i < points.qx.size(); ++i) {
        const double q = std::sqrt(points.qx[i] * points.qx[i] + points.qy[i] * points.qy[i]);
        const double radius = kDiscWidths * std::max(points.dqParallel[i], points.dqPerpendicular[i]);
        const double exact = radius * bandwidth(std::max(q - radius, 0.0));
        requireResolvable(exact, kMostDiscPhase);
        // In steps of a half, and coarser higher up, so that many points share a rule.
        const double step = std::exp2(std::max(std::ilogb(exact + 1) - 3, 0));
        const auto halves = static_cast<int>(std::ceil(2 * exact / step) * step);
        if (halves >= std::ssize(m_rules)) m_rules.resize(halves + 1);
        if (m_rules[halves].empty()) m_rules[halves] = discRule(halves, tolerance);
        m_ruleOfPoint.push_back(halves);
        m_nodeCount += m_rules[halves].size();
    }
}

/// Rings of evenly spaced points. The mean on a ring is even in its radius, so the radii are a Gauss rule in r².
std::vector<DetectorSmearing::Offset> DetectorSmearing::discRule(int halfRadians, double tolerance) {
    if (halfRadians == 0) return {{0, 0, 1}};
    constexpr int kMostRings = 40;
    const auto gaussian = [](double count) {
        Rule squares;
        appendPanels(squares, {0, 1}, count);
        for (std::size_t i = 0; i < squares.size(); ++i) {
            squares.weights[i] *= std::exp(-squares.points[i] * kDiscWidths * kDiscWidths / 2);
        }
        squares.normalise();
        return squares;
    };
    static const GaussRules gaussRules(gaussian(kMostRings + 24), kMostRings);

    const double phase = halfRadians / 2.0;
    const int rings = static_cast<int>(degreeFor(phase, tolerance) / 4) + 1;
    const Rule squares = rings <= kMostRings ? gaussRules.rule(rings) : gaussian(1.6 * rings);
    std::vector<Offset> offsets;
    for (std::size_t ring = 0; ring < squares.size(); ++ring) {
        const double radius = std::sqrt(squares.points[ring]);
        const int count = static_cast<int>(degreeFor(phase * radius, tolerance)) + 1;
        for (int i = 0; i < count; ++i) {
            const double angle = 2 * std::numbers::pi * (i + 0.25) / count;
            offsets.push_back({kDiscWidths * radius * std::cos(angle), kDiscWidths * radius * std::sin(angle),
                               squares.weights[ring] / count});
        }
    }
    return offsets;
}

void DetectorSmearing::fill(SmearingNodes& nodes, std::size_t first) const {
    nodes.ends.clear();
    std::size_t total = 0;
    for (std::size_t i = first; i < m_ruleOfPoint.size() && total < kNodesAtOnce; ++i) {
        nodes.ends.push_back(total += m_rules[m_ruleOfPoint[i]].size());
    }
    for (auto* column : {&nodes.qx, &nodes.qy, &nodes.weights}) column->resize(total);

    constexpr std::size_t kBlock = 256;
    parallelFor((nodes.ends.size() + kBlock - 1) / kBlock, [&](std::size_t block) {
        std::size_t node = block > 0 ? nodes.ends[block * kBlock - 1] : 0;
        for (std::size_t i = first + block * kBlock; i < first + std::min((block + 1) * kBlock, nodes.ends.size());
             ++i) {
            const double qx = m_points.qx[i], qy = m_points.qy[i], q = std::sqrt(qx * qx + qy * qy);
            const double unitX = q > 0 ? qx / q : 1, unitY = q > 0 ? qy / q : 0;
            const double parallel = m_points.dqParallel[i], perpendicular = m_points.dqPerpendicular[i];
            for (const Offset& offset : m_rules[m_ruleOfPoint[i]]) {
                const double along = offset.along * parallel, across = offset.across * perpendicular;
                nodes.qx[node] = qx + along * unitX - across * unitY;
                nodes.qy[node] = qy + along * unitY + across * unitX;
                nodes.weights[node++] = offset.weight;
            }
        }
    });
}

}  // namespace farfield
