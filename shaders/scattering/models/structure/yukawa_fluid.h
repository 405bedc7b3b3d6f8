#ifdef ON_HOST

/// Hard spheres of diameter 1 with the potential Σ K exp(-z (r - 1)) / r, in the mean spherical approximation.
///
/// Baxter's factor is Q(r) = Σ D exp(-z (r - 1)) outside the core, and within it
///
///     Q(r) = a (r² - 1) / 2 + b (r - 1) + Σ (C (exp(-z r) - exp(-z)) + D),    a = 1 - 12η ∫ Q,    b = 12η ∫ r Q.
///
/// With L(z) = 1 - 12η ∫ Q exp(-z r), the closure and the core condition give two quadratic equations for each term:
///
///     z D L = -K,    z C L = 12η D F,    F(s) = a (1/s + 1/s²) + b/s + Σ z (D - C exp(-z)) / (s + z).
///
/// Of their many roots, the fluid's is the one that grows out of hard spheres, where D = C = 0, so that one is
/// followed. No exp(+z) occurs, and strong screening loses no digits. Weak screening does, hence the long doubles.
template <int Terms>
class YukawaFluid {
public:
    using Real = long double;
    using PerTerm = std::array<Real, Terms>;

    YukawaFluid(Real fraction, const PerTerm& rates) : m_density(12 * fraction), m_rates(rates) {
        for (int i = 0; i < Terms; ++i) m_decays[i] = std::exp(-rates[i]);
        setPolynomial(fraction);
        for (int i = 0; i < Terms; ++i) setTransforms(i);
    }

    /// Changes the strengths K step by step to these. False if the fluid becomes unstable on the way.
    bool reach(const PerTerm& strengths) {
        const PerTerm start = m_strengths;
        for (Real done = 0, step = 1; done < 1;) {
            step = std::min(step, 1 - done);
            for (int i = 0; i < Terms; ++i) m_strengths[i] = std::lerp(start[i], strengths[i], done + step);
            if (followRoot()) {
                done += step;
                step *= 3;
            } else if (step /= 8; step < 1e-9L * done + 1e-30L) {
                return false;
            }
        }
        return true;
    }

    /// g(r) just outside the core.
    double contactValue() const {
        Real sum = value(m_a, m_root) + value(m_b, m_root);
        for (int i = 0; i < Terms; ++i) sum += m_rates[i] * outerPart(i);
        return double(sum);
    }

    /// In the form that baxterStructure() reads.
    void writeBaxter(double* baxter) const {
        const Real a = value(m_a, m_root), b = value(m_b, m_root);
        Real constant = -a / 2 - b;
        for (int i = 0; i < Terms; ++i) {
            constant += outerPart(i);
            baxter[3 * i + 3] = double(m_rates[i]);
            baxter[3 * i + 4] = double(m_density * m_root[Terms + i]);
            baxter[3 * i + 5] = double(m_density * outerPart(i));
        }
        baxter[0] = double(m_density * constant);
        baxter[1] = double(m_density * b);
        baxter[2] = double(m_density * a / 2);
    }

private:
    static constexpr int kUnknowns = 2 * Terms;
    /// All D, all C, and then 1; or the coefficients of those in an affine function.
    using Vector = std::array<Real, kUnknowns + 1>;

    static Real value(const Vector& affine, const Vector& at) {
        return std::inner_product(affine.begin(), affine.end(), at.begin(), Real(0));
    }

    /// The integrals of r^n exp(-z r) over the core, for n = 0, 1 and 2.
    static std::array<Real, 3> decayMoments(Real z) {
        const Real end = std::exp(-z);
        std::array<Real, 3> moments{};
        if (z > 1) {
            for (int n = 0; n < 3; ++n) moments[n] = ((n == 0 ? 1 : n * moments[n - 1]) - end) / z;
            return moments;
        }
        Real moment = 0;
        for (int n = 24; n > 0; --n) {
            moment = (end + z * moment) / n;
            if (n <= 3) moments[n - 1] = moment;
        }
        return moments;
    }

    Real outerPart(int i) const { return m_root[i] - m_root[Terms + i] * m_decays[i]; }

    void setPolynomial(Real fraction) {
        // 1 - 12η ∫ Q and 12η ∫ r Q, without the polynomial's own part.
        Vector zeroth{}, first{};
        zeroth[kUnknowns] = 1;
        for (int i = 0; i < Terms; ++i) {
            const Real range = 1 / m_rates[i];
            const auto moments = decayMoments(m_rates[i]);
            zeroth[i] = -m_density * (1 + range);
            first[i] = m_density * (0.5L + range + range * range);
            zeroth[Terms + i] = -m_density * (moments[0] - m_decays[i]);
            first[Terms + i] = m_density * (moments[1] - m_decays[i] / 2);
        }
        const Real determinant = (1 - fraction) * (1 - fraction);
        for (int k = 0; k <= kUnknowns; ++k) {
            m_a[k] = ((1 + 2 * fraction) * zeroth[k] + 6 * fraction * first[k]) / determinant;
            m_b[k] = ((1 - 4 * fraction) * first[k] - 1.5L * fraction * zeroth[k]) / determinant;
        }
    }

