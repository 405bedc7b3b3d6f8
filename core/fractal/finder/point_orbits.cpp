#include "core/fractal/finder/point_orbits.h"

#include "core/parallel.h"

namespace farfield::fractal {
namespace {

/// The finder calls no thread team, so further cores serve only where they would make series side by side.
int coresFor(long bits) {
    return FixedPointOrbit::teamSizeFor(bits, coreCount()) > 1 ? 1 : coreCount();
}

}  // namespace

void PointOrbit::arrive(const Move& move, const ScaledComplex& z) {
    // Those of z^2. A change of z_1 is as good as one of z_0^2.
    const ScaledComplex byC = twice(m_z * m_dc), byZ = m_length == 0 ? ScaledComplex({1, 0}) : twice(m_z * m_dz);
    m_dcdc = twice(m_z * m_dcdc + m_dc * m_dc);
    m_dcdz = twice(m_z * m_dcdz + m_dc * m_dz);
    m_dc = byC;
    m_dz = byZ;
    if (move.length > 1) {
        m_dcdc = move.bySquare * m_dcdc + move.bySquareTwice * byC * byC;
        m_dcdz = move.bySquare * m_dcdz + move.bySquareTwice * byC * byZ;
        m_dc = move.bySquare * byC;
        m_dz = move.bySquare * byZ;
    }
    m_dc = m_dc + move.byC;
    m_z = z;
    m_length += move.length;
}

ExactPointOrbit::ExactPointOrbit(const BigComplex& c, long bits, const char* stage, const JobControl& control)
    : m_orbit(c, bits, stage, coresFor(bits)), m_stage(stage), m_control(control) {
    advance(1);
}

void ExactPointOrbit::advance(std::int64_t mostLength) {
    if (m_orbit.isTimeToReport()) m_control.report(m_stage, double(length()) / double(mostLength));
    const auto [jump, passed, approaches] = m_orbit.advance(mostLength, m_control);
    for (const PlainComplex z : passed) arrive({}, z);
    arrive(jump ? Move{jump->length, jump->byE[0], twice(jump->byE[1]), jump->byC} : Move(), m_orbit.z());
}

PerturbedPointOrbit::PerturbedPointOrbit(const ReferenceOrbit& orbit, const SkipTable& table,
                                         const ScaledComplex& offset, const JobControl& control)
    : m_orbit(orbit), m_table(table), m_control(control), m_offset(offset) {
    advance(1);
}

void PerturbedPointOrbit::advance(std::int64_t mostLength) {
    m_control.throwIfStopped();
    const std::span<const SkipTable::Node> nodes = m_table.nodes();
    while (m_stepsInLeaf == 0) {
        const SkipTable::Node& node = nodes[m_node];
        const bool fits = m_table.isUsable(node) && m_e.exponent + 1 < node.skip.radiusExponent;
        if (fits && node.skip.length <= mostLength - length()) return skip(node.skip);
        if (m_node != node.firstLeaf) {
            ++m_node;
        } else if (m_orbit.jumpTo(node.start + 1)) {
            rebase();
        } else {
            break;
        }
    }
    const SkipTable::Node& leaf = nodes[m_node];
    ++m_stepsInLeaf;
    land({}, m_orbit.at(leaf.start + m_stepsInLeaf), m_e + m_offset, m_stepsInLeaf == leaf.skip.length);
}

void PerturbedPointOrbit::skip(const Skip& skip) {
    const PlainComplex t = m_e.inUnitsOf(skip.radiusExponent);
    // The series over t, and half of its second derivative, come from Horner's rule as its first does.
    PlainComplex overT, slope, bend;
    for (int term = Skip::kTerms - 1; term >= 0; --term) {
        overT = overT * t + skip.series[term];
        bend = bend * t + slope;
        slope = slope * t + overT;
    }
    const int exponent = skip.seriesExponent - skip.radiusExponent;
    const ScaledComplex byC(skip.offsetTerm.mantissa, skip.offsetTerm.exponent - m_table.unitExponent());
    land({skip.length, {slope, exponent}, {bend * 2, exponent - skip.radiusExponent}, byC}, skip.end,
         ScaledComplex(overT, exponent) * m_e + byC * m_offset, true);
}

void PerturbedPointOrbit::land(const Move& move, const ScaledComplex& reference, const ScaledComplex& difference,
                               bool endsNode) {
    arrive(move, reference + difference);
    m_e = difference * (twice(reference) + difference);
    if (endsNode) {
        m_node = m_table.nodes()[m_node].next;
        m_stepsInLeaf = 0;
    }
    if (m_node == SkipTable::kEndOfOrbit || z().exponent <= difference.exponent) rebase();
}

void PerturbedPointOrbit::rebase() {
    m_e = z() * z();
    m_node = SkipTable::kRoot;
    m_stepsInLeaf = 0;
}

}  // namespace farfield::fractal
