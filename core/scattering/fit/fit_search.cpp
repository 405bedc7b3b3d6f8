#include "core/scattering/fit/fit_search.h"

#include <algorithm>
#include <ctime>
#include <mutex>

#include "core/error.h"
#include "core/parallel.h"
#include "core/scattering/fit/assessment.h"
#include "core/scattering/fit/easier_problems.h"
#include "core/scattering/fit/starts.h"

namespace farfield {
namespace {

/// Differences in χ², in units of the reduced χ²: one that means nothing, one between minima that are worth telling
/// apart, and one that more points will not reverse.
constexpr double kSameChi2 = 0.02;
constexpr double kDistinctChi2 = 0.3;
constexpr double kClearlyWorse = 50;
/// Up to this factor on the best χ², a minimum is worked out in full.
constexpr double kWorthFinishing = 1.3;
/// A descent that comes this close to a known minimum will end in it.
constexpr double kSamePlace = 0.01;

constexpr std::size_t kDrawsForEachStart = 6;
constexpr int kMostRounds = 40;
/// A fit that is not good is believed after so many rounds without gain, for each variable.
constexpr int kIdleRoundsEach = 2;
constexpr int kMostIdleRounds = 10;
/// Of processor time. They cut short the search of a slow model, whose first descent is the measure then.
constexpr double kSecondsIfGood = 0.25;
constexpr double kSecondsOtherwise = 0.6;
constexpr double kDescentsOtherwise = 25;
/// Slower descents take turns, and each has all cores.
constexpr double kQuickDescentSeconds = 0.1;

double threadSeconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

struct Start {
    Numbers values;
    bool viaOutline = false;
};

class Search {
public:
    Search(const FitProblem& problem, const ModelFunction& model, const FitProgress& onImproved)
        : m_objective(problem, model), m_starts(m_objective), m_onImproved(onImproved) {}

    void run(SearchEffort effort) {
        if (const std::optional<FitProblem> sample = sampleOf(m_objective.problem())) {
            Search onSample(*sample, m_objective.model(), m_onImproved);
            onSample.run(effort);
            for (const Numbers& values : onSample.contenders()) add(finish(m_objective.bestAt(values)));
            return;
        }
        const double before = threadSeconds();
        add(descendFrom({m_starts.given()}, effort == SearchEffort::Downhill).first);
        m_seconds = m_firstSeconds = threadSeconds() - before;
        if (effort == SearchEffort::Downhill || m_starts.variableCount() == 0 || isOutOfTime()) return;

        m_outline.emplace(outlineOf(m_objective.problem()), m_objective.model());
        std::vector<Start> first = mostPromising(m_starts.rescaled(), isGood() ? 1 : 2);
        if (!isGood()) first.push_back({m_starts.given(), true});
        tryAll(first);
        tryTwins();
        for (int round = 0, idle = 0; effort == SearchEffort::Thorough && round < kMostRounds; ++round) {
            if (idle >= idleRoundsAllowed() || isOutOfTime()) break;
            const bool gained = tryAll(randomStarts());
            idle = gained ? 0 : idle + 1;
            if (gained) tryTwins();
        }
    }

    FitResult result() {
        if (m_minima.empty())
            throw InputError("The model cannot be computed at the start of the fit, within its bounds.");
        std::optional<Descent> other = nextBest();
        // Worked out in full, it may turn out to be the best.
        while (other && leadOver(other->trial) < 0) {
            add(std::move(*other));
            other = nextBest();
        }
        FitResult found{assess(m_objective, nearestOfEquals(m_minima.front()))};
        if (other) found.other = assess(m_objective, nearestOfEquals(*other));
        return found;
    }

private:
    bool isGood() const { return !m_minima.empty() && qualityOf(m_objective, best()) == FitQuality::Good; }
    const Trial& best() const { return m_minima.front().trial; }
    /// Of the best minimum, in units of its reduced χ².
    double leadOver(const Trial& trial) const {
        return (trial.chi2 - best().chi2) / std::max(best().chi2 / m_objective.degreesOfFreedom(), kNegligibleChi2);
    }

    bool isOutOfTime() const {
        return m_seconds >
               (isGood() ? kSecondsIfGood : std::max(kSecondsOtherwise, kDescentsOtherwise * m_firstSeconds));
    }

