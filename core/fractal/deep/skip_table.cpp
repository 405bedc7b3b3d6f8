#include "core/fractal/deep/skip_table.h"

#include "core/parallel.h"

namespace farfield {
namespace {

constexpr int kNodesPerSlice = 1024;

/// The indices at which leaves start and end. A leaf's radius suffers from a near-zero inside it and from growth along
/// it, and a pixel that does not fit must take single steps.
std::vector<int> findCuts(std::span<const PlainComplex> orbit, const JobControl& control) {
    constexpr double kDipNorm = 0x1p-12, kGrowthNorm = 0x1p16;
    constexpr int kUsualLength = 24, kLongLength = 96;
    // These keep a leaf's numbers within the range of floats, and so apply even where memory asks for long leaves.
    constexpr double kDeepDipNorm = 0x1p-40, kMostGrowthNorm = 0x1p96;
    constexpr int kMostLeaves = 1 << 18;
    const int last = int(orbit.size()) - 1, shortest = last / kMostLeaves;

    std::vector<int> cuts{0};
    double growth = 1, lowestInLeaf = 4, lowest = 4;
    for (int index = 1; index < last; ++index) {
        if (index % (1 << 20) == 0) control.throwIfStopped();
        const double norm = orbit[index].norm();
        const int length = index - cuts.back();
        const bool wanted = norm < kDipNorm || norm < lowest / 4 || growth > kGrowthNorm || length >= kLongLength ||
                            (length >= kUsualLength && norm < 2 * lowestInLeaf);
        const bool needed = norm < kDeepDipNorm || growth > kMostGrowthNorm || growth < 1 / kMostGrowthNorm;
        lowest = std::min(lowest, norm);
        if (needed || (wanted && length >= shortest)) {
            cuts.push_back(index);
            growth = 1;
            lowestInLeaf = 4;
        } else {
            growth *= 4 * norm;
            lowestInLeaf = std::min(lowestInLeaf, norm);
        }
    }
    cuts.push_back(last);
    return cuts;
}

/// The deepest cut between two others, where being twice as far from the nearer end counts as twice as deep.
int bestSplit(std::span<const float> log2Sizes, int first, int last) {
    int best = first + 1;
    float lowest = std::numeric_limits<float>::max();
    for (int cut = first + 1; cut < last; ++cut) {
        const float roughLog2 = float(std::bit_cast<std::int32_t>(float(std::min(cut - first, last - cut)))) * 0x1p-23F;
        if (const float cost = log2Sizes[cut] - roughLog2; cost < lowest) {
            lowest = cost;
            best = cut;
        }
    }
    return best;
}

}  // namespace

SkipTable::SkipTable(const ReferenceOrbit& orbit, int length, int unitExponent, int toleranceExponent,
                     const JobControl& control)
    : m_unitExponent(unitExponent), m_toleranceExponent(toleranceExponent), m_maker(toleranceExponent, unitExponent) {
    const std::vector<int> cuts = findCuts(orbit.points().first(length + 1), control);
    const std::vector<int> leaves = layOut(orbit, cuts, control);

    parallelFor((leaves.size() + kNodesPerSlice - 1) / kNodesPerSlice, [&](std::size_t slice) {
        control.report("Skip table", double(slice * kNodesPerSlice) / double(leaves.size()));
        for (std::size_t leaf = slice * kNodesPerSlice; leaf < std::min(leaves.size(), (slice + 1) * kNodesPerSlice);
             ++leaf) {
            const int start = cuts[leaf], end = cuts[leaf + 1];
            m_nodes[leaves[leaf]].skip =
                m_maker.through(orbit.points().subspan(start + 1, end - start - 1), orbit.at(end));
        }
    });
    for (int index = int(m_nodes.size()) - 1; index >= kRoot; --index) {
        if (index % kNodesPerSlice == 0) control.throwIfStopped();
        if (Node& node = m_nodes[index]; node.firstLeaf != index) {
            const Node& first = m_nodes[index + 1];
            node.firstLeaf = first.firstLeaf;
            node.skip = m_maker.joined(first.skip, m_nodes[first.next].skip);
        }
    }
    bypassUnusableNodes();
}

// Nodes are stored parents first, so a subtree of n leaves is the 2n - 1 nodes from its root on.
std::vector<int> SkipTable::layOut(const ReferenceOrbit& orbit, std::span<const int> cuts, const JobControl& control) {
    std::vector<float> log2Sizes(cuts.size());
    std::ranges::transform(cuts, log2Sizes.begin(), [&](int index) { return float(orbit.at(index).log2()); });
    std::vector<int> leaves(cuts.size() - 1);
    m_nodes.reserve(2 * leaves.size());
    m_nodes.push_back({.skip = {}, .next = kRoot, .restart = kRoot});

    struct Range {
        int first, last, next, restart;
    };
    std::vector<Range> pending{{0, int(leaves.size()), kEndOfOrbit, kRoot}};
    while (!pending.empty()) {
        const auto [first, last, next, restart] = pending.back();
        pending.pop_back();
        const int index = int(m_nodes.size());
        if (index % kNodesPerSlice == 0) control.throwIfStopped();
        const bool isLeaf = last - first == 1;
        m_nodes.push_back({{}, isLeaf ? index : 0, cuts[first], next, next == kEndOfOrbit ? kRoot : restart});
        if (isLeaf) {
            leaves[first] = index;
            continue;
        }
        const int split = bestSplit(log2Sizes, first, last);
        const int childRestart = first == 0 ? index + 1 : restart;
        pending.push_back({split, last, next, childRestart});
        pending.push_back({first, split, index + 2 * (split - first), childRestart});
    }
    return leaves;
}

void SkipTable::bypassUnusableNodes() {
    std::vector<int> standIn(m_nodes.size());
    for (int index = int(m_nodes.size()) - 1; index >= kRoot; --index) {
        const Node& node = m_nodes[index];
        standIn[index] = isUsable(node) || node.firstLeaf == index ? index : standIn[index + 1];
    }
    for (Node& node : m_nodes) {
        if (node.next != kEndOfOrbit) node.next = standIn[node.next];
        node.restart = standIn[node.restart];
    }
}

SkipTable::Node SkipTable::frameStart(int radiusExponent) const {
    Node start = m_nodes[0];
    start.skip.radiusExponent = radiusExponent - m_unitExponent;
    for (int index = start.next; index != kEndOfOrbit;) {
        const Node& node = m_nodes[index];
        const std::optional<Skip> longer = m_maker.continued(start.skip, node.skip);
        if (longer) start = {*longer, 0, 0, node.next, node.restart};
        if (!longer && node.firstLeaf == index) break;
        index = longer ? node.next : index + 1;
    }
    return start;
}

}  // namespace farfield
