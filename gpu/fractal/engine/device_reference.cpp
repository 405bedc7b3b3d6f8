#include "gpu/fractal/engine/device_reference.h"

#include <cfloat>

#include "gpu/fractal/engine/in_slices.h"
#include "gpu/fractal/engine/layout.h"

namespace farfield::fractal {
namespace {

using namespace layout;

bool splitsLengths(const Numbers& numbers) {
    return numbers.realBytes < int(sizeof(std::int64_t));
}

void uploadInSlices(Buffer& buffer, const JobControl& control) {
    constexpr std::size_t kSlice = std::size_t(32) << 20;
    for (std::size_t offset = 0; offset < buffer.bytes(); offset += kSlice) {
        control.throwIfStopped();
        buffer.upload(offset, std::min(kSlice, buffer.bytes() - offset));
    }
}

/// Writes the nodes of a skip table in the form of layout.h.
class NodeWriter {
public:
    NodeWriter(RealArray& reals, const Numbers& numbers, bool extended, const SkipTable& table)
        : m_reals(reals), m_numbers(numbers), m_extended(extended), m_table(table) {}

    void write(int index) const {
        const SkipTable::Node& node = m_table.nodes()[index];
        const std::size_t first = std::size_t(index) * realsPerNode(m_numbers);
        for (int level = 0; level < LEVELS_AT_ONCE; ++level) {
            m_reals.set(first + NODE_DESCENT + level, index + level < node.firstLeaf
                                                          ? radiusOf(index + level)
                                                          : std::numeric_limits<double>::infinity());
        }
        writeSkip(first, node, radiusOf(index));
    }

    void writeFrameStart(const SkipTable::Node& start) const {
        writeSkip(0, start, asRadius(start.skip.radiusExponent));
    }

private:
    int leastExponent() const { return m_numbers.realBytes == sizeof(float) ? FLT_MIN_EXP - 1 : DBL_MIN_EXP - 1; }
    double asRadius(int exponent) const { return m_extended ? exponent : powerOfTwo(exponent); }

    double radiusOf(int index) const {
        int exponent = m_table.nodes()[index].skip.radiusExponent;
        // Even a difference that has underflowed to 0 must fit a jump, which has no steps to fall back on.
        if (!m_extended && m_table.nodes()[index].firstLeaf == index) exponent = std::max(exponent, leastExponent());
        const bool fitsAny = m_table.isUsable(m_table.nodes()[index]) && (m_extended || exponent >= leastExponent());
        return fitsAny ? asRadius(exponent) : std::numeric_limits<float>::lowest();
    }

    void writeSkip(std::size_t first, const SkipTable::Node& node, double radius) const {
        const Skip& skip = node.skip;
        const int size = realsPerNode(m_numbers), wide = 2 * m_numbers.limbs;
        m_reals.set(first + NODE_RADIUS, radius);
        m_reals.setBits(first + NODE_NEXT, node.next == SkipTable::kEndOfOrbit ? END_OF_ORBIT : node.next * size);
        m_reals.setBits(first + NODE_RESTART, node.restart * size);
        if (splitsLengths(m_numbers)) {
            m_reals.setBits(first + NODE_LENGTH, skip.length % (1 << COUNT_LOW_BITS));
            m_reals.setBits(first + size - 2, skip.length >> COUNT_LOW_BITS);
            m_reals.setBits(first + size - 1, 0);
        } else {
            m_reals.setBits(first + NODE_LENGTH, skip.length);
        }
        m_reals.set(first + NODE_SERIES_EXPONENT, skip.seriesExponent);
        m_reals.set(first + NODE_OFFSET_EXPONENT, skip.offsetTerm.exponent);
        if (m_extended) {
            m_reals.set(first + NODE_END_EXPONENT, skip.end.exponent);
        } else {
            m_reals.setBits(first + NODE_FIRST_POINT, (node.start + 1) * wide);
        }
        m_reals.set(first + NODE_REBASE_ABOVE, node.rebaseAbove(m_extended ? skip.end.exponent : 0));

        const auto inUnits = [&](PlainComplex mantissa, int exponent) {
            return m_extended ? mantissa : mantissa * powerOfTwo(exponent);
        };
        for (int term = 1; term < Skip::kTerms; ++term) {
            m_reals.setPair(first + NODE_HIGHER_TERMS + 2 * (term - 1),
                            inUnits(skip.series[term], skip.seriesExponent));
        }
        m_reals.setComplex(first + NODE_WIDE_TERMS, inUnits(skip.series[0], skip.seriesExponent));
        m_reals.setComplex(first + NODE_WIDE_TERMS + wide, inUnits(skip.offsetTerm.mantissa, skip.offsetTerm.exponent));
        m_reals.setComplex(first + NODE_WIDE_TERMS + 2 * wide, inUnits(skip.end.mantissa, skip.end.exponent));
    }

    RealArray& m_reals;
    const Numbers& m_numbers;
    bool m_extended;
    const SkipTable& m_table;
};

}  // namespace

int realsPerNode(const Numbers& numbers) {
    return NODE_WIDE_TERMS + 6 * numbers.limbs + (splitsLengths(numbers) ? 2 : 0);
}

void DeviceReference::update(const std::shared_ptr<Device>& device, const Method& method,
                             const DeepReference& reference, const JobControl& control) {
    const Numbers& numbers = *method.numbers;
    const SkipTable& table = *reference.table();
    const std::span<const PlainComplex> points = reference.orbit().points().first(table.lastPoint() + 1);
    if (device != m_device || &numbers != m_numbers || m_table.lock().get() != &table ||
        points.data() != m_orbitPoints) {
        *this = {};
        if (numbers.limbs == 1) {
            m_orbit = device->mirror("reference orbit", points);
        } else {
            const std::size_t wide = 2 * numbers.limbs;
            RealArray& reals = m_convertedOrbit.emplace(*device, "reference orbit", numbers, points.size() * wide);
            inSlices(points.size(), 1 << 16, control,
                     [&](std::size_t index) { reals.setComplex(index * wide, points[index]); });
            m_orbit = reals.buffer();
        }
        uploadInSlices(*m_orbit, control);
        m_device = device;
        m_numbers = &numbers;
        m_table = reference.table();
        m_orbitPoints = points.data();
    }

    const SkipTable::Node start = table.frameStart(reference.orbit(), reference.radiusExponent());
    for (const bool extended : {false, true}) {
        if (extended && !method.extended) break;
        if (!m_nodes[extended]) {
            const std::span<const SkipTable::Node> nodes = table.nodes();
            RealArray reals(*device, "skip table", numbers, nodes.size() * realsPerNode(numbers));
            const NodeWriter writer(reals, numbers, extended, table);
            inSlices(nodes.size(), 1 << 8, control, [&](std::size_t index) { writer.write(int(index)); });
            writer.writeFrameStart(start);
            uploadInSlices(*reals.buffer(), control);
            m_nodes[extended] = reals;
        } else {
            NodeWriter(*m_nodes[extended], numbers, extended, table).writeFrameStart(start);
            m_nodes[extended]->upload(realsPerNode(numbers));
        }
    }
}

}  // namespace farfield::fractal
