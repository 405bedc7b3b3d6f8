#include "core/fractal/minibrot_finder.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>
#include <optional>

#include "core/error.h"

namespace farfield {
namespace {

/// A complex double times a power of two, for derivatives that outgrow doubles.
class Wide {
public:
    Wide(std::complex<double> mantissa = 0, long exponent = 0) {
        int shift = 0;
        std::frexp(std::max(std::abs(mantissa.real()), std::abs(mantissa.imag())), &shift);
        m_mantissa = scaled(mantissa, -shift);
        m_exponent = mantissa == 0.0 ? kZeroExponent : exponent + shift;
    }

    static Wide of(const BigComplex& number) {
        long reExponent = 0;
        long imExponent = 0;
        const double re = mpfr_get_d_2exp(&reExponent, number.re.raw(), MPFR_RNDN);
        const double im = mpfr_get_d_2exp(&imExponent, number.im.raw(), MPFR_RNDN);
        return Wide(re, reExponent) + Wide({0, im}, imExponent);
    }

    double log2() const { return double(m_exponent) + std::log2(std::norm(m_mantissa)) / 2; }
    std::complex<double> toComplex() const { return scaled(m_mantissa, m_exponent); }
    Wide doubled() const { return {m_mantissa, m_exponent + 1}; }

    friend Wide operator*(const Wide& a, const Wide& b) {
        return {a.m_mantissa * b.m_mantissa, a.m_exponent + b.m_exponent};
    }
    friend Wide operator/(const Wide& a, const Wide& b) {
        return {a.m_mantissa / b.m_mantissa, a.m_exponent - b.m_exponent};
    }
    friend Wide operator+(const Wide& a, const Wide& b) {
        const long larger = std::max(a.m_exponent, b.m_exponent);
        return {scaled(a.m_mantissa, a.m_exponent - larger) + scaled(b.m_mantissa, b.m_exponent - larger), larger};
    }

private:
    static constexpr long kZeroExponent = std::numeric_limits<long>::min() / 4;

    static std::complex<double> scaled(std::complex<double> value, long exponent) {
        if (exponent == 0) return value;
        const int bounded = int(std::clamp(exponent, -4000L, 4000L));
        return {std::ldexp(value.real(), bounded), std::ldexp(value.imag(), bounded)};
    }

    std::complex<double> m_mantissa;
    long m_exponent;
};

/// z and dz/dc, from z = 0, stepped in place.
class Orbit {
public:
    Orbit(const BigComplex& c, long bits, long derivativeBits)
        : m_c(c),
          m_z(BigComplex().withBits(bits)),
          m_scratch(m_z),
          m_derivative(BigComplex().withBits(derivativeBits)),
          m_products(m_derivative),
          m_stepsPerCheck(std::max(1L, (1L << 19) / bits)) {}

    void step() {
        if (m_length++ > 0) stepDerivative();
        mpfr_add_ui(m_derivative.re.raw(), m_derivative.re.raw(), 1, MPFR_RNDN);
        const mpfr_ptr x = m_z.re.raw(), y = m_z.im.raw(), sum = m_scratch.re.raw(), difference = m_scratch.im.raw();
        mpfr_add(sum, x, y, MPFR_RNDN);
        mpfr_sub(difference, x, y, MPFR_RNDN);
        mpfr_mul(y, x, y, MPFR_RNDN);
        mpfr_mul_2ui(y, y, 1, MPFR_RNDN);
        mpfr_add(y, y, m_c.im.raw(), MPFR_RNDN);
        mpfr_mul(x, sum, difference, MPFR_RNDN);
        mpfr_add(x, x, m_c.re.raw(), MPFR_RNDN);
    }

    std::int64_t length() const { return m_length; }
    bool isTimeToReport() const { return m_length % m_stepsPerCheck == 0; }
    const BigComplex& z() const { return m_z; }
    const BigComplex& derivative() const { return m_derivative; }
    /// log2 of the length of Newton's step towards a nucleus of this period.
    double log2Step() const { return m_z.log2() - m_derivative.log2(); }

    BigComplex newtonStep() const {
        const auto& [re, im] = m_derivative;
        const BigReal norm = re * re + im * im;
        return m_z.withBits(re.bits()) * BigComplex{re / norm, (0 - im) / norm};
    }

private:
    void stepDerivative() {
        const mpfr_ptr re = m_derivative.re.raw(), im = m_derivative.im.raw(), a = m_products.re.raw(),
                       b = m_products.im.raw();
        mpfr_mul(a, im, m_z.im.raw(), MPFR_RNDN);
        mpfr_mul(b, re, m_z.im.raw(), MPFR_RNDN);
        mpfr_mul(re, re, m_z.re.raw(), MPFR_RNDN);
        mpfr_mul(im, im, m_z.re.raw(), MPFR_RNDN);
        mpfr_sub(re, re, a, MPFR_RNDN);
        mpfr_add(im, im, b, MPFR_RNDN);
        mpfr_mul_2ui(re, re, 1, MPFR_RNDN);
        mpfr_mul_2ui(im, im, 1, MPFR_RNDN);
    }

