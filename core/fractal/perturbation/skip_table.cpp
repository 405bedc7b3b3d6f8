#include "core/fractal/perturbation/skip_table.h"

#include "core/fractal/costs.h"
#include "core/parallel.h"

namespace farfield::fractal {
namespace {

/// The indices at which leaves start and end. A leaf's radius suffers from a near-zero inside it and from growth along
/// it, and a pixel that does not fit must take single steps. A jump is a leaf of its own.
std::vector<int> findCuts(std::span<const PlainComplex> orbit, std::span<const ReferenceOrbit::Landing> landings,
                          double secondsPerStep, const JobControl& control) {
    constexpr double kDipNorm = 0x1p-12, kGrowthNorm = 0x1p16;
    constexpr int kUsualLength = 24, kLongLength = 96;
    // These keep a leaf's numbers within the range of floats, and so apply even where memory asks for long leaves.
    constexpr double kDeepDipNorm = 0x1p-40, kMostGrowthNorm = 0x1p96;
    constexpr int kMostLeaves = 1 << 18;
    const int last = int(orbit.size()) - 1, shortestThatFit = last / kMostLeaves;
    // Short leaves take longer to make, and long ones to step through. Pixels mostly end near the start of the orbit.
    const int shortestWorthMaking =
        int(std::min<double>(kLongLength, std::sqrt(last * costs::kSecondsPerLeaf / secondsPerStep)));

    std::vector<int> cuts{0};
    double growth = 1, growthBefore = 1, lowestInLeaf = 4, lowest = 4;
    auto landing = landings.begin();
    int lastLanding = 0;
    for (int index = 1; index < last; ++index) {
        if (index % (1 << 20) == 0) control.throwIfStopped();
        const double norm = orbit[index].norm();
        const int length = index - cuts.back();
        const bool wanted = norm < kDipNorm || norm < lowest / 4 || growth > kGrowthNorm || length >= kLongLength ||
                            (length >= kUsualLength && norm < 2 * lowestInLeaf);
        if (landing != landings.end() && landing->point == index) lastLanding = (landing++)->point;
        const bool atJump = index == lastLanding || (landing != landings.end() && landing->point == index + 1);
        const bool needed = atJump || norm < kDeepDipNorm || growth > kMostGrowthNorm || growth < 1 / kMostGrowthNorm;
        const int shortest = std::min(std::max(shortestThatFit, shortestWorthMaking), index / 32);
        lowest = std::min(lowest, norm);
        // A deeper dip that comes too soon after a cut takes its place.
        const bool replaces = wanted && !needed && length < shortest && cuts.back() > lastLanding &&
                              norm < orbit[cuts.back()].norm() && growthBefore * growth < kMostGrowthNorm;
        if (replaces) {
            cuts.pop_back();
            growth *= growthBefore;
        }
        if (needed || replaces || (wanted && length >= shortest)) {
            cuts.push_back(index);
            growthBefore = growth;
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

double SkipTable::Node::rebaseAbove(int unitExponent) const {
    if (next == kEndOfOrbit) return -1;
    const PlainComplex end = skip.end.inUnitsOf(unitExponent);
    return std::max(std::abs(end.re), std::abs(end.im)) / 2;
}

/// Fills in the tree. Nodes are stored parents first, so a subtree of n leaves is the 2n - 1 nodes from its root on.
class SkipTable::Builder {
public:
    Builder(SkipTable& table, const ReferenceOrbit& orbit, std::vector<int> cuts)
        : m_nodes(table.m_nodes),
          m_maker(table.m_maker),
          m_orbit(orbit),
          m_cuts(std::move(cuts)),
          m_log2Sizes(m_cuts.size()) {
        std::ranges::transform(m_cuts, m_log2Sizes.begin(), [&](int point) { return float(orbit.at(point).log2()); });
    }

    // Small subtrees side by side, then the nodes above them.
    void build(const JobControl& control) {
        constexpr int kSubtreePoints = 512;
        const int leaves = int(m_cuts.size()) - 1;
        m_nodes.resize(2 * std::size_t(leaves));
        m_nodes[0] = {.skip = {}, .next = kRoot, .restart = kRoot};
        std::vector<Subtree> small, pending{{kRoot, 0, leaves, kEndOfOrbit, kRoot}};
        std::vector<int> above;
        while (!pending.empty()) {
            control.throwIfStopped();
            const Subtree tree = pending.back();
            pending.pop_back();
            if (tree.isLeaf() || m_cuts[tree.lastCut] - m_cuts[tree.firstCut] <= kSubtreePoints) {
                small.push_back(tree);
            } else {
                link(tree);
                above.push_back(tree.root);
                std::ranges::copy(childrenOf(tree), std::back_inserter(pending));
            }
        }
        parallelFor(small.size(), [&](std::size_t task) {
            control.report("Skip table", double(task) / double(small.size()));
            fill(small[task]);
        });
        for (auto index = above.rbegin(); index != above.rend(); ++index) joinChildren(*index);
    }

private:
    struct Subtree {
        int root, firstCut, lastCut, next, restart;

        bool isLeaf() const { return lastCut - firstCut == 1; }
    };

    std::array<Subtree, 2> childrenOf(const Subtree& tree) const {
        const int split = bestSplit(m_log2Sizes, tree.firstCut, tree.lastCut);
        const int first = tree.root + 1, second = tree.root + 2 * (split - tree.firstCut);
        const int restart = tree.firstCut == 0 ? first : tree.restart;
        return {{{first, tree.firstCut, split, second, restart}, {second, split, tree.lastCut, tree.next, restart}}};
    }

    void link(const Subtree& tree) {
        m_nodes[tree.root] = {
            {}, tree.root, m_cuts[tree.firstCut], tree.next, tree.next == kEndOfOrbit ? kRoot : tree.restart};
    }

    void fill(const Subtree& tree) {  // NOLINT(misc-no-recursion)
        link(tree);
        if (tree.isLeaf()) {
            m_nodes[tree.root].skip = leafSkip(m_cuts[tree.firstCut], m_cuts[tree.lastCut]);
            return;
        }
        for (const Subtree& child : childrenOf(tree)) fill(child);
        joinChildren(tree.root);
    }

    Skip leafSkip(int start, int end) const {
        const Jump* const jump = end == start + 1 ? m_orbit.jumpTo(end) : nullptr;
        if (jump) return m_maker.across(*jump, m_orbit.at(start), m_orbit.at(end));
        return m_maker.through(m_orbit.points().subspan(start + 1, end - start - 1), m_orbit.at(end));
    }

    void joinChildren(int index) {
        const Node& first = m_nodes[index + 1];
        m_nodes[index].firstLeaf = first.firstLeaf;
        m_nodes[index].skip = m_maker.joined(first.skip, m_nodes[first.next].skip);
    }

    LargeVector<Node>& m_nodes;
    const SkipMaker& m_maker;
    const ReferenceOrbit& m_orbit;
    /// The orbit's points at which leaves start and end, and log2 |Z| there.
    std::vector<int> m_cuts;
    std::vector<float> m_log2Sizes;
};

SkipTable::SkipTable(const ReferenceOrbit& orbit, const Specification& specification, const JobControl& control)
    : m_specification(specification), m_maker(specification.toleranceExponent, specification.unitExponent) {
    // A short table is done sooner than sleeping threads can come to help.
    wakeCores();
    const auto points = orbit.points().first(specification.lastPoint + 1);
    Builder(*this, orbit, findCuts(points, orbit.landings(), specification.secondsPerStep, control)).build(control);
    bypassUnusableNodes();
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

SkipTable::Node SkipTable::frameStart(const ReferenceOrbit& orbit, int radiusExponent) const {
    constexpr int kMostSingleSteps = 1 << 16;
    Node start = m_nodes[0];
    start.skip.radiusExponent = radiusExponent - m_specification.unitExponent;
    for (int index = start.next, singleSteps = 0; index != kEndOfOrbit && singleSteps < kMostSingleSteps;) {
        const Node& node = m_nodes[index];
        const bool isLeaf = node.firstLeaf == index;
        std::optional<Skip> longer = isUsable(node) ? m_maker.continued(start.skip, node.skip) : std::nullopt;
        if (isLeaf && !isUsable(node)) {
            // One step at a time, the series takes in all powers of the offset.
            longer = start.skip;
            for (int step = 1; longer && step <= node.skip.length; ++step, ++singleSteps) {
                longer = m_maker.continued(*longer, m_maker.through({}, orbit.at(node.start + step)));
            }
        }
        if (longer) start = {*longer, 0, 0, node.next, node.restart};
        if (!longer && isLeaf) break;
        index = longer ? node.next : index + 1;
    }
    return start;
}

}  // namespace farfield::fractal
