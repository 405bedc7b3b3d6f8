#include "core/scattering/fit/least_squares.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <unsupported/Eigen/LevenbergMarquardt>

namespace farfield {
namespace {

/// Well above the model's own small jumps, when a rule gains a point.
constexpr double kDifferenceStep = 1e-4;
constexpr double kFirstStep = 0.3;
/// A step that gains less than this per residual, relatively, moves nothing by more than a sliver of its uncertainty.
constexpr double kLeastGain = 1e-10;
constexpr double kMostGain = 1e-6;
constexpr int kMostSteps = 200;
constexpr int kMostRestarts = 4;
constexpr double kForbiddenResidual = 1e100;

/// MINPACK knows no bounds, so beyond them the residuals are those on them.
class Functor : public Eigen::DenseFunctor<double> {
public:
    Functor(const LeastSquaresProblem& problem, Numbers origin)
        : DenseFunctor(static_cast<int>(origin.size()), static_cast<int>(problem.residualCount)),
          m_problem(problem),
          m_origin(std::move(origin)) {}

    Numbers pointAt(const InputType& offset) const {
        Numbers point = m_origin;
        for (int i = 0; i < inputs(); ++i) {
            point[i] = std::clamp(point[i] + offset[i], m_problem.bounds[i].low, m_problem.bounds[i].high);
        }
        return point;
    }

    int operator()(const InputType& offset, ValueType& values) {
        values = asVector(residualsAt(pointAt(offset)));
        return 0;
    }

    int df(const InputType& offset, JacobianType& jacobian) {
        const Numbers point = pointAt(offset);
        const ValueType centre = asVector(residualsAt(point));
        std::vector<Numbers> neighbours;
        std::vector<std::pair<int, double>> steps;
        for (int i = 0; i < inputs(); ++i) {
            if (!m_problem.bounds[i].contains(m_origin[i] + offset[i])) continue;
            const bool fits = point[i] + kDifferenceStep <= m_problem.bounds[i].high;
            steps.emplace_back(i, fits ? kDifferenceStep : -kDifferenceStep);
            neighbours.push_back(point);
            neighbours.back()[i] += steps.back().second;
        }
        const std::vector<Numbers> residuals = m_problem.residuals(neighbours);
        jacobian.setZero();
        for (std::size_t k = 0; k < steps.size(); ++k) {
            if (!residuals[k].empty())
                jacobian.col(steps[k].first) = (asVector(residuals[k]) - centre) / steps[k].second;
        }
        return 0;
    }

private:
    const Numbers& residualsAt(const Numbers& point) {
        if (point != m_lastPoint) m_lastResiduals = m_problem.residuals({m_lastPoint = point}).front();
        return m_lastResiduals;
    }

    ValueType asVector(const Numbers& residuals) const {
        if (residuals.empty()) return ValueType::Constant(values(), kForbiddenResidual);
        return ValueType::Map(residuals.data(), values());
    }

    const LeastSquaresProblem& m_problem;
    Numbers m_origin;
    Numbers m_lastPoint;
    Numbers m_lastResiduals;
};

}  // namespace

bool minimise(const LeastSquaresProblem& problem, Numbers& point) {
    if (point.empty()) return true;
    const double gain = std::min(kLeastGain * problem.residualCount, kMostGain);
    double lastNorm = HUGE_VAL;
    // A coordinate that has crossed its bound stays there, so each restart offers it the way back.
    for (int restart = 0; restart < kMostRestarts; ++restart) {
        Functor functor(problem, point);
        Eigen::LevenbergMarquardt<Functor> solver(functor);
        Eigen::VectorXd offset = Eigen::VectorXd::Zero(functor.inputs());
        solver.setExternalScaling(true);
        solver.diag().setOnes(functor.inputs());
        solver.setFactor(kFirstStep);
        solver.setFtol(gain);
        solver.setMaxfev(kMostSteps);
        const Eigen::LevenbergMarquardtSpace::Status status = solver.minimize(offset);
        point = functor.pointAt(offset);
        if (status == Eigen::LevenbergMarquardtSpace::TooManyFunctionEvaluation) return false;

        const bool inside = std::ranges::equal(
            point, problem.bounds, [](double x, Range bounds) { return x > bounds.low && x < bounds.high; });
        if (inside || solver.fnorm() > lastNorm * (1 - gain)) break;
        lastNorm = solver.fnorm();
    }
    return true;
}

Covariance covarianceOf(const std::vector<Numbers>& columns) {
    const auto count = static_cast<Eigen::Index>(columns.size());
    const auto column = [&](Eigen::Index i) { return Eigen::VectorXd::Map(columns[i].data(), columns[i].size()); };
    Eigen::MatrixXd cosines = Eigen::MatrixXd::Identity(count, count);
    for (Eigen::Index i = 0; i < count; ++i) {
        for (Eigen::Index k = 0; k < i; ++k) cosines(i, k) = column(i).normalized().dot(column(k).normalized());
    }
    // A singular direction gets a huge variance rather than none.
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(cosines);
    const Eigen::MatrixXd inverse = solver.eigenvectors() *
                                    solver.eigenvalues().cwiseMax(1e-14).cwiseInverse().asDiagonal() *
                                    solver.eigenvectors().transpose();
    Covariance covariance;
    for (Eigen::Index i = 0; i < count; ++i) {
        covariance.inflations.push_back(std::sqrt(inverse(i, i)));
        covariance.deviations.push_back(covariance.inflations.back() / column(i).norm());
        Numbers& row = covariance.correlations.emplace_back();
        for (Eigen::Index k = 0; k < count; ++k)
            row.push_back(inverse(i, k) / std::sqrt(inverse(i, i) * inverse(k, k)));
    }
    return covariance;
}

}  // namespace farfield
