// The part of SizeAverage that enumerates sizes.

#include <algorithm>
#include <numbers>

#include "core/error.h"
#include "core/scattering/integration/kernel_arguments.h"
#include "core/scattering/integration/size_average.h"

namespace farfield {
namespace {

constexpr double kUnitVolume = 4 * std::numbers::pi / 3;

double volumeOf(const Vector3& semiAxes) {
    return kUnitVolume * semiAxes[0] * semiAxes[1] * semiAxes[2];
}

SizeList emptyList(int layers, int power, std::size_t count) {
    SizeList list{layers, power, 0, static_cast<int>(count) + SIZE_GROUP};
    list.fields.resize(std::size_t(list.stride) * LAYER_FIELDS * layers);
    return list;
}

/// Sets a layer of the term that list.count points at.
void setLayer(SizeList& list, int layer, const Vector3& semiAxes, double strength) {
    double* fields = &list.fields[std::size_t(layer) * LAYER_FIELDS * list.stride + list.count];
    for (std::size_t axis = 0; axis < 3; ++axis) fields[axis * list.stride] = semiAxes[axis] * semiAxes[axis];
    fields[3 * std::size_t(list.stride)] = strength;
}

double raised(double value, int power) {
    return power == 2 ? value * value : value;
}

}  // namespace

double SizeAverage::count(const Resolution& resolution) const {
    double product = 1;
    int fadingOut = 0;
    for (std::size_t i = 0; i < m_sizes.size(); ++i) {
        const double points = m_sizes[i].quadrature.count(bandwidthOf(i, resolution));
        product *= points;
        fadingOut += m_sizes[i].quadrature.spread().isSmooth() && points > 10 ? 1 : 0;
    }
    // The corners are left out, which leaves about a ball.
    return product * std::array{1.0, 1.0, 1.0, 0.65, 0.45}.at(fadingOut);
}

std::vector<Rule> SizeAverage::rulesFor(const Resolution& resolution) const {
    std::vector<Rule> rules;
    rules.reserve(m_sizes.size());
    for (std::size_t i = 0; i < m_sizes.size(); ++i)
        rules.push_back(m_sizes[i].quadrature.rule(bandwidthOf(i, resolution)));
    return rules;
}

/// Visits the product of the rules, but for points whose shares of any sum add up to less than about `negligible`.
void SizeAverage::forEachPoint(const std::vector<Rule>& rules, double negligible, const Visit& visit) const {
    double total = 1;
    std::vector<std::vector<double>> shares;
    for (std::size_t i = 0; i < rules.size(); ++i) {
        const Rule& rule = rules[i];
        total *= rule.size();
        std::vector<double>& share = shares.emplace_back(rule.size(), 1.0);
        const Spread& spread = m_sizes[i].quadrature.spread();
        if (!spread.isSmooth() || negligible == 0) continue;
        // Large particles weigh most at low q, and small ones at high q.
        for (std::size_t k = 0; k < rule.size(); ++k) {
            const double relative = rule.points[k] / spread.centre();
            share[k] = rule.weights[k] * std::max(std::pow(relative, m_sizes[i].power), std::pow(relative, -2));
        }
    }
    if (total > (negligible > 0 ? 3 : 1) * kMostSizes) {
        throw InputError(QString("The size distributions have %1 points together, and the limit is %2.")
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
    const std::vector<Rule> rules = rulesFor(resolution);
    // Far tails fill the deepest minima, which it takes three distributions to wash out.
    const double negligible = m_continuousSizes > 2 ? 3 * m_tolerance : 0;
    std::size_t count = 0;
    forEachPoint(rules, negligible, [&](const Sizes&, double) { ++count; });
    SizeList list = emptyList(layers(), power, count);
    forEachPoint(rules, negligible, [&](const Sizes& sizes, double weight) {
        for (int layer = 0; layer < layers(); ++layer) {
            const Vector3 semiAxes = layer == 0 ? outerSemiAxes(m_shape, sizes) : coreSemiAxes(sizes);
            const double share = power == 2 ? std::sqrt(weight) : weight;
            setLayer(list, layer, semiAxes, share * m_contrasts.at(layer) * volumeOf(semiAxes));
        }
        ++list.count;
    });
    return list;
}

Range SizeAverage::equatorialRadii() const {
    const Range first = m_sizes.at((polarAxis() + 1) % 3).quadrature.range();
    const Range second = m_sizes.at((polarAxis() + 2) % 3).quadrature.range();
    return {std::min(first.low, second.low), std::max(first.high, second.high)};
}

std::pair<double, double> SizeAverage::splitCount(const Resolution& resolution) const {
    const auto points = [&](std::size_t i) {
        return m_sizes.at(i % 3).quadrature.count(bandwidthOf(i % 3, resolution));
    };
    return {points(polarAxis() + 1) * points(polarAxis() + 2), points(polarAxis())};
}

SizeList SizeAverage::equatorList(const Resolution& resolution, int power) const {
    const std::vector<Rule> rules = rulesFor(resolution);
    const int first = (polarAxis() + 1) % 3, second = (polarAxis() + 2) % 3;
    SizeList list = emptyList(1, 1, rules[first].size() * rules[second].size());
    for (std::size_t i = 0; i < rules[first].size(); ++i) {
        for (std::size_t k = 0; k < rules[second].size(); ++k, ++list.count) {
            Vector3 semiAxes{};
            semiAxes.at(first) = rules[first].points[i];
            semiAxes.at(second) = rules[second].points[k];
            const double weight = rules[first].weights[i] * rules[second].weights[k];
            setLayer(list, 0, semiAxes, weight * raised(semiAxes.at(first) * semiAxes.at(second), power));
        }
    }
    return list;
}

SizeList SizeAverage::spheroidList(const Resolution& resolution, int power, const Rule& equator) const {
    const int axis = polarAxis();
    const Rule polar = m_sizes.at(axis).quadrature.rule(bandwidthOf(axis, resolution));
    SizeList list = emptyList(1, 1, equator.size() * polar.size());
    for (std::size_t i = 0; i < equator.size(); ++i) {
        for (std::size_t k = 0; k < polar.size() && equator.weights[i] != 0; ++k, ++list.count) {
            Vector3 semiAxes{equator.points[i], equator.points[i], equator.points[i]};
            semiAxes.at(axis) = polar.points[k];
            setLayer(list, 0, semiAxes,
                     equator.weights[i] * polar.weights[k] * raised(kUnitVolume * polar.points[k], power));
        }
    }
    return list;
}

double SizeAverage::meanVolume() const {
    return meanWith(volumeOf, 0);
}

double SizeAverage::mean(const std::function<double(const Vector3&)>& function) const {
    return meanWith(function, std::array{1, 300, 120, 30, 12}.at(m_continuousSizes));
}

/// With about so many points for each continuous distribution and all of each grid, or with 0, as many as a polynomial
/// needs.
double SizeAverage::meanWith(const std::function<double(const Vector3&)>& function, double points) const {
    std::vector<Rule> rules;
    for (const Size& size : m_sizes) {
        const Range range = size.quadrature.range();
        const double bandwidth =
            size.quadrature.spread().isContinuous() ? 4 * points / (range.high - range.low) : HUGE_VAL;
        rules.push_back(size.quadrature.rule({points > 0 ? bandwidth : 0}));
    }
    double sum = 0;
    forEachPoint(rules, 0,
                 [&](const Sizes& sizes, double weight) { sum += weight * function(outerSemiAxes(m_shape, sizes)); });
    return sum;
}

}  // namespace farfield