    int idleRoundsAllowed() const {
        const auto variables = static_cast<int>(m_starts.variableCount());
        return isGood() ? std::min(variables - 2, 2) : std::min(kIdleRoundsEach * variables, kMostIdleRounds);
    }

    void announce(const Trial& trial) {
        const std::scoped_lock lock(m_announcing);
        if (!m_onImproved || trial.chi2 >= m_lowestAnnounced) return;
        m_lowestAnnounced = trial.chi2;
        m_onImproved(m_objective.links().particles(trial.values), trial.chi2 / m_objective.degreesOfFreedom());
    }

    Descent finish(Trial trial) {
        return descend(m_objective, std::move(trial), Precision::Full, [this](const Trial& step) {
            announce(step);
            return true;
        });
    }

    /// Also gives the outline's minimum. Both are invalid where they are already known.
    std::pair<Descent, Trial> descendFrom(const Start& start, bool straightToTheEnd = false) {
        const auto isAt = [&](const Trial& trial, const Trial& known) {
            return trial.chi2 >= known.chi2 * (1 - 1e-3) && m_starts.distance(trial.values, known.values) < kSamePlace;
        };
        bool isKnown = false;
        Trial outline{start.values};
        if (start.viaOutline && m_outline) {
            outline = descend(*m_outline, m_outline->bestAt(start.values), Precision::Rough, [&](const Trial& step) {
                          isKnown =
                              std::ranges::any_of(m_outlineMinima, [&](const Trial& at) { return isAt(step, at); });
                          return !isKnown;
                      }).trial;
            if (isKnown) return {};
        }
        Descent descent{m_objective.bestAt(outline.values)};
        if (!straightToTheEnd) {
            descent = descend(m_objective, std::move(descent.trial), Precision::Rough, [&](const Trial& step) {
                announce(step);
                isKnown = std::ranges::any_of(m_minima, [&](const Descent& at) { return isAt(step, at.trial); });
                return !isKnown;
            });
        }
        if (isKnown) return {Descent(), outline};
        if (!m_minima.empty() && descent.trial.chi2 >= kWorthFinishing * best().chi2) return {descent, outline};
        return {finish(std::move(descent.trial)), outline};
    }

    /// Returns whether it is clearly the best so far.
    bool add(Descent descent) {
        if (!descent.trial.isValid()) return false;
        announce(descent.trial);
        const double lead = m_minima.empty() ? -HUGE_VAL : leadOver(descent.trial);
        const auto fromStart = [&](const Trial& trial) { return m_starts.distance(trial.values, m_starts.given()); };
        const bool goesFirst =
            lead < -kSameChi2 || (lead < kSameChi2 && fromStart(descent.trial) < fromStart(best()) - 10 * kSamePlace);
        const auto place = goesFirst ? m_minima.begin()
                                     : std::find_if(m_minima.begin() + 1, m_minima.end(), [&](const Descent& known) {
                                           return known.trial.chi2 > descent.trial.chi2;
                                       });
        m_minima.insert(place, std::move(descent));
        return lead < -kDistinctChi2;
    }

    /// Each descent knows only the minima of earlier calls, so the result does not depend on the threads.
    bool tryAll(const std::vector<Start>& starts) {
        std::vector<std::pair<Descent, Trial>> ends(starts.size());
        Numbers seconds(starts.size());
        const auto tryOne = [&](std::size_t i) {
            const double before = threadSeconds();
            ends[i] = descendFrom(starts[i]);
            seconds[i] = threadSeconds() - before;
        };
        if (m_firstSeconds < kQuickDescentSeconds) {
            parallelFor(starts.size(), tryOne);
            for (const double spent : seconds) m_seconds += spent;
        } else {
            for (std::size_t i = 0; i < starts.size() && !isOutOfTime(); m_seconds += seconds[i++]) tryOne(i);
        }
        bool gained = false;
        for (auto& [descent, outline] : ends) {
            gained = add(std::move(descent)) || gained;
            if (outline.isValid()) m_outlineMinima.push_back({std::move(outline.values), outline.chi2});
        }
        return gained;
    }