    BigComplex m_c, m_z, m_scratch, m_derivative, m_products;
    long m_stepsPerCheck;
    std::int64_t m_length = 0;
};

/// The derivatives of one period, less its first step, which give a component's size and shape (after Claude
/// Heiland-Allen's estimates).
class Component {
public:
    void pass(const Wide& z) {
        m_dcdc = (z * m_dcdc + m_dc * m_dc).doubled();
        m_dcdz = (z * m_dcdz + m_dc * m_dz).doubled();
        m_dc = (z * m_dc).doubled() + Wide(1);
        m_dz = (z * m_dz).doubled();
    }

    double log2Size() const { return -(m_dc * m_dz).log2(); }
    /// The estimate is near 0 for a cardioid and near 1 for a bulb.
    bool isCardioid() const {
        return -((m_dcdc / m_dc.doubled() + m_dcdz / m_dz) / (m_dc * m_dz)).toComplex().real() < 0.5;
    }

private:
    Wide m_dc{1}, m_dz{1}, m_dcdc, m_dcdz;
};

/// Looks within a few times 2^log2Radius of a point.
struct Search {
    BigComplex start;
    double log2Radius;
    long startBits;
    const JobControl& control;

    /// Tries each period whose nucleus seems nearer than those before it.
    std::optional<Minibrot> run(std::int64_t mostPeriod) const {
        constexpr int kMostCandidates = 24;
        Orbit orbit(start, startBits, 64);
        double toBeat = log2Radius;
        for (int tried = 0; tried < kMostCandidates && orbit.length() < mostPeriod;) {
            orbit.step();
            if (orbit.isTimeToReport()) control.report("Looking for its period", -1);
            const double log2Z = orbit.z().log2();
            if (log2Z > 2) break;
            const double log2Step = log2Z - orbit.derivative().log2();
            if (log2Step >= toBeat) continue;
            if (std::optional<Minibrot> found = converge(orbit.length())) return found;
            toBeat = log2Step - 0.25;
            ++tried;
        }
        return {};
    }

    /// Newton's method, with as many bits in each step as it can use.
    std::optional<Minibrot> converge(std::int64_t period) const {
        constexpr int kMostSteps = 64;
        BigComplex c = start;
        double gained = 0;
        double toGain = -log2Radius;
        for (int step = 0; step < kMostSteps; ++step) {
            const long bits = startBits + long(std::min(4 * gained, std::max(toGain, 0.0) + 32));
            Orbit orbit(c, bits, std::min(bits, 64 + long(2 * gained)));
            Component component;
            for (orbit.step(); orbit.length() < period; orbit.step()) {
                if (orbit.isTimeToReport()) control.report("Homing in", std::clamp(gained / toGain, 0.0, 1.0));
                const Wide z = Wide::of(orbit.z());
                const bool hasShorterPeriod = period % orbit.length() == 0 && orbit.log2Step() < log2Radius - 12;
                if (hasShorterPeriod || z.log2() > 64) return {};
                component.pass(z);
            }
            const double log2Size = component.log2Size();
            const double log2Step = std::max(orbit.log2Step(), -double(bits));
            c = c.withBits(bits) - orbit.newtonStep();
            if (!std::isfinite(log2Size) || !((c - start).log2() < log2Radius + 2)) return {};
            if (log2Step < std::min(log2Size, log2Radius) - 32) {
                if (!component.isCardioid()) return {};
                return Minibrot{c, period, BigReal::exp2(log2Size)};
            }
            gained = std::max(log2Radius - log2Step, 0.0);
            toGain = log2Radius - log2Size + 32;
        }
        return {};
    }
};

}  // namespace

Viewport Minibrot::approachedFrom(const Viewport& view, double share) const {
    // Shows the minibrot with the first ring of what surrounds it.
    constexpr double kZoomForUnitSize = 0.6;
    Viewport result = view;
    result.centre = nucleus;
    const double log2Zoom = std::lerp(view.zoom.log2(), std::log2(kZoomForUnitSize) - size.log2(), share);
    result.zoom = BigReal::parse(BigReal::exp2(log2Zoom).toString(4), "zoom").withBits(64);
    result.validate();
    return result;
}

Minibrot findMinibrot(const Viewport& view, QPointF position, QSize size, std::int64_t mostPeriod,
                      const JobControl& control) {
    const double log2Height = 2 - view.zoom.log2();
    for (const int halvings : {6, 4, 2}) {
        const Search search{view.pointAt(position, size), log2Height - halvings, view.coordinateBits(), control};
        if (const std::optional<Minibrot> found = search.run(mostPeriod)) return *found;
    }
    throw InputError("no minibrot was found there; try the middle of a knot or a symmetric pattern");
}

}  // namespace farfield
