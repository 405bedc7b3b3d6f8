#include "core/fractal/numbers/fourier_size.h"

#include <complex>
#include <numbers>

#include "core/parallel.h"

namespace farfield::fractal {
namespace {

/// The powers of exp(2 pi i / order). Each is a product of two in long doubles, so its error is that of rounding alone.
class RootsOfUnity {
public:
    explicit RootsOfUnity(int order) : m_stride(int(std::sqrt(order))) {
        const auto root = [&](int power) {
            return std::polar(1.0L, 2 * std::numbers::pi_v<long double> * power / order);
        };
        for (int power = 0; power < m_stride; ++power) m_fine.push_back(root(power));
        for (int power = 0; power < order; power += m_stride) m_coarse.push_back(root(power));
    }

    PlainComplex at(int power) const {
        const std::complex<long double> root = m_coarse[power / m_stride] * m_fine[power % m_stride];
        return {double(root.real()), double(root.imag())};
    }

private:
    int m_stride;
    std::vector<std::complex<long double>> m_coarse, m_fine;
};

}  // namespace

FourierSize FourierSize::holding(long bits) {
    FourierSize size;
    while (size.fractionBits() < bits) size = size.next();
    return size;
}

FourierSize FourierSize::next() const {
    // Seven blocks are no faster than four of twice the length, nor are eight, but they give more cores a residue.
    constexpr int kBlockDigitsForManyCores = 1024, kMostBlocksForOneCore = 6;
    const int mostForMany = coreCount() > kMostBlocks ? kMostBlocks : kMostBlocks - 1;
    if (blocks < (blockDigits < kBlockDigitsForManyCores ? kMostBlocksForOneCore : mostForMany))
        return {blocks + 1, blockDigits};
    return {blocks / 2 + 1, 2 * blockDigits};
}

// A column sums n products of size R^2 / 4 with random signs, so its rounding error grows as R^2 sqrt(n) 2^-53.
// R^4 n <= 2^98 holds the largest to about 0.15, as measured on random digits.
int FourierSize::digitBits() const {
    return (98 - std::bit_width(unsigned(digits() - 1))) / 4;
}

// One digit is the integer part, and the columns that are left out are worth nearly three.
long FourierSize::fractionBits() const {
    return (digits() - 3L) * digitBits();
}

int FourierSize::cores() const {
    constexpr int kFewestDigitsPerCore = 320;
    return std::clamp(digits() / kFewestDigitsPerCore, 1, std::min(coreCount(), 2 * kMostBlocks));
}

std::vector<PlainComplex> FourierSize::roots() const {
    const int residues = 2 * blocks, length = 2 * digits();
    const RootsOfUnity unity(length);
    std::vector<int> powers(length);
    std::vector<PlainComplex> all(length);
    for (int n = 0; n < length; ++n) {
        const bool isBelowAnother = n >= 2 * residues;
        if (isBelowAnother) {
            powers[n] = (powers[n / 2] + n % 2 * length / 2) / 2;
        } else {
            powers[n] = n < residues ? n * blockDigits : powers[n - residues] / 2;
        }
        all[n] = isBelowAnother && n % 2 == 1 ? all[n - 1] * PlainComplex{0, 1} : unity.at(powers[n]);
    }
    return all;
}

// The lead takes two transforms a step, and the correction three. Whichever would then be done sooner grows.
PipelineSize PipelineSize::next() const {
    if (3 * correction.next().digits() <= 2 * lead.next().digits()) return {lead, correction.next()};
    return {lead.next(), correction};
}

long PipelineSize::fractionBits() const {
    return (lead.digits() - kOverlapDigits + correction.digits() - 3L) * digitBits();
}

}  // namespace farfield::fractal