    void tryTwins() {
        for (bool gained = !m_minima.empty(); gained && !isOutOfTime();) {
            std::vector<Start> twins;
            for (Numbers& twin : m_starts.twinsOf(best().values)) twins.push_back({std::move(twin)});
            gained = tryAll(twins);
        }
    }

    /// By the outline's χ², and unlike each other.
    std::vector<Start> mostPromising(const std::vector<Numbers>& candidates, std::size_t count) {
        constexpr double kUnlike = 0.5;
        std::vector<Trial> trials(candidates.size());
        Numbers seconds(candidates.size());
        parallelFor(trials.size(), [&](std::size_t i) {
            const double before = threadSeconds();
            trials[i] = {candidates[i], m_outline.value().bestAt(candidates[i]).chi2};
            seconds[i] = threadSeconds() - before;
        });
        for (const double spent : seconds) m_seconds += spent;
        std::ranges::stable_sort(trials, {}, &Trial::chi2);
        std::vector<Start> chosen;
        for (const Trial& trial : trials) {
            const auto isLike = [&](const Start& other) {
                return m_starts.distance(trial.values, other.values) < kUnlike;
            };
            if (chosen.size() < count && trial.isValid() && std::ranges::none_of(chosen, isLike))
                chosen.push_back({trial.values, true});
        }
        return chosen;
    }

    std::vector<Start> randomStarts() {
        const Numbers& centre = m_minima.empty() ? m_starts.given() : best().values;
        std::vector<Numbers> anywhere, nearStart;
        for (std::size_t i = 0; i < 2 * kDrawsForEachStart; ++i) {
            anywhere.push_back(m_starts.anywhere());
            nearStart.push_back(m_starts.near(m_starts.given(), 0.5));
        }
        std::vector<Start> starts = mostPromising(anywhere, 2);
        std::ranges::move(mostPromising(nearStart, 2), std::back_inserter(starts));
        starts.push_back({m_starts.near(centre, 0.6), true});
        starts.push_back({m_starts.near(centre, 0.15), false});
        return starts;
    }

    std::optional<Descent> nextBest() {
        constexpr int kMostTried = 3;
        int tried = 0;
        for (const Descent& minimum : m_minima) {
            if (leadOver(minimum.trial) < kDistinctChi2) continue;
            if (++tried > kMostTried) break;
            Descent other = finish(minimum.trial);
            const double lead = leadOver(other.trial);
            if (lead < -kDistinctChi2 || (lead > kDistinctChi2 && other.converged)) return other;
        }
        return std::nullopt;
    }

    /// The mirror image, if it fits as well and is nearer to the start.
    Descent nearestOfEquals(Descent minimum) const {
        const auto fromStart = [&](const Numbers& values) { return m_starts.distance(values, m_starts.given()); };
        for (const Numbers& mirror : m_starts.mirrorsOf(minimum.trial.values)) {
            if (fromStart(mirror) >= fromStart(minimum.trial.values)) continue;
            Trial trial = m_objective.bestAt(mirror);
            if (leadOver(trial) < leadOver(minimum.trial) + kSameChi2) minimum = {std::move(trial), minimum.converged};
        }
        return minimum;
    }

    /// The minima of a sample that may be the best of all points.
    std::vector<Numbers> contenders() const {
        constexpr std::size_t kMostContenders = 3;
        std::vector<Numbers> values;
        double lastLead = -HUGE_VAL;
        for (const Descent& minimum : m_minima) {
            const double lead = leadOver(minimum.trial);
            if (lead > kClearlyWorse || values.size() == kMostContenders) break;
            if (lead > lastLead + kDistinctChi2) values.push_back(minimum.trial.values);
            lastLead = lead;
        }
        return values;
    }

    Objective m_objective;
    std::optional<Objective> m_outline;
    Starts m_starts;
    const FitProgress& m_onImproved;
    std::mutex m_announcing;
    double m_lowestAnnounced = HUGE_VAL;
    std::vector<Descent> m_minima;  ///< The best first.
    std::vector<Trial> m_outlineMinima;
    double m_seconds = 0;
    double m_firstSeconds = 0;
};

}  // namespace

FitResult searchMinima(const FitProblem& problem, const ModelFunction& model, SearchEffort effort,
                       const FitProgress& onImproved) {
    Search search(problem, model, onImproved);
    search.run(effort);
    return search.result();
}

}  // namespace farfield