    void setTransforms(int i) {
        const Real s = m_rates[i];
        const auto moments = decayMoments(s);
        Vector &laplace = m_laplace[i], &source = m_source[i];
        for (int k = 0; k <= kUnknowns; ++k) {
            laplace[k] = -m_density * (m_a[k] * (moments[2] - moments[0]) / 2 + m_b[k] * (moments[1] - moments[0]));
            source[k] = (m_a[k] * (1 + 1 / s) + m_b[k]) / s;
        }
        laplace[kUnknowns] += 1;
        for (int j = 0; j < Terms; ++j) {
            const Real both = s + m_rates[j];
            laplace[j] -= m_density * (moments[0] + m_decays[i] / both);
            laplace[Terms + j] -= m_density * (decayMoments(both)[0] - m_decays[j] * moments[0]);
            source[j] += m_rates[j] / both;
            source[Terms + j] -= m_decays[j] * m_rates[j] / both;
        }
    }

    /// Newton's correction to `at`.
    Vector correction(const Vector& at) const {
        // Each row is an equation's gradient, and then its value.
        std::array<Vector, kUnknowns> rows;
        for (int i = 0; i < Terms; ++i) {
            const Real z = m_rates[i], d = at[i], c = at[Terms + i];
            const Real laplace = value(m_laplace[i], at), source = m_density * value(m_source[i], at);
            Vector &closure = rows[i], &core = rows[Terms + i];
            for (int k = 0; k < kUnknowns; ++k) {
                closure[k] = z * d * m_laplace[i][k];
                core[k] = z * c * m_laplace[i][k] - m_density * d * m_source[i][k];
            }
            closure[i] += z * laplace;
            closure[kUnknowns] = z * d * laplace + m_strengths[i];
            core[i] -= source;
            core[Terms + i] += z * laplace;
            core[kUnknowns] = z * c * laplace - d * source;
        }
        Vector result{};
        for (int column = 0; column < kUnknowns; ++column) {
            const auto size = [&](const Vector& row) { return std::abs(row[column]); };
            std::swap(rows[column], *std::ranges::max_element(rows.begin() + column, rows.end(), {}, size));
            for (int row = 0; row < kUnknowns; ++row) {
                const Real multiple = row == column ? 0 : rows[row][column] / rows[column][column];
                for (int k = column; k <= kUnknowns; ++k) rows[row][k] -= multiple * rows[column][k];
            }
        }
        for (int k = 0; k < kUnknowns; ++k) result[k] = -rows[k][kUnknowns] / rows[k][k];
        return result;
    }

    /// Moves to the root for the present strengths, if Newton's method closes in so fast that it cannot be another.
    bool followRoot() {
        constexpr Real kConverged = 1e-7L, kContraction = 0.25L;
        Vector at = m_root;
        for (Real allowed = 0.5L, change = 1; change > kConverged; allowed = kContraction * change) {
            const Vector step = correction(at);
            change = 0;
            for (int i = 0; i < Terms; ++i) change += std::abs(value(m_laplace[i], step) / value(m_laplace[i], at));
            change += std::abs(value(m_a, step) / value(m_a, at));
            if (!(change <= std::max(allowed, kConverged))) return false;
            for (int k = 0; k < kUnknowns; ++k) at[k] += step[k];
        }
        m_root = at;
        return true;
    }

    Real m_density;
    PerTerm m_rates, m_decays{}, m_strengths{};
    Vector m_a{}, m_b{};
    std::array<Vector, Terms> m_laplace{}, m_source{};
    Vector m_root = [] {
        Vector hardSpheres{};
        hardSpheres.back() = 1;
        return hardSpheres;
    }();
};

/// Where a function that is positive at `high` stops being negative, from `low` on. Regula falsi, Illinois variant.
template <class Function>
double firstZero(const Function& function, double low, double high) {
    double atLow = function(low), atHigh = 0;
    if (atLow >= 0) return low;
    // Nearby trials first, since the zero is seldom far.
    for (double trial = low; trial < high && atHigh <= 0;) {
        trial = std::min(1.5 * trial, high);
        atHigh = function(trial);
        if (atHigh > 0) {
            high = trial;
        } else {
            low = trial;
            atLow = atHigh;
        }
    }
    if (atHigh <= 0) return high;
    while (std::abs(high - low) > 1e-12 * high && std::abs(atHigh) > 1e-12) {
        const double trial = high - atHigh * (high - low) / (atHigh - atLow), atTrial = function(trial);
        if ((atTrial > 0) == (atHigh > 0)) {
            atLow /= 2;
        } else {
            low = high;
            atLow = atHigh;
        }
        high = trial;
        atHigh = atTrial;
    }
    return high;
}

#endif
